"""A small file of one record to a line, with or without headings."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.read.files import Entry, find_files, open_entry
from conceptatlas.read.records import Problem

# A line's number, and its cells.
Row = tuple[int, list[str]]

_SEPARATORS = "\t;, "
_HEADINGS_WITHIN_LINES = 10
_NO_RECORD = re.compile(r'[\s,;"]*$|# |// |"?sep=.', re.IGNORECASE)


class LineFile:
    def __init__(self, path: str | Path) -> None:
        self.path = path
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder. Name the file in it.")
        (entry,) = find_files([path])
        assert isinstance(entry, Entry)
        try:
            self._raw = unicodedata.normalize("NFC", open_entry(entry).text).split("\n")
        except UnreadableError as error:
            raise InputError(f"{path}: {error.cause}") from error
        self.lines = [
            (number, line.strip()) for number, line in enumerate(self._raw, 1) if not _NO_RECORD.match(line)
        ]
        if not self.lines:
            raise InputError(f"{path} is empty.")

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(str(Problem(str(self.path), f"line {line}", cause)))

    def number(self, line: int, cell: str, what: str) -> float:
        try:
            value = float(cell)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.fault(line, f"the {what} {cell[:40]!r} is not a number such as 1 or 0.5.")
        return value

    def by_headings(self, wanted: Sequence[Sequence[str]]) -> list[Row] | None:
        """The rows under a line of headings, with a cell for each of `wanted`, which lists a column's names."""
        for number, _ in self.lines[:_HEADINGS_WITHIN_LINES]:
            for separator in _SEPARATORS:
                headings = [
                    re.sub(r"[\W_]", "", cell).lower() for cell in self._raw[number - 1].split(separator)
                ]
                columns = [
                    next((headings.index(name) for name in names if name in headings), -1) for names in wanted
                ]
                # In a line of spaces, words that happen to be headings do not make a table.
                if min(columns) >= 0 and (
                    separator != " " or (number == self.lines[0][0] and len(wanted) > 2)
                ):
                    return list(self._rows(number, separator, len(headings), columns))
        return None

    def _rows(self, after: int, separator: str, width: int, columns: list[int]) -> Iterator[Row]:
        for number, cells in self.cells(separator, after):
            if any(cells[width:]):
                raise self.fault(
                    number, f"it has more cells than headings. Quote a text that holds {separator!r}."
                )
            yield number, [cells[column] if column < len(cells) else "" for column in columns]

    def cells(self, separator: str, after: int = 0) -> Iterator[Row]:
        """Tab-separated files are seldom quoted, so there a stray quotation mark never joins two lines."""
        numbers = range(after + 1, len(self._raw) + 1)
        if separator == "\t":
            rows = ((number, list(map(unquoted, self._raw[number - 1].split("\t")))) for number in numbers)
        else:
            reader = csv.reader(
                io.StringIO("\n".join(self._raw[after:])), delimiter=separator, skipinitialspace=True
            )
            rows = ((after + reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
        try:
            yield from (row for row in rows if not _NO_RECORD.match(separator.join(row[1])))
        except csv.Error as error:
            raise self.fault(after + reader.line_num, f"{error}.") from error


def unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell.strip())
    return (quoted[1].replace('""', '"') if quoted else cell).strip()
