"""Printing. Users' text goes through `plain`, so that it can never steer a terminal."""

import dataclasses
import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from conceptatlas.store.controls import json_safe, one_line, visible

if TYPE_CHECKING:
    from rich.console import Console

_PIPE_WIDTH = 200


def plain(text: object, *, lines: bool = False) -> str:
    """The text with its control codes spelt out, on one line unless `lines` is set."""
    return visible(str(text)).replace("\r", "") if lines else one_line(str(text))


def print_json(value: Any) -> None:
    click.echo(json_safe(json.dumps(value, indent=2, ensure_ascii=False, default=_as_json)).encode())


def _as_json(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return str(value)


def console() -> "Console":
    """Markup and emoji codes are off: a title may hold `[red]` or `:smile:`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns
    return Console(markup=False, emoji=False, highlight=False, width=width)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.table import Table
    from rich.text import Text

    cells = [list(row) for row in rows]
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, heading in enumerate(headings):
        numeric = all(isinstance(row[index], int | float | None) for row in cells)
        table.add_column(Text(plain(heading)), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(_cell(value)) for value in row))
    screen = console()
    with screen.capture() as captured:
        screen.print(table)
    click.echo("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.001 or not value else f"{value:.2g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else plain(value)
