"""One JSON object as a record: our own form, a CSL item, or a service's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import unread_numbers
from conceptatlas.read.formats.json_values import (
    Object,
    WrongTypeError,
    in_lower_case,
    object_at,
    objects_at,
    people_at,
    text_at,
    texts_at,
)
from conceptatlas.read.formats.service_records import (
    OPENALEX,
    describe_crossref,
    describe_openalex,
    describe_semantic_scholar,
)
from conceptatlas.read.records import Citation, Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

_CSL_ONLY = {"issued", "container-title", "citation-key", "accessed", "title-short", "is-referenced-by-count"}
_OWN_ONLY = {"year", "authors", "venue", "text", "label", "references", "role", "book", "order"}
_LAST_POSITION = 2**31 - 1


def read_object(file: str, place: str, value: Any) -> list[Finding]:
    if not isinstance(value, dict):
        return [Problem(file, place, 'it is not a JSON object. A document looks like {"title": "..."}.')]
    item = in_lower_case(object_at(value, "citedPaper") or object_at(value, "citingPaper") or value)
    try:
        if text_at(item, "citing") and text_at(item, "cited"):
            return [Citation(text_at(item, "citing"), text_at(item, "cited"))]
        if _is_openalex(item):
            return list(describe_openalex(item).findings(file, place))
        if item.keys() & {"paperid", "corpusid", "externalids"} and not item.keys() & {
            "id",
            "_id",
            "text",
            "label",
        }:
            return list(describe_semantic_scholar(item).findings(file, place))
        if _is_csl(item):
            return list(describe_crossref(item).findings(file, place))
        return list(_read_own(file, place, item))
    except WrongTypeError as error:
        return [Problem(file, place, str(error))]


def _is_openalex(item: Object) -> bool:
    marked = item.keys() & {"authorships", "abstract_inverted_index"} or text_at(item, "id").startswith(
        OPENALEX
    )
    return bool(marked) and not item.keys() & _OWN_ONLY


def _is_csl(item: Object) -> bool:
    if object_at(item, "issued"):
        return True
    return bool(item.keys() & _CSL_ONLY or objects_at(item, "author")) and not item.keys() & _OWN_ONLY


def _read_own(file: str, place: str, item: Object) -> Iterator[Finding]:
    authors = [name for name, _ in people_at(item, "authors") or people_at(item, "author")]
    author_ids = texts_at(item, "author_ids")
    year, count = (
        text_at(item, "year", "publication_year", "date"),
        text_at(item, "citation_count", "citationcount"),
    )
    document = Document(
        id=text_at(item, "id", "_id", "paperid"),
        title=text_at(item, "title"),
        abstract=fields.bare_abstract(text_at(item, "abstract")),
        text=text_at(item, "text"),
        year=fields.parse_year(year),
        authors=tuple(authors),
        author_ids=tuple(author_ids) if len(author_ids) == len(authors) else (),
        venue=text_at(object_at(item, "venue"), "name", "raw")
        if object_at(item, "venue")
        else text_at(item, "venue"),
        booktitle=text_at(item, "booktitle"),
        url=text_at(item, "url"),
        doi=fields.parse_doi(text_at(item, "doi")),
        language=fields.parse_language(text_at(item, "language")),
        label=text_at(item, "label"),
        keywords=fields.distinct(texts_at(item, "keywords", "name", "display_name")),
        citation_count=fields.parse_count(count),
        references=fields.distinct(texts_at(item, "references", "id", "paperId", "doi", "title")),
        other_venues=fields.distinct(texts_at(item, "other_venues")),
        pages=fields.parse_pages(text_at(item, "pages")),
        retracted=text_at(item, "retracted").lower() in ("true", "1", "yes"),
        role=text_at(item, "role").lower(),
        book=text_at(item, "book"),
        position=fields.parse_count(text_at(item, "order", "position")),
    )
    if document.role not in ("", "lesson", "survey", "tutorial"):
        cause = f'{document.role[:40]!r} is not a "role" (lesson, survey or tutorial), so the paper has none.'
        yield Problem(file, place, cause, skipped=False)
        document = replace(document, role="")
    if (document.position or 0) > _LAST_POSITION or (document.position is None and text_at(item, "order")):
        yield Problem(file, place, '"order" is not a place in a book (1, 2, ...).', skipped=False)
        document = replace(document, position=None)
    says_more = document.title or document != Document(document.id, references=document.references)
    if document.id and document.references and not says_more:
        yield from (Citation(document.id, cited) for cited in document.references)
    elif document.title or document.abstract or document.text or (document.id and says_more):
        yield from unread_numbers(file, place, document, year, count)
        yield Record(document, IdKind.EXPLICIT, file, place)
    else:
        found = ", ".join(name for name in list(item)[:8] if item[name])[:200] or "nothing"
        yield Problem(file, place, f'it has no "title", "abstract" or "text" (found: {found}).')
