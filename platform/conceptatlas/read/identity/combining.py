"""One document from several descriptions of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import count
from typing import Any

from conceptatlas.read.fields import distinct, parse_doi
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.records import Citation
from conceptatlas.store.documents import Document

_METADATA = ("title", "abstract", "year", "authors", "author_ids", "venue", "booktitle", "url", "doi")
_VALUES = [each.name for each in fields(Document) if each.name not in ("id", "other_ids", "references")]


def richness(document: Document) -> int:
    return sum(bool(getattr(document, name)) for name in _METADATA)


def _is_blank(value: object) -> bool:
    return value is False or value in ("", (), None)


def filled(paper: Document, other: Document) -> Document:
    """The paper with its blanks filled from `other`, and the references and ids of both."""
    values: dict[str, Any] = {
        name: getattr(other, name) for name in _VALUES if _is_blank(getattr(paper, name))
    }
    if paper.authors not in ((), other.authors):
        values.pop("author_ids", None)
    return replace(
        paper,
        **values,
        references=distinct(paper.references + other.references),
        other_ids=tuple(sorted({*paper.other_ids, *other.other_ids} - {paper.id})),
    )


def overlaid(paper: Document, other: Document) -> Document:
    """The paper with every value that `other` gives."""
    references = distinct(paper.references + other.references)
    return replace(filled(replace(other, id=paper.id), paper), references=references)


def disputed(paper: Document, other: Document) -> list[str]:
    """The fields to which both give a value, but not the same."""
    pairs = ((name, getattr(paper, name), getattr(other, name)) for name in _VALUES)
    return [
        name for name, ours, theirs in pairs if ours != theirs and not any(map(_is_blank, (ours, theirs)))
    ]


def with_id(document: Document, identifier: str) -> Document:
    """It is still found by the id that its source gave it."""
    if identifier == document.id:
        return document
    is_made = document.id == identity.derived_id(document) and not identifier.startswith(document.id)
    names = document.other_ids if is_made else identity.ids_of(document)
    return replace(document, id=identifier, other_ids=tuple(sorted(set(names) - {identifier})))


def free_id(key: str, document: Document, is_taken: Callable[[str], bool]) -> str:
    """For a paper whose key another paper holds."""
    suffixed = f"{key}-{identity.fingerprint(document)}"
    longer = (f"{suffixed}-{identity.digest(repr((document, attempt)))}" for attempt in count())
    return next(each for each in longer if not is_taken(each)) if is_taken(suffixed) else suffixed


def with_new_ids(document: Document, new_ids: Mapping[str, str]) -> Document:
    if not new_ids or new_ids.keys().isdisjoint(document.references):
        return document
    return replace(document, references=distinct(new_ids.get(cited, cited) for cited in document.references))


def as_fillings(citations: Iterable[Citation]) -> list[Document]:
    cited_by = defaultdict(set)
    for citing, cited in citations:
        cited_by[citing].add(cited)
    return [Document(citing, references=tuple(sorted(cited))) for citing, cited in sorted(cited_by.items())]


def names_sought(ids: Iterable[str]) -> Iterator[str]:
    """What `places_of` looks for, given fillings with these ids."""
    return (name for each in ids for name in (each, parse_doi(each).lower()))


def places_of(documents: Sequence[Document], fillings: Sequence[Document]) -> list[int | None]:
    """The position of each filling's paper, which it names by an id or by its DOI."""
    if not fillings:
        return []
    places = {paper.doi.lower(): place for place, paper in enumerate(documents) if paper.doi}
    places |= {name: place for place, paper in enumerate(documents) for name in paper.other_ids}
    places |= {paper.id: place for place, paper in enumerate(documents)}
    return [places.get(each.id, places.get(parse_doi(each.id).lower())) for each in fillings]


def fill(
    documents: list[Document],
    fillings: Sequence[Document],
    combine: Callable[[Document, Document], Document] = filled,
) -> list[Document]:
    """Puts each filling into its paper, in place, and gives those that found none."""
    places = places_of(documents, fillings)
    for filling, place in zip(fillings, places, strict=True):
        if place is not None:
            documents[place] = combine(documents[place], filling)
    return [filling for filling, place in zip(fillings, places, strict=True) if place is None]
