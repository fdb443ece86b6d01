"""`missing`."""

from pathlib import Path

import click

from conceptatlas import Atlas, Work
from conceptatlas.show.exports.works import FORMATS, works_as
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import print_json, print_table

_NONE = (
    "No work is missing: the papers here have no references, or the atlas holds all that they cite.\n"
    "Export your papers with their cited references, add their PDFs, or run `conceptatlas enrich`."
)


@click.command()
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, metavar="N", help="How many.")
@options.atlas_option
@options.graph_option
@options.format_option(*FORMATS)
def missing_command(limit: int, atlas_path: Path, graph: str | None, output_format: str) -> None:
    """List what the papers cite most and the atlas does not hold.

    \b
    conceptatlas missing
    conceptatlas missing --limit 100 --format bibtex > wanted.bib
    """
    with Atlas.open(atlas_path, graph=graph) as atlas:
        works = atlas.missing(limit)
    if output_format == "json":
        print_json(works)
    elif output_format != "text":
        # As bytes: a file is UTF-8, with its format's own line ends, whatever the system.
        click.echo(works_as(works, output_format).encode(), nl=False)
    elif works:
        rows = [
            (each.cited_by, each.title or each.id, _byline(each), each.year, each.doi or each.url)
            for each in works
        ]
        print_table(["Cited by", "Work", "By", "Year", "DOI or address"], rows)
    if not works:
        click.echo(_NONE, err=output_format != "text")


def _byline(work: Work) -> str:
    return f"{work.authors[0]} et al." if len(work.authors) > 1 else "".join(work.authors)
