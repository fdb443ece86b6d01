"""A paper as its sources describe it, and its stored form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import repeat
from operator import attrgetter
from typing import Any

import pyarrow as pa


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str = ""
    abstract: str = ""
    text: str = ""
    year: int | None = None
    authors: tuple[str, ...] = ()
    # One for each author where the source tells namesakes apart; else empty, and names stand in.
    author_ids: tuple[str, ...] = ()
    # The series ("ACL", a journal's name), and the full title of the volume where that differs.
    venue: str = ""
    booktitle: str = ""
    url: str = ""
    doi: str = ""
    # ISO 639-1, where the source states it.
    language: str = ""
    label: str = ""
    keywords: tuple[str, ...] = ()
    citation_count: int | None = None
    # Ids, DOIs or free-text references. Each names a document, or else a work.
    references: tuple[str, ...] = ()
    # The other series of a joint conference.
    other_venues: tuple[str, ...] = ()
    pages: str = ""
    retracted: bool = False
    # Where the source states it: "lesson", "survey" or "tutorial".
    role: str = ""
    # A lesson's book, and its place there, counted from 1.
    book: str = ""
    position: int | None = None
    # The ids under which its copies came. Citations and later records find it by these too.
    other_ids: tuple[str, ...] = ()


_STRINGS = pa.list_(pa.string())
DOCUMENT_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "title": pa.string(),
        "abstract": pa.string(),
        "text": pa.string(),
        "year": pa.int32(),
        "authors": _STRINGS,
        "author_ids": _STRINGS,
        "venue": pa.string(),
        "booktitle": pa.string(),
        "url": pa.string(),
        "doi": pa.string(),
        "language": pa.string(),
        "label": pa.string(),
        "keywords": _STRINGS,
        "citation_count": pa.int64(),
        "references": _STRINGS,
        "other_venues": _STRINGS,
        "pages": pa.string(),
        "retracted": pa.bool_(),
        "role": pa.string(),
        "book": pa.string(),
        "position": pa.int32(),
        "other_ids": _STRINGS,
    }
)


def documents_to_table(documents: Iterable[Document]) -> pa.Table:
    return table_of(list(documents), DOCUMENT_SCHEMA)


def table_of(documents: Sequence[Document], schema: pa.Schema) -> pa.Table:
    return pa.table({name: list(map(attrgetter(name), documents)) for name in schema.names}, schema)


def documents_from_table(table: pa.Table) -> list[Document]:
    """A field that the table lacks is blank."""
    return list(map(Document, *fields_in(table, Document(""))))


def fields_in(table: pa.Table, blank: Document) -> Iterator[Iterable[Any]]:
    """The values of each of the class's fields."""
    present = set(table.column_names)
    for field in fields(blank):
        if field.name not in present:
            yield repeat(getattr(blank, field.name), len(table))
        else:
            values = table[field.name].to_pylist()
            yield map(tuple, values) if isinstance(field.default, tuple) else values


def running_text(title: str, abstract: str = "", text: str = "") -> str:
    """The one string that all character offsets refer to. Its first line is the title."""
    if abstract and abstract[:80] in text[:2000]:
        abstract = ""
    return title.replace("\n", " ") + "\n" + "\n".join(part for part in (abstract, text) if part)
