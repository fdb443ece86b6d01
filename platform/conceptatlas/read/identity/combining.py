"""One document from several descriptions of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from conceptatlas.read.fields import distinct, parse_doi
from conceptatlas.read.records import Citation
from conceptatlas.store.documents import Document

_METADATA = ("title", "abstract", "year", "authors", "author_ids", "venue", "booktitle", "url", "doi")
_SINGLE_VALUES = (*_METADATA, "text", "language", "label", "keywords", "citation_count")


def richness(document: Document) -> int:
    return sum(bool(getattr(document, name)) for name in _METADATA)


def is_supplement(document: Document) -> bool:
    """A bare full text or list of references, whose title may come from a PDF with its errors."""
    return not (document.year or document.authors or document.abstract)


def filled(best: Document, other: Document) -> Document:
    """`best` with its gaps filled from `other`, and the references of both."""
    gaps: dict[str, Any] = {
        name: getattr(other, name) for name in _SINGLE_VALUES if getattr(best, name) in ("", (), None)
    }
    if best.authors:
        gaps["author_ids"] = best.author_ids or (other.author_ids if other.authors == best.authors else ())
    return replace(best, **gaps, references=distinct(best.references + other.references))


def with_citations(
    documents: Sequence[Document], citations: Iterable[Citation]
) -> tuple[list[Document], list[Citation]]:
    """Add each pair to the references of the citing paper. Also gives the pairs that found no such paper."""
    cited_by: dict[str, set[str]] = {}
    for citing, cited in citations:
        cited_by.setdefault(citing, set()).add(cited)
    result = list(documents)
    if not cited_by:
        return result, []
    positions = {document.doi.lower(): position for position, document in enumerate(result) if document.doi}
    positions |= {document.id: position for position, document in enumerate(result)}
    unplaced = []
    for citing, targets in sorted(cited_by.items()):
        position = positions.get(citing, positions.get(parse_doi(citing).lower()))
        if position is None:
            unplaced += [Citation(citing, cited) for cited in sorted(targets)]
        else:
            document = result[position]
            result[position] = replace(
                document, references=distinct((*document.references, *sorted(targets)))
            )
    return result, unplaced


def with_new_ids(document: Document, new_ids: Mapping[str, str]) -> Document:
    """Keep references to a paper working after it has merged into one with another id."""
    if not any(reference in new_ids for reference in document.references):
        return document
    return replace(document, references=distinct(new_ids.get(cited, cited) for cited in document.references))
