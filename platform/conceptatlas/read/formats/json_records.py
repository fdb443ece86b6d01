"""One JSON object as a record: our own form, a CSL item or an OpenAlex work."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import Description, split_keywords, unread_numbers
from conceptatlas.read.formats.json_values import (
    Object,
    WrongTypeError,
    object_at,
    objects_at,
    scalar,
    text_at,
    texts_at,
)
from conceptatlas.read.formats.latex import mend_math
from conceptatlas.read.records import Citation, Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

_OPENALEX = "https://openalex.org/"
_CSL_ONLY = {"issued", "container-title", "citation-key", "accessed", "title-short"}
_OWN_ONLY = {"year", "authors", "venue", "text", "label", "references", "role", "book", "order"}
_LAST_POSITION = 2**31 - 1
_NAME_PARTS = ("given", "dropping-particle", "non-dropping-particle", "family", "suffix")


def read_object(file: str, place: str, value: Any) -> list[Finding]:
    if not isinstance(value, dict):
        return [Problem(file, place, 'it is not a JSON object. A document looks like {"title": "..."}.')]
    item = {name.strip().lower(): content for name, content in value.items()}
    try:
        if text_at(item, "citing") and text_at(item, "cited"):
            return [Citation(text_at(item, "citing"), text_at(item, "cited"))]
        if (
            "authorships" in item
            or "abstract_inverted_index" in item
            or text_at(item, "id").startswith(_OPENALEX)
        ):
            if not item.keys() & _OWN_ONLY:
                return list(_describe_work(item).findings(file, place))
        elif _is_csl(item):
            return list(_describe_csl(item).findings(file, place))
        return list(_read_own(file, place, item))
    except WrongTypeError as error:
        return [Problem(file, place, str(error))]


def _is_csl(item: Object) -> bool:
    if object_at(item, "issued"):
        return True
    return bool(item.keys() & _CSL_ONLY or objects_at(item, "author")) and not item.keys() & _OWN_ONLY


def _read_own(file: str, place: str, item: Object) -> Iterator[Finding]:
    authors = _people(item, "authors") or _people(item, "author")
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
        pages=text_at(item, "pages"),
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
    says_more = document != Document(document.id, references=document.references)
    if document.id and document.references and not says_more:
        yield from (Citation(document.id, cited) for cited in document.references)
    elif document.title or document.abstract or document.text or (document.id and says_more):
        yield from unread_numbers(file, place, document, year, count)
        yield Record(document, IdKind.EXPLICIT, file, place)
    else:
        found = ", ".join(name for name in list(item)[:8] if item[name])[:200] or "nothing"
        yield Problem(file, place, f'it has no "title", "abstract" or "text" (found: {found}).')


def _people(item: Object, name: str) -> list[str]:
    if not objects_at(item, name):
        return texts_at(item, name)
    names = (_person(person) if isinstance(person, dict) else scalar(name, person) for person in item[name])
    return [name for name in names if name]


def _person(person: Object) -> str:
    whole = text_at(person, "literal", "name", "display_name")
    return whole or " ".join(
        filter(None, (text_at(person, part) for part in (*_NAME_PARTS, "first", "last")))
    )


def _describe_csl(item: Object) -> Description:
    return Description(
        key=text_at(item, "citation-key", "id"),
        title=text_at(item, "title"),
        abstract=text_at(item, "abstract"),
        year=_csl_year(item),
        authors=_people(item, "author") or _people(item, "editor"),
        venue=text_at(item, "container-title", "event-title"),
        url=text_at(item, "url"),
        doi=text_at(item, "doi"),
        language=text_at(item, "language"),
        keywords=split_keywords(text_at(item, "keyword")),
        citation_count=text_at(item, "is-referenced-by-count"),
        references=texts_at(item, "reference", "DOI", "unstructured", "article-title"),
    )


def _csl_year(item: Object) -> str:
    issued = item.get("issued")
    if not isinstance(issued, dict):
        return scalar("issued", issued)
    year = issued.get("date-parts")
    while isinstance(year, list):
        year = year[0] if year else None
    return scalar("issued", year) or text_at(issued, "raw", "literal")


def _describe_work(work: Object) -> Description:
    people = [
        (text_at(object_at(entry, "author"), "display_name") or text_at(entry, "raw_author_name"), entry)
        for entry in objects_at(work, "authorships")
    ]
    location = object_at(work, "primary_location")
    return Description(
        database_id=text_at(work, "id").removeprefix(_OPENALEX),
        title=mend_math(text_at(work, "title", "display_name")),
        abstract=_from_inverted_index(object_at(work, "abstract_inverted_index"))
        or text_at(work, "abstract"),
        year=text_at(work, "publication_year", "publication_date"),
        authors=[name for name, _ in people],
        author_ids=[text_at(object_at(entry, "author"), "id").removeprefix(_OPENALEX) for _, entry in people],
        venue=text_at(object_at(location, "source") or object_at(work, "host_venue"), "display_name"),
        url=text_at(location, "landing_page_url") or text_at(work, "id"),
        doi=text_at(work, "doi"),
        language=text_at(work, "language"),
        keywords=texts_at(work, "keywords", "display_name", "keyword"),
        citation_count=text_at(work, "cited_by_count"),
        references=[cited.removeprefix(_OPENALEX) for cited in texts_at(work, "referenced_works")],
    )


def _from_inverted_index(index: Object) -> str:
    placed = []
    for word, positions in index.items():
        if not isinstance(positions, list) or not all(isinstance(position, int) for position in positions):
            raise WrongTypeError('"abstract_inverted_index" must give a list of positions for each word.')
        placed += [(position, word[:200]) for position in positions]
    abstract = " ".join(word for _, word in sorted(placed))
    # Abstracts from repositories have their line breaks spelled out.
    return fields.storable(re.sub(r"\\n(?!(?:u|eq?|abla|ot|otin)\b)", " ", abstract))
