"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from conceptatlas.errors import StoreError
from conceptatlas.read.options import ReadOptions
from conceptatlas_api.cli.progress import shown_progress

Command = TypeVar("Command", bound=Callable[..., Any])

# For the commands that write, which see to an upgrade themselves.
folder_option = click.option(
    "--atlas",
    "atlas_path",
    type=click.Path(path_type=Path),
    default="atlas",
    envvar="CONCEPTATLAS_ATLAS",
    metavar="DIR",
    help="The atlas folder.",
    show_default=True,
    show_envvar=True,
)
graph_option = click.option(
    "--graph",
    envvar="CONCEPTATLAS_GRAPH",
    metavar="bolt://HOST:PORT",
    help="Use Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD, and not the embedded graph.",
    show_envvar=True,
)
broker_option = click.option(
    "--broker",
    envvar="CONCEPTATLAS_BROKER",
    metavar="redis://HOST:PORT",
    help="The Redis server through which Celery workers get their tasks.",
    show_envvar=True,
)
until_option = click.option(
    "--until", type=int, metavar="YEAR", help="Leave out whatever is later than this year, or has no year."
)


def atlas_option(command: Callable[..., Any]) -> Any:
    """For the commands that ask. An earlier release's atlas is upgraded before they run."""

    @folder_option
    @functools.wraps(command)
    def upgrading_first(**given: Any) -> Any:
        from conceptatlas.store.folder import AtlasFolder

        folder = AtlasFolder(given["atlas_path"])
        if folder.is_outdated():
            from conceptatlas.analyse.writer import Writer

            if given.get("read_only"):
                raise StoreError(
                    f"{folder.path} was made by an earlier release and needs an upgrade, which --read-only "
                    "forbids. Run `conceptatlas info` on it once."
                )
            with shown_progress() as progress:
                Writer(folder, given.get("graph"), given.get("broker"), progress=progress).upgrade()
        return command(**given)

    return upgrading_first


def format_option(*other_formats: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *other_formats], case_sensitive=False)
    return click.option("--format", "output_format", type=choices, default="text", help="How to print it.")


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """For the commands that read users' files. They get the options as one argument, `reading`."""

    @click.option(
        "--book",
        "books",
        multiple=True,
        metavar="PATH",
        help="A textbook, whose sections become lessons. Repeat it.",
    )
    @click.option("--strict", is_flag=True, help="Stop at a broken record, and do not skip it.")
    @click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADING",
        callback=named_values,
        help="Say which column of a table holds a field, as in title=Titel.",
    )
    @click.option(
        "--encoding", metavar="NAME", help="The encoding of files that are not Unicode, as in cp1251."
    )
    @functools.wraps(command)
    def with_reading(
        strict: bool, columns: dict[str, str], encoding: str | None, books: tuple[str, ...], **others: Any
    ) -> None:
        command(reading=ReadOptions(strict, columns, encoding, books), **others)

    return with_reading


def require_sources(sources: tuple[str, ...], reading: ReadOptions) -> None:
    if not sources and not reading.books:
        raise click.UsageError("Name the files or folders to read, or a book with --book.")


def named_values(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
    for name, equals, _ in pairs:
        if not name or not equals:
            raise click.BadParameter(f"{name!r} is not of the form {option.metavar}.")
    return {name: value for name, _, value in pairs}
