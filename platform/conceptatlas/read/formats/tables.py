"""The rows of any table, from CSV or a spreadsheet, as records."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from conceptatlas.errors import UnreadableError
from conceptatlas.read.fields import MISSING, parse_year, storable
from conceptatlas.read.formats.bibliographic import (
    Description,
    page_range,
    split_keywords,
    split_references,
    tidy,
)
from conceptatlas.read.formats.headings import (
    Layout,
    heading_key,
    holds_citations,
    holds_documents,
    layout_of,
    sureness,
    told_by_values,
)
from conceptatlas.read.formats.names import in_given_order, split_names
from conceptatlas.read.formats.service_records import OPENALEX
from conceptatlas.read.records import Citation, Finding, Problem

ROWS_ABOVE_HEADINGS = 30
_ROWS_TO_SAMPLE = 500
_AS_WRITTEN = (
    "title",
    "abstract",
    "text",
    "year",
    "venue",
    "url",
    "doi",
    "language",
    "label",
    "citation_count",
)
# Two ways to keep a spreadsheet from taking text for a formula or a number.
_GUARDED = re.compile(r"""(?s)'([=+\-@].*)|="([^"]*)\"""")
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totale?s?|sum(?:me|a)?|gesamt|count|average|mean|合计|总计|合計|итого)\W*"
)
_AMOUNT = re.compile(
    r"(?i)[\W\d]*(?:(?:n ?= ?\d+|papers|articles|records|rows|items|studies|results)\W*\d*)?"
)
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LIST_OF_STRINGS = re.compile(rf"\[(?:(?:{_STRING.pattern}),? ?)++\]")


class Row(NamedTuple):
    place: str
    cells: Sequence[str]


def find_headings(rows: Sequence[Sequence[str]], columns: Mapping[str, str]) -> tuple[int, Layout]:
    """The row that names the most fields, since a title or a note may stand above it."""
    best: tuple[int, Layout] = (0, {})
    most = 0.5
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADINGS]):
        layout = layout_of(row, columns)
        if (holds_documents(layout) or holds_citations(layout)) and sureness(row, layout, columns) > most:
            best, most = (index, layout), sureness(row, layout, columns)
    return best


def _turned(rows: Iterable[Row | Problem]) -> Iterator[Row | Problem]:
    """Embase gives each field a row, with its name in the first cell."""
    records: list[tuple[str, dict[str, str]]] = []
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        name, *values = row.cells
        if not records or name in records[-1][1]:
            records.append((row.place, {}))
        records[-1][1][name] = "; ".join(filter(None, values))
    names = list(dict.fromkeys(name for _, record in records for name in record))[:_ROWS_TO_SAMPLE]
    yield Row(records[0][0], names)
    yield from (Row(place, [record.get(name, "") for name in names]) for place, record in records)


def read_table(file: str, rows: Iterable[Row | Problem], columns: Mapping[str, str]) -> Iterator[Finding]:
    filled: Iterator[Row | Problem] = (
        row for row in rows if isinstance(row, Problem) or any(cell.strip() for cell in row.cells)
    )
    opening = list(islice(filled, _ROWS_TO_SAMPLE))
    cells = [row.cells if isinstance(row, Row) else [""] for row in opening]
    index, layout = find_headings(cells, columns)
    first_column = [row[0] for row in cells[:ROWS_ABOVE_HEADINGS]]
    down = layout_of(first_column, columns)
    if len(layout) < 3 and "title" in down and sureness(first_column, down, columns) >= 3:
        filled = _turned(chain(opening, filled))
        opening = list(islice(filled, _ROWS_TO_SAMPLE))
        cells = [row.cells if isinstance(row, Row) else [""] for row in opening]
        index, layout = find_headings(cells, columns)
    sample = cells[index + 1 :]
    layout = layout and layout_of(cells[index], columns, sample)
    if not (holds_documents(layout) or holds_citations(layout)):
        raise _no_headings([row for row in opening if isinstance(row, Row)], columns)
    headings = opening[index]
    assert isinstance(headings, Row)
    for name, heading in columns.items():
        if heading_key(heading) not in map(heading_key, headings.cells):
            cause = f"no column is called {heading!r}, for --column {name} (found: {_listed(headings)})."
            yield Problem(file, headings.place, cause, skipped=False, damaged=True)
    for name, position in (
        told_by_values(headings.cells, layout, sample).items() if holds_documents(layout) else ()
    ):
        layout[name] = [position]
        cause = (
            f"column {position + 1} ({headings.cells[position][:40]!r}) is read as the {name}, by its values."
        )
        yield Problem(file, headings.place, cause, skipped=False)
    if holds_documents(layout) and "title" not in layout:
        cause = f"no column holds a title (found: {_listed(headings)}). If one does, name it with --column title=NAME."
        yield Problem(file, headings.place, cause, skipped=False)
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
        elif self._is_a_total(cells):
            yield Problem(self._file, row.place, "the row is a total, and no paper.", skipped=False)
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

    def _is_a_total(self, cells: Sequence[str]) -> bool:
        filled = [cell.strip() for cell in cells if cell.strip()]
        labels = [label for cell in filled if len(cell) < 40 and (label := _TOTAL.match(cell))]
        if not labels or (len(filled) == 2 and parse_year(self._cell(cells, "year")) and self._width == 2):
            return False
        rest = [cell.removeprefix(labels[0][0]) for cell in filled]
        return all(map(_AMOUNT.fullmatch, rest))

    def _cell(self, cells: Sequence[str], name: str) -> str:
        for position in self._layout.get(name, ()):
            value = cells[position].strip() if position < len(cells) else ""
            if value and value not in MISSING:
                guarded = _GUARDED.fullmatch(value)
                return (guarded[1] or guarded[2]) if guarded else value
        return ""

    def _describe(self, cells: Sequence[str]) -> Description:
        values = {name: self._cell(cells, name) for name in self._layout}
        authors, keywords, references = (
            values.get(name, "") for name in ("authors", "keywords", "references")
        )
        references = references.replace(OPENALEX, "")
        authors = "\n".join(map(tidy, authors.split("\n")))
        names = _written_list(authors) or split_names(authors, only_semicolons=self._only_semicolons)
        key, ids = values.get("id", ""), values.get("author_ids", "").replace(OPENALEX, "").removesuffix(";")
        written: dict[str, Any] = {name: values[name] for name in _AS_WRITTEN if name in values}
        is_openalex = key.startswith(OPENALEX)
        return Description(
            key="" if is_openalex else key,
            database_id=key.removeprefix(OPENALEX) if is_openalex else values.get("database_id", ""),
            **written,
            authors=in_given_order(names),
            author_ids=["" if id_ in MISSING or id_ == "None" else id_ for id_ in re.split(r" *[;|] *", ids)],
            pages=values.get("pages")
            or page_range(values.get("first_page", ""), values.get("last_page", "")),
            retracted=values.get("retracted", "").lower() in ("true", "yes", "1"),
            keywords=_written_list(keywords) or split_keywords(keywords),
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
