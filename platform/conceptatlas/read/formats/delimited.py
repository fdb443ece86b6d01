"""CSV and its kin, with whatever separator the headings show."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from conceptatlas.read import limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.headings import sureness
from conceptatlas.read.formats.tables import ROWS_ABOVE_HEADINGS, Row, find_headings, read_table
from conceptatlas.read.records import Finding, Problem
from conceptatlas.store.text_files import lines_of

_SEPARATORS = ",\t;|"
_HEAD = 200_000


def read_delimited(source: SourceFile, columns: Mapping[str, str]) -> Iterator[Finding]:
    separator, headings, _ = sniff(source.text, columns)
    return read_table(source.name, _rows(source, separator, headings), columns)


def sniff(text: str, columns: Mapping[str, str]) -> tuple[str, list[str], float]:
    """The separator, the headings, and how many fields they name."""
    lines = list(
        islice(
            (line for line in text[:_HEAD].split("\n") if line.strip(_SEPARATORS + ' "')), ROWS_ABOVE_HEADINGS
        )
    )
    guesses = []
    for separator in _SEPARATORS:
        rows = [_loosely(line[:20_000], separator) for line in lines]
        index, layout = find_headings(rows, columns)
        headings = rows[index] if layout else max(rows[:3], key=len, default=[])
        guesses.append((separator, headings, sureness(headings, layout, columns)))
    return max(guesses, key=lambda guess: (guess[2], len(guess[1])))


def _loosely(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _rows(source: SourceFile, separator: str, headings: list[str]) -> Iterator[Row | Problem]:
    # The limit is the module's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    lines = list(lines_of(source.text))
    # Web of Science never quotes, so a quotation mark there is part of the title.
    never_quotes = separator == "\t" and headings[:1] == ["PT"] and '\t"' not in lines[0]
    done = 0
    while done < len(lines):
        start = done
        remaining = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                line = lines[done].rstrip("\n")
                is_raw = never_quotes and '""' not in line and line.count("\t") >= len(headings) - 1
                if is_raw and start + reader.line_num > done + 1:
                    raise csv.Error
                yield Row(f"line {done + 1}", line.split("\t") if is_raw else cells)
                done = start + reader.line_num
        except csv.Error:
            place = f"line {done + 1}"
            limits.check_record_size(source.name, place, sum(map(len, lines[done : start + reader.line_num])))
            mended = _mend(lines[done].rstrip("\n"), separator, len(headings))
            cause = 'a quotation mark is not closed, or one inside a value is not doubled ("").'
            yield Row(place, mended) if mended else Problem(source.name, place, cause)
            done += 1


def _mend(line: str, separator: str, width: int) -> list[str] | None:
    """Read a line with stray quotation marks, where its number of cells leaves no doubt."""
    if len(line) > 1 and line[0] == line[-1] == '"':
        cells = line[1:-1].split(f'"{separator}"')
        if len(cells) == width:
            return [cell.replace('""', '"').replace('\\"', '"') for cell in cells]
    cells = line.split(separator)
    if len(cells) == width + 1 and not cells[-1]:
        cells.pop()
    if len(cells) == width and (separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)):
        return [cell.strip()[1:-1] if re.fullmatch(r' *"[^"]*" *', cell) else cell for cell in cells]
    # Spaces between a closing mark and the separator, or marks escaped with a backslash.
    tidied = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line).replace('\\"', '""')
    try:
        cells = next(csv.reader([tidied], delimiter=separator, strict=True, skipinitialspace=True), [])
    except csv.Error:
        return None
    return cells if len(cells) == width else None
