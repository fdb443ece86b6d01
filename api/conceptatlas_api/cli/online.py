"""`fetch` and `enrich`: the two commands that call a service."""

import shlex
from pathlib import Path
from typing import Any

import click

from conceptatlas.read.services.choosing import FETCHED_UNASKED, MOST_ADDED, MOST_FETCHED, SERVICES
from conceptatlas_api.cli import options
from conceptatlas_api.cli.building import writer_for, writer_options
from conceptatlas_api.cli.output import plain, print_json
from conceptatlas_api.cli.progress import shown_progress

_SERVICE = click.Choice(SERVICES, case_sensitive=False)


@click.command()
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "--limit",
    type=click.IntRange(1, MOST_FETCHED),
    default=FETCHED_UNASKED,
    metavar="N",
    help="The most papers to get.",
    show_default=True,
)
@click.option("--since", type=click.IntRange(1000, 2999), metavar="YEAR", help="Leave out earlier papers.")
@click.option("--service", type=_SERVICE, default="openalex", help="Whom to ask.", show_default=True)
@click.option("--output", "-o", metavar="FILE", help="Where the JSON Lines go.  [default: standard output]")
@click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")
def fetch_command(query: tuple[str, ...], output: str | None, **choices: Any) -> None:
    """Get a subject's papers from OpenAlex or Semantic Scholar.

    This sends the query to the service. It needs no key, and uses the one in OPENALEX_API_KEY or
    SEMANTIC_SCHOLAR_API_KEY. A fetch that was cut off resumes when you run it again.

    \b
    conceptatlas fetch "woodpecker nest cavities" --since 2000 --output woodpeckers.jsonl
    conceptatlas build woodpeckers.jsonl
    """
    from conceptatlas import Atlas
    from conceptatlas.read.services.fetching import json_lines

    output = None if output == "-" else output
    with shown_progress() as progress:
        records = Atlas.fetch(" ".join(query), output=output, progress=progress, **choices)
    if not output:
        for line in json_lines(records):
            click.echo(line.encode(), nl=False)
    abstracts, references = (sum(name in record for record in records) for name in ("abstract", "references"))
    summary = f"Papers: {len(records):,} ({abstracts:,} with an abstract, {references:,} with references)."
    following = f" Next: conceptatlas build {plain(shlex.quote(output))}" if output else ""
    click.echo(summary + following, err=not output)


@click.command()
@click.option(
    "--service",
    type=_SERVICE,
    help="Whom to ask.  [default: semanticscholar if most papers are the ACL Anthology's, else openalex]",
)
@click.option(
    "--add-missing",
    type=click.IntRange(0, MOST_ADDED),
    default=0,
    metavar="N",
    help="Also add the N works that the papers cite most and the atlas lacks.",
)
@click.option("--again", is_flag=True, help="Also ask about the papers that an earlier run dealt with.")
@writer_options
@options.format_option()
def enrich_command(
    service: str | None, add_missing: int, again: bool, atlas_path: Path, output_format: str, **place: Any
) -> None:
    """Fill in references, citation counts, abstracts and DOIs online.

    What you gave stays as it is. This sends the service your papers' ids and DOIs, and the title and year of
    those that no id finds. It needs no key, and uses the one in OPENALEX_API_KEY or SEMANTIC_SCHOLAR_API_KEY.
    A run that was cut off resumes when you run it again.

    \b
    conceptatlas enrich --add-missing 20
    """
    with writer_for(atlas_path, **place) as writer:
        result = writer.enrich(service, add_missing, again)
    if output_format == "json":
        print_json(result)
        return
    earlier = f", {result.earlier:,} found by an earlier run" if result.earlier else ""
    click.echo(f"Papers: {result.found:,} found, {result.not_found:,} not found{earlier}.")
    click.echo(
        f"Filled in: {result.references:,} references, {result.citation_counts:,} citation counts, "
        f"{result.abstracts:,} abstracts, {result.dois:,} DOIs."
    )
    if result.without_references:
        click.echo(f"The service gives no references for {result.without_references:,} of the papers found.")
    added = f"{result.added:,} of {add_missing:,} missing works added" if add_missing else "none added"
    click.echo(
        f"Documents in {plain(atlas_path)}: {result.documents:,} ({result.changed:,} changed, {added})."
    )
