"""The rows of any table, from CSV or a spreadsheet, as records."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from conceptatlas.errors import UnreadableError
from conceptatlas.read.fields import storable
from conceptatlas.read.formats.bibliographic import Description, split_keywords, split_references, tidy
from conceptatlas.read.formats.headings import (
    Layout,
    heading_key,
    holds_citations,
    holds_documents,
    layout_of,
)
from conceptatlas.read.formats.names import given_first, split_names, with_commas
from conceptatlas.read.records import Citation, Finding, Problem

ROWS_ABOVE_HEADINGS = 30
_ROWS_TO_SAMPLE = 500
_GUARDED_FORMULA = re.compile(r"'[=+\-@]")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LIST_OF_STRINGS = re.compile(rf"\[(?:(?:{_STRING.pattern}),? ?)++\]")
_MISSING = frozenset({"NA", "N/A", "#N/A", "NULL", "NaN", "nan", "\\N"})


class Row(NamedTuple):
    place: str
    cells: Sequence[str]


def find_headings(rows: Sequence[Sequence[str]], columns: Mapping[str, str]) -> tuple[int, Layout]:
    """The row that names the most fields, since a title or a note may stand above it."""
    best: tuple[int, Layout] = (0, {})
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADINGS]):
        layout = layout_of(row, columns)
        if (holds_documents(layout) or holds_citations(layout)) and len(layout) > len(best[1]):
            best = index, layout
    return best


def read_table(file: str, rows: Iterable[Row | Problem], columns: Mapping[str, str]) -> Iterator[Finding]:
    filled = (row for row in rows if isinstance(row, Problem) or any(cell.strip() for cell in row.cells))
    opening = list(islice(filled, _ROWS_TO_SAMPLE))
    index, layout = find_headings([row.cells if isinstance(row, Row) else () for row in opening], columns)
    if not layout:
        raise _no_headings([row for row in opening if isinstance(row, Row)], columns)
    headings = opening[index]
    assert isinstance(headings, Row)
    for name, heading in columns.items():
        if heading_key(heading) not in map(heading_key, headings.cells):
            cause = f"no column is called {heading!r}, for --column {name} (found: {_listed(headings)})."
            yield Problem(file, headings.place, cause, skipped=False, damaged=True)
    sample = [row.cells for row in opening[index + 1 :] if isinstance(row, Row)]
    table = _Table(file, headings.cells, layout, sample)
    for row in chain(opening[index + 1 :], filled):
        yield from [row] if isinstance(row, Problem) else table.read(row)


def _listed(row: Row) -> str:
    return ", ".join(cell.strip()[:40] for cell in row.cells[:20] if cell.strip())


def _no_headings(rows: Sequence[Row], columns: Mapping[str, str]) -> UnreadableError:
    if not rows:
        return UnreadableError("it has no rows.")
    widest = max(rows[:5], key=lambda row: sum(bool(cell.strip()) for cell in row.cells))
    named = f" None is called {columns['title']!r}." if "title" in columns else ""
    cause = f"no column holds a title or a text (found: {_listed(widest)}).{named} Name it with --column title=NAME."
    return UnreadableError(cause, widest.place)


class _Table:
    def __init__(
        self, file: str, headings: Sequence[str], layout: Layout, sample: list[Sequence[str]]
    ) -> None:
        self._file = file
        self._headings = list(headings)
        self._layout = layout
        self._width = max(position for position, cell in enumerate(headings) if cell.strip()) + 1
        # Whether "Lee Chen, Ann May" is one person or two shows only in how the column parts other names.
        self._only_semicolons = any(";" in self._cell(cells, "authors") for cells in sample)

    def read(self, row: Row) -> Iterator[Finding]:
        cells = row.cells
        if cells[: self._width] == self._headings[: self._width]:
            return  # exports that were joined end to end
        counts = f"the row has {len(cells)} cells, and there are {len(self._headings)} headings"
        if any(cell.strip() for cell in cells[len(self._headings) :]):
            yield Problem(
                self._file, row.place, f"{counts}. Put quotes around a value that holds the separator."
            )
        elif len(cells) == 1 and self._width > 2:
            yield Problem(self._file, row.place, f"{counts}, so it is not a record.")
        elif not holds_documents(self._layout):
            citation = Citation(self._cell(cells, "citing"), self._cell(cells, "cited"))
            yield (
                citation
                if all(citation)
                else Problem(self._file, row.place, "the citing or cited id is missing.")
            )
        else:
            if len(cells) < self._width:
                yield Problem(
                    self._file, row.place, f"{counts}: it may be cut short.", skipped=False, damaged=True
                )
            yield from self._describe(cells).findings(self._file, row.place)

    def _cell(self, cells: Sequence[str], name: str) -> str:
        for position in self._layout.get(name, ()):
            value = cells[position].strip() if position < len(cells) else ""
            if value and value not in _MISSING:
                return value[1:] if _GUARDED_FORMULA.match(value) else value
        return ""

    def _describe(self, cells: Sequence[str]) -> Description:
        values = {name: self._cell(cells, name) for name in self._layout}
        authors, keywords, references = (
            values.get(name, "") for name in ("authors", "keywords", "references")
        )
        authors = tidy(authors) if "&" in authors or "\\" in authors else authors
        names = _written_list(authors) or split_names(authors, only_semicolons=self._only_semicolons)
        return Description(
            key=values.get("id", ""),
            database_id=values.get("database_id", ""),
            title=values.get("title", ""),
            abstract=values.get("abstract", ""),
            text=values.get("text", ""),
            year=values.get("year", ""),
            authors=[given_first(name) for name in with_commas(names)],
            author_ids=re.findall(r"[^\s;]+", values.get("author_ids", "")),
            venue=values.get("venue", ""),
            url=values.get("url", ""),
            doi=values.get("doi", ""),
            language=values.get("language", ""),
            label=values.get("label", ""),
            keywords=_written_list(keywords) or split_keywords(keywords),
            citation_count=values.get("citation_count", ""),
            references=_written_list(references) or split_references(references),
        )


def _written_list(value: str) -> list[str]:
    """A list as pandas or JSON writes it into a cell: ['a', 'b']."""
    if value == "[]":
        return [""]
    if not _LIST_OF_STRINGS.fullmatch(value):
        return []
    with warnings.catch_warnings(action="ignore"):
        try:
            items = [ast.literal_eval(item) for item in _STRING.findall(value)]
        except (ValueError, SyntaxError):
            return []
    return [storable(item) for item in items]
