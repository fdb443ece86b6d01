"""The `conceptatlas` command. A subcommand's module is imported only when it is run or listed."""

import errno
import importlib
import logging
import os
import sys
from difflib import get_close_matches

import click

from conceptatlas.errors import AtlasError
from conceptatlas_api.cli.output import plain

# Each command, and the module beside this one that defines it as `<name>_command`.
SECTIONS = {
    "Make an atlas": {
        "demo": "demo",
        "fetch": "online",
        "build": "building",
        "add": "building",
        "remove": "building",
        "enrich": "online",
        "inspect": "inspection",
        "edit": "editing",
    },
    "Ask it": {
        "overview": "overview",
        "trends": "trends",
        "reading-list": "reading",
        "prerequisites": "overview",
        "path": "reading",
        "search": "searching",
        "map": "maps",
        "topics": "overview",
        "missing": "missing",
        "info": "overview",
        "cypher": "cypher",
    },
    "Work with other programs": {
        "serve": "serving",
        "mcp": "mcp",
        "export": "exporting",
        "expand": "searching",
        "rerank": "searching",
        "evaluate": "evaluating",
        "neo4j": "neo4j",
        "publish": "building",
        "worker": "worker",
    },
}
MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_WRITE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO, errno.EPIPE)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = importlib.import_module(f"conceptatlas_api.cli.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if (
            args[0] not in MODULES
            and not ctx.resilient_parsing
            and (near := get_close_matches(args[0], MODULES))
        ):
            ctx.fail(f"There is no command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(title):
                formatter.write_dl(
                    [(name, found.get_short_help_str(70)) for name, found in commands.items() if found]
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="conceptatlas")
def cli() -> None:
    """Turn a pile of papers into a graph of ideas: what each is about, and what to read first.

    Start with `conceptatlas demo`.
    """


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # Looked up on each call: a progress bar swaps it, to keep messages above itself.
        print(prefix + plain(record.getMessage(), lines=True), file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        importlib.import_module("conceptatlas.analyse.own_process")
    log = logging.getLogger("conceptatlas")
    log.handlers, log.propagate = [_StandardError()], False
    log.setLevel(logging.INFO)
    _stand_in_for_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        _refuse_undecodable(sys.argv[1:] if arguments is None else arguments)
        try:
            cli(arguments, prog_name="conceptatlas")
        finally:
            sys.stdout.flush()
    except AtlasError as error:
        click.echo(f"Error: {plain(str(error), lines=True)}", err=True)
        sys.exit(1)
    except OSError as error:
        # Every other write reports itself, with its file's name.
        if error.filename or error.errno not in _WRITE_FAULTS:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more.
        if error.errno != errno.EPIPE:
            click.echo(f"Error: cannot write to standard output: {error.strerror}.", err=True)
        sys.exit(1)


def _stand_in_for_closed_streams() -> None:
    """Otherwise a file of the atlas would get their numbers. An answer that nobody can get is an error."""
    for name, access, mode in (
        ("stdin", os.O_RDONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _refuse_undecodable(arguments: list[str]) -> None:
    for argument in arguments:
        if any("\udc80" <= character <= "\udcff" for character in argument) and not os.path.lexists(argument):
            raise AtlasError(f"The argument {argument!a} is not UTF-8 text.")
