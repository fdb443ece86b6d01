"""JSON Lines and JSON files: our own documents, CSL-JSON and OpenAlex works."""

import json
import re
from collections.abc import Iterator
from typing import Any

from conceptatlas.readers import limits
from conceptatlas.readers.decoding import lines_of
from conceptatlas.readers.files import SourceFile
from conceptatlas.readers.json_records import read_object
from conceptatlas.readers.records import Finding, Problem, UnreadableError

# Not strict, so a raw tab or line break inside a string is text.
_DECODER = json.JSONDecoder(strict=False)
_LIST_NAMES = ("results", "items", "documents", "papers", "records", "data", "works")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_COMMENT = ("#", "//")


def read_json(source: SourceFile) -> Iterator[Finding]:
    return _read_lines(source) if _is_one_value_a_line(source.text) else _read_values(source)


def _is_one_value_a_line(text: str) -> bool:
    """Laid-out JSON opens with a lone bracket or indents what follows; JSON Lines does neither."""
    lines = [line for line in text[:100_000].split("\n") if line.strip()][:20]
    if not lines or lines[0].strip() == "{" or lines[0].lstrip().startswith("["):
        return False
    return (
        len(lines) == 1
        or 2 * sum(line.lstrip().startswith(("{", *_COMMENT)) for line in lines) > len(lines)
        or lines[0].rstrip().endswith("}")
    )


def _read_lines(source: SourceFile) -> Iterator[Finding]:
    for number, line in enumerate(lines_of(source.text), start=1):
        place = f"line {number}"
        if not _opens_a_list(line):
            limits.check_record_size(source.name, place, len(line))
        line = line.strip()
        if line.startswith(_COMMENT):
            continue
        try:
            for value, _ in _values(line):
                yield from _read_value(source.name, place, value)
        except (ValueError, RecursionError) as error:
            yield Problem(source.name, place, _broken(error))


def _opens_a_list(line: str) -> bool:
    """A whole page of results on one line is many records, not one."""
    return bool(re.search(rf'"({"|".join(_LIST_NAMES)})"\s*:\s*\[', line[:2000])) or line.startswith("[")


def _read_values(source: SourceFile) -> Iterator[Finding]:
    """Items of a top-level list are decoded one by one, so each has a line and those before a break survive."""
    text = source.text
    start = len(text) - len(text.lstrip())
    in_list = text.startswith("[", start)
    line, counted = 1, 0
    try:
        for value, position in _values(text, start + in_list, in_list):
            line += text.count("\n", counted, position)
            counted = position
            yield from _read_value(source.name, f"line {line}", value)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(
            f"{_broken(error)} Nothing after it is read.", f"line {getattr(error, 'lineno', line)}"
        ) from error


def _values(text: str, position: int = 0, in_list: bool = False) -> Iterator[tuple[Any, int]]:
    while True:
        gap = _BETWEEN_VALUES.match(text, position)
        position = gap.end() if gap else position
        if position == len(text):
            if in_list:
                raise json.JSONDecodeError("the file ends before its list does", text, position)
            return
        if in_list and text[position] == "]":
            in_list, position = False, position + 1
            continue
        value, end = _DECODER.raw_decode(text, position)
        yield value, position
        position = end


def _broken(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the JSON is broken at column {error.colno} ({error.msg.removesuffix(' at').lower()})."
    return "the JSON is nested too deeply, or holds a number that is too long."


def _read_value(file: str, place: str, value: Any) -> Iterator[Finding]:
    if isinstance(value, dict) and not value.keys() & {"title", "abstract", "text"}:
        value = next((value[name] for name in _LIST_NAMES if isinstance(value.get(name), list)), value)
    if isinstance(value, list):
        for number, item in enumerate(value, start=1):
            yield from read_object(file, f"{place}, item {number}", item)
    else:
        yield from read_object(file, place, value)
