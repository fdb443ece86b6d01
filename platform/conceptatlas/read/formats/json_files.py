"""JSON Lines and JSON files: a list of records, one a line, or a page of a service's answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

from conceptatlas.errors import UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.json_records import read_object
from conceptatlas.read.formats.json_values import object_at
from conceptatlas.read.records import Finding, Problem
from conceptatlas.store.text_files import lines_of

# Not strict, so a raw tab or line break inside a string is text.
_DECODER = json.JSONDecoder(strict=False)
_LIST_NAMES = ("results", "items", "documents", "papers", "records", "data", "works", "recommendedPapers")
_LIST_IN_OBJECT = re.compile(rf'"(?:{"|".join(_LIST_NAMES)})"\s*:\s*\[')
_MOST_BREAKS = 200
_BETWEEN_VALUES = re.compile(r"(?:[\s,]++|(?:#|//|```)[^\n]*+)*+")


def read_json(source: SourceFile) -> Iterator[Finding]:
    return _read_lines(source) if _is_one_value_a_line(source.text) else _read_values(source)


def _is_one_value_a_line(text: str) -> bool:
    """Laid-out JSON opens with a lone bracket or indents what follows; JSON Lines does neither."""
    lines = [line for line in text[:100_000].split("\n") if _skip_gap(line, 0) < len(line)][:20]
    if not lines or lines[0].rstrip().endswith(("{", "[")) or lines[0].lstrip().startswith("["):
        return False
    return (
        len(lines) == 1
        or 2 * sum(line.lstrip().startswith("{") for line in lines) > len(lines)
        or lines[0].rstrip().endswith("}")
    )


def _read_lines(source: SourceFile) -> Iterator[Finding]:
    for number, line in enumerate(lines_of(source.text), start=1):
        place = f"line {number}"
        if len(line) > limits.RECORD_CHARACTERS and not _opens_a_list(line):
            limits.check_record_size(source.name, place, len(line))
        try:
            for value in _values(line.rstrip()):
                yield from _read_value(source.name, place, value)
        except (ValueError, RecursionError) as error:
            yield Problem(source.name, place, _broken(error))


def _opens_a_list(line: str) -> bool:
    """A whole page of results on one line is many records, not one."""
    return bool(_LIST_IN_OBJECT.search(line, 0, 2000)) or line.startswith("[")


def _read_values(source: SourceFile) -> Iterator[Finding]:
    """The items of a list are decoded one by one, so that each has a line and a broken one costs only itself."""
    text = source.text
    position, in_list = 0, False
    line, counted, breaks = 1, 0, 0
    while (position := _skip_gap(text, position)) < len(text):
        if in_list and text[position] == "]":
            if text.startswith(("}", '"'), _skip_gap(text, position + 1)):
                return  # the rest of the object around the list
            in_list, position = False, position + 1
            continue
        line, counted = line + text.count("\n", counted, position), position
        if not in_list and text[position] == "[":
            in_list, position = True, position + 1
            continue
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            breaks += 1
            if not in_list and (wrapped := _LIST_IN_OBJECT.search(text, position, position + 2000)):
                in_list, position = True, wrapped.end()
                continue
            place = f"line {getattr(error, 'lineno', line)}"
            position = _next_item(text, position)
            if position < 0 or breaks > _MOST_BREAKS:
                raise UnreadableError(f"{_broken(error)} Nothing after it is read.", place) from error
            yield Problem(source.name, place, _broken(error))
            continue
        yield from _read_value(source.name, f"line {line}", value)
    if in_list:
        raise UnreadableError("the file ends before its list does, so it is cut short.", f"line {line}")


def _skip_gap(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def _next_item(text: str, start: int) -> int:
    """The next line that opens an object at the same indentation, or -1."""
    indentation = text[text.rfind("\n", 0, start) + 1 : start]
    return -1 if indentation.strip() else text.find(f"\n{indentation}{{", start)


def _values(line: str) -> Iterator[Any]:
    position = 0
    while (position := _skip_gap(line, position)) < len(line):
        value, position = _DECODER.raw_decode(line, position)
        yield value


def _broken(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the JSON is broken at column {error.colno} ({error.msg.removesuffix(' at').lower()})."
    return "the JSON is nested too deeply, or holds a number that is too long."


def _read_value(file: str, place: str, value: Any) -> Iterator[Finding]:
    if isinstance(value, dict) and not value.keys() & {"title", "abstract", "text"}:
        value = object_at(value, "message") or value  # Crossref's envelope
        value = next((value[name] for name in _LIST_NAMES if isinstance(value.get(name), list)), value)
    if isinstance(value, list):
        for number, item in enumerate(value, start=1):
            yield from read_object(file, f"{place}, item {number}", item)
    else:
        yield from read_object(file, place, value)
