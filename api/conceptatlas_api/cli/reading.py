"""`reading-list` and `path`."""

import shutil
import sys
from pathlib import Path

import click

import conceptatlas
from conceptatlas.ask.reading_lists.request import LEVELS, MAX_DEPTH, MAX_SIZE
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.show.lists.prose import as_text
from conceptatlas.show.lists.rendering import FORMATS, render
from conceptatlas.store.controls import one_line
from conceptatlas_api.cli.options import atlas_option, format_option, graph_option, until_option

_OTHER_FORMATS = [name for name in FORMATS if name not in ("text", "json")]
_WIDEST = 120


@click.command("reading-list")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--size", type=click.IntRange(1, MAX_SIZE), default=20, show_default=True, help="How many papers."
)
@click.option("--known", multiple=True, metavar="CONCEPT", help="A concept that you know already. Repeat it.")
@click.option("--read", multiple=True, metavar="ID", help="A paper that you have read. Repeat it.")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="A beginner gets more prerequisites, an advanced reader more recent work.  [default: intermediate]",
)
@click.option(
    "--depth",
    type=click.IntRange(0, MAX_DEPTH),
    help="How many links down to follow prerequisites; 0 for none.  [default: 3, 2 or 1, by level]",
)
@until_option
@format_option(*_OTHER_FORMATS)
@atlas_option
@graph_option
def reading_list_command(
    query: tuple[str, ...],
    size: int,
    known: tuple[str, ...],
    read: tuple[str, ...],
    level: str | None,
    depth: int | None,
    until: int | None,
    output_format: str,
    atlas_path: Path,
    graph: str | None,
) -> None:
    """List what to read, prerequisites first.

    QUERY is a concept, an acronym, some keywords, a sentence, or the id of a paper that you want to
    understand.

    \b
    conceptatlas reading-list "neural machine translation" --known "language model"
    conceptatlas reading-list BERT --size 10 --format bibtex > bert.bib
    """
    with conceptatlas.Atlas.open(atlas_path, graph=graph) as atlas:
        found = atlas.reading_list(
            " ".join(query), size=size, known=known, read=read, until=until, level=level, depth=depth
        )
    print_reading_list(found, output_format)


@click.command("path")
@click.argument("start")
@click.argument("goal")
@format_option(*_OTHER_FORMATS)
@atlas_option
@graph_option
def path_command(start: str, goal: str, output_format: str, atlas_path: Path, graph: str | None) -> None:
    """Show the shortest way from one concept to another.

    For someone who knows START and wants to learn GOAL, with papers for each step.

    \b
    conceptatlas path "language model" BERT
    """
    with conceptatlas.Atlas.open(atlas_path, graph=graph) as atlas:
        found = atlas.learning_path(start, goal)
    print_reading_list(found, output_format)


def print_reading_list(reading_list: ReadingList, output_format: str) -> None:
    if output_format == "text":
        width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else _WIDEST
        click.echo(as_text(reading_list, min(width, _WIDEST), _styled), nl=False)
        return
    # As bytes: a file is UTF-8, with its format's own line ends, whatever the system.
    click.echo(render(reading_list, output_format).encode(), nl=False)
    if output_format not in ("json", "markdown"):
        for note in reading_list.notes:
            click.echo(f"Note: {one_line(note)}", err=True)


def _styled(line: str, part: str) -> str:
    if part == "heading":
        return click.style(line, bold=True, fg="cyan")
    return click.style(line, bold=part == "title", dim=part == "detail")
