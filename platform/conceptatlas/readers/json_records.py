"""One JSON object as a record."""

import re
from collections.abc import Iterator
from typing import Any

from conceptatlas.documents import Document
from conceptatlas.readers import fields
from conceptatlas.readers.records import Citation, Finding, IdKind, Problem, Record

Object = dict[str, Any]
_HALF_PAIR = re.compile("[\ud800-\udfff]")


class _WrongTypeError(Exception):
    pass


def read_object(file: str, place: str, value: Any) -> Iterator[Finding]:
    if not isinstance(value, dict):
        yield Problem(file, place, 'it is not a JSON object. A document looks like {"title": "..."}.')
        return
    item = {name.strip().lower(): content for name, content in value.items()}
    try:
        if "citing" in item and "cited" in item:
            yield Citation(_string(item, "citing"), _string(item, "cited"))
            return
        document, kind = _own_document(item), IdKind.EXPLICIT
    except _WrongTypeError as error:
        yield Problem(file, place, str(error))
        return
    if not (document.title or document.abstract or document.text):
        found = ", ".join(list(value)[:8])[:200] or "nothing"
        yield Problem(file, place, f'it has no "title", "abstract" or "text" (found: {found}).')
        return
    if document.year is None and (year := _string(item, "year")):
        yield Problem(file, place, f"{year[:40]!r} is not a year, so the paper has none.", skipped=False)
    yield Record(document, kind, file, place)


def _own_document(item: Object) -> Document:
    authors = _strings(item, "authors") or _strings(item, "author")
    author_ids = _strings(item, "author_ids")
    return Document(
        id=_string(item, "id") or _string(item, "_id"),
        title=_string(item, "title"),
        abstract=_string(item, "abstract"),
        text=_string(item, "text"),
        year=fields.parse_year(_string(item, "year") or _string(item, "date")),
        authors=authors,
        author_ids=author_ids if len(author_ids) == len(authors) else (),
        venue=_string(item, "venue"),
        booktitle=_string(item, "booktitle"),
        url=_string(item, "url"),
        doi=fields.parse_doi(_string(item, "doi")),
        language=fields.parse_language(_string(item, "language")),
        label=_string(item, "label"),
        keywords=fields.distinct(_strings(item, "keywords")),
        citation_count=fields.parse_count(_string(item, "citation_count")),
        references=fields.distinct(_strings(item, "references")),
    )


def _scalar(name: str, value: Any) -> str:
    if isinstance(value, str):
        # Half of a surrogate pair cannot be stored as UTF-8.
        return (value if value.isascii() else _HALF_PAIR.sub("\ufffd", value)).strip()
    if value is None or value != value:  # pandas writes NaN for a gap
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float):
        return str(value)
    raise _WrongTypeError(
        f'"{name}" must be text, not {"a list" if isinstance(value, list) else "an object"}.'
    )


def _string(item: Object, name: str) -> str:
    return _scalar(name, item.get(name))


def _strings(item: Object, name: str) -> tuple[str, ...]:
    value = item.get(name)
    values = value if isinstance(value, list) else _scalar(name, value).split(";")
    return tuple(text for entry in values if (text := _scalar(name, entry)))
