"""`inspect`: what a build would read."""

import click

from conceptatlas.read.options import ReadOptions
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import print_json, print_table

ROWS_SHOWN = 20


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@options.reading_options
@click.option("--atlas", hidden=True, expose_value=False)  # Unused, but scripts may pass it to every command.
@options.format_option()
def inspect_command(sources: tuple[str, ...], reading: ReadOptions, output_format: str) -> None:
    """Show what would be read from files or folders, and change nothing.

    \b
    conceptatlas inspect scopus.csv
    conceptatlas inspect library.bib --format json
    """
    from conceptatlas.read.intake import read_and_report

    options.require_sources(sources, reading)
    intake = read_and_report(sources, reading)
    documents = intake.documents
    if output_format == "json":
        print_json(documents)
    elif documents:
        rows = [
            (each.id, each.year, each.authors[:1], len(f"{each.abstract} {each.text}".split()), each.title)
            for each in documents[:ROWS_SHOWN]
        ]
        print_table(["Id", "Year", "First author", "Words", "Title"], rows)
        if len(documents) > ROWS_SHOWN:
            click.echo(f"... and {len(documents) - ROWS_SHOWN:,} more. --format json shows all.")
    with_text = sum(bool(each.abstract or each.text) for each in documents)
    citations = f" Citations from other papers: {len(intake.citations):,}." if intake.citations else ""
    click.echo(
        f"Records: {intake.read:,} read, {intake.merged:,} merged, {intake.skipped:,} skipped. "
        f"Documents: {len(documents):,}, of which {with_text:,} with an abstract or a text.{citations}",
        err=output_format == "json",
    )
