"""`overview`, `info`, `topics` and `prerequisites`."""

import textwrap
from pathlib import Path

import click

from conceptatlas import Atlas
from conceptatlas.ask.overview.results import MAX_SIZE, SIZE
from conceptatlas.ask.wording import counted
from conceptatlas.show.overviews import PAGES, as_text
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import console, plain, print_json, print_table

PHRASES_SHOWN = 6


@click.command()
@click.option(
    "--size",
    type=click.IntRange(1, MAX_SIZE),
    default=SIZE,
    show_default=True,
    help="How many papers in a list.",
)
@options.atlas_option
@options.graph_option
@options.format_option(*PAGES)
def overview_command(size: int, atlas_path: Path, graph: str | None, output_format: str) -> None:
    """Show the themes, what to read first, and what is rising or missing.

    Every format but text adds a table of each paper's tasks, methods and data.

    \b
    conceptatlas overview
    conceptatlas overview --format html > review.html
    """
    with Atlas.open(atlas_path, graph=graph) as atlas:
        found = atlas.overview(size, table=output_format != "text")
    if output_format == "json":
        print_json(found)
    elif output_format == "text":
        click.echo(as_text(found, min(console().width, 120)), nl=False)
    else:
        # As bytes: a file is UTF-8, whatever the system.
        click.echo(PAGES[output_format][0](found).encode(), nl=False)


@click.command()
@options.atlas_option
@options.graph_option
@options.format_option()
def info_command(atlas_path: Path, graph: str | None, output_format: str) -> None:
    """Show what the atlas holds."""
    with Atlas.open(atlas_path, graph=graph) as atlas:
        info = atlas.info()
    if output_format == "json":
        print_json(info)
        return
    years = f", from {info['first_year']} to {info['last_year']}" if info["first_year"] else ""
    languages = ", ".join(f"{language} {count:,}" for language, count in info["languages"].items())
    click.echo(f"{plain(info['path'])}, generation {info['generation']}")
    click.echo(f"Documents: {info['documents']:,}{years}; {info['title_only']:,} with only a title")
    click.echo(f"Languages: {languages}")
    click.echo(f"Changed since the build: {counted(info['changed_since_build'], 'document')}")
    if any(late := (info["documents_since_refresh"], info["edits_since_refresh"])):
        changes = " and ".join(map(counted, late, ("document", "edit")))
        click.echo(f"Not yet counted in topics, levels and learned prerequisites: {changes}")
    click.echo(f"Text vectors: {'yes' if info['text_vectors'] else 'no'}")
    for heading in ("nodes", "edges"):
        click.echo(f"\n{heading.capitalize()}")
        for name, count in info[heading].items():
            click.echo(f"  {name:<22}{count:>11,}")


@click.command()
@options.atlas_option
@options.graph_option
@options.format_option()
def topics_command(atlas_path: Path, graph: str | None, output_format: str) -> None:
    """List the topics, largest first."""
    with Atlas.open(atlas_path, graph=graph) as atlas:
        topics = atlas.topics()
    if output_format == "json":
        print_json(topics)
    else:
        rows = [(topic.id, topic.name, topic.documents, topic.phrases[:PHRASES_SHOWN]) for topic in topics]
        print_table(["Id", "Topic", "Papers", "Phrases"], rows)


@click.command()
@click.argument("concept")
@options.atlas_option
@options.graph_option
@options.format_option()
def prerequisites_command(concept: str, atlas_path: Path, graph: str | None, output_format: str) -> None:
    """Show what to learn before a concept, and why.

    \b
    conceptatlas prerequisites "neural machine translation"
    """
    with Atlas.open(atlas_path, graph=graph) as atlas:
        found = atlas.prerequisites(concept)
    if output_format == "json":
        print_json(found)
        return
    screen = console()
    screen.print(
        f"Before {plain(concept)}:" if found else f"The atlas knows no prerequisite of {plain(concept)}."
    )
    for each in found:
        screen.print(f"\n{each.weight:.2f}  {plain(each.name)}", style="bold")
        click.echo(textwrap.indent(textwrap.fill(plain(each.reason), min(screen.width, 110) - 6), " " * 6))
