"""Excel workbooks: every sheet that has headings."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.tables import Row, read_table
from conceptatlas.read.records import Finding, Problem

_LAST_ROW = 1_048_576
_LAST_COLUMN = 1024
Cells = dict[int, dict[int, str]]  # by row, then by column


def read_spreadsheet(
    source: SourceFile, archive: zipfile.ZipFile, columns: Mapping[str, str]
) -> Iterator[Finding]:
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked_size(source.name, len(source.data), unpacked, limits.FILE_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = _load(source, archive)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip parsers raise
        cause = f"the workbook is damaged ({str(error)[:200]}). Save it again, or as CSV."
        raise UnreadableError(cause) from error
    passed_over = []
    for rows in sheets:
        try:
            yield from read_table(source.name, rows, columns)
        except UnreadableError as error:
            passed_over.append(error)
    if len(passed_over) == len(sheets):
        raise passed_over[0] if passed_over else UnreadableError("it has no rows.")
    for other in passed_over:
        yield Problem(source.name, other.place, f"this sheet is not read: {other.cause}", skipped=False)


def _load(source: SourceFile, archive: zipfile.ZipFile) -> list[list[Row]]:
    if any(
        member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        for member in archive.infolist()
    ):
        raise ValueError("it is packed by a method that Excel does not use")
    sheets = _cells(source, data_only=False)
    # A formula gives its last result. With none, a script wrote it, and it is a title that starts with =.
    if any(
        text.startswith("=") for rows in sheets.values() for row in rows.values() for text in row.values()
    ):
        for title, results in _cells(source, data_only=True).items():
            for number, result in results.items():
                sheets[title].setdefault(number, {}).update(result)
    return [_as_rows(title, rows) for title, rows in sheets.items() if rows]


def _cells(source: SourceFile, *, data_only: bool) -> dict[str, Cells]:
    from openpyxl import load_workbook

    workbook: Any = load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=data_only, keep_links=False
    )
    sheets: dict[str, Cells] = {}
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # many programs state them wrongly
        rows = sheets[sheet.title] = {}
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_ROW), start=1):
            if row := {column: _text(value) for column, value in enumerate(values) if value is not None}:
                rows[number] = row
    return sheets


def _as_rows(title: str, rows: Cells) -> list[Row]:
    width = min(max(max(row) for row in rows.values()) + 1, _LAST_COLUMN)
    return [
        Row(f"sheet {title}, row {number}", [row.get(column, "") for column in range(width)])
        for number, row in rows.items()
    ]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return str(value).replace("_x000D_", "")
