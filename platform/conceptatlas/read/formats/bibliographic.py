"""The record that every reference manager and database describes, and the tidying that all of them need."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from conceptatlas.read import fields
from conceptatlas.read.formats.latex import mend_tex
from conceptatlas.read.identity.same_paper import slug
from conceptatlas.read.records import Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

_CITED_BY = re.compile(r"(?i)(?:cited by|times cited(?: in [a-z ]{1,50})?) {0,2}:? {0,2}(\d{1,9})")
_SCOPUS_ID = re.compile(r"[?&]eid=(2-s2\.0-\d+)")
_NO_YEAR = re.compile(
    r"(?i)\W*(|0+|n\.? ?d|n/?a|nan|none|null|unknown|forthcoming|in press|to appear|submitted)\W*"
)
# "Abstract Meaning Representation" opens with no label.
_LABEL = re.compile(
    r"^(?:(?i:abstract) ?[:.—–] ?|ABSTRACT |Abstract(?=[A-Z]| (?:We|This|The|In|Background)\b))"
    r"|(?<=\. )Abstract \([A-Z][a-z]+\) "
)
_REFERENCE_IS_WHOLE = re.compile(r"\d{4}|^\S+$")
_OPENS_WITH_A_NAME = re.compile(r"\s*[^\W\d_][^\d,;.]{1,30},? (?:-?[A-Z]\.?){1,3}(?:,|$)")


@dataclass(slots=True)
class Description:
    """Values as the file has them, but for the authors, who are in the form "Given Family"."""

    key: str = ""
    database_id: str = ""
    title: str = ""
    # The writer escaped what looks like markup in the title, so it is meant as text.
    title_is_literal: bool = False
    abstract: str = ""
    text: str = ""
    year: str = ""
    authors: Sequence[str] = ()
    author_ids: Sequence[str] = ()
    venue: str = ""
    booktitle: str = ""
    pages: str = ""
    url: str = ""
    doi: str = ""
    language: str = ""
    label: str = ""
    keywords: Iterable[str] = ()
    citation_count: str = ""
    notes: str = ""
    references: Iterable[str] = ()
    retracted: bool = False

    def findings(self, file: str, place: str) -> Iterator[Finding]:
        document = self.document()
        yield from unread_numbers(file, place, document, self.year, self.citation_count)
        yield Record(document, IdKind.KEY if self.key.strip() else IdKind.DATABASE, file, place)

    def document(self) -> Document:
        url = self.url.strip()
        scopus_id = _SCOPUS_ID.search(url)
        database_id = self.database_id.strip() or (scopus_id[1] if scopus_id else "")
        cited_by = _CITED_BY.search(self.notes)
        ids = self.author_ids if len(self.author_ids) == len(self.authors) else [""] * len(self.authors)
        people = [
            (name, id_) for author, id_ in zip(self.authors, ids, strict=True) if (name := tidy(author))
        ]
        venue, booktitle = tidy(self.venue), tidy(self.booktitle)
        return Document(
            id=fields.one_line(self.key) or database_id,
            title=self._tidy_title(),
            abstract=fields.bare_abstract(_LABEL.sub("", tidy(self.abstract))),
            text=self.text.strip(),
            year=fields.parse_year(self.year),
            authors=tuple(name for name, _ in people),
            author_ids=tuple(id_ or slug(name) for name, id_ in people) if any(ids) else (),
            venue=venue or booktitle,
            booktitle=booktitle if venue and booktitle != venue else "",
            url=url,
            doi=fields.parse_doi(self.doi) or (fields.parse_doi(url) if "doi.org/" in url else ""),
            language=fields.parse_language(self.language),
            label=self.label.strip(),
            keywords=fields.distinct(map(tidy, self.keywords)),
            citation_count=fields.parse_count(self.citation_count or (cited_by[1] if cited_by else "")),
            references=fields.distinct(map(fields.one_line, self.references)),
            pages=fields.parse_pages(self.pages),
            retracted=self.retracted,
        )

    def _tidy_title(self) -> str:
        if self.title_is_literal:
            return fields.one_line(self.title)
        return fields.without_markup(mend_tex(self.title), title=True)


def unread_numbers(file: str, place: str, document: Document, year: str, count: str) -> Iterator[Problem]:
    for name, value, written in (
        ("year", document.year, year),
        ("citation count", document.citation_count, count),
    ):
        if value is None and not _NO_YEAR.fullmatch(written[:40]):
            cause = f"{written.strip()[:40]!r} is not a {name}, so the paper has none."
            yield Problem(file, place, cause, skipped=False)


def tidy(value: str) -> str:
    return fields.without_markup(mend_tex(value)) if value else ""


def page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last and last != first else first


def split_keywords(value: str) -> list[str]:
    if "&" in value:
        value = tidy(value)  # an entity ends in a semicolon
    separator = next((mark for mark in ";|\n" if mark in value.strip()), ",")
    return value.split(separator)


def split_references(value: str) -> list[str]:
    if "];[" in value:  # Dimensions
        return re.split(r"(?<=\]);(?=\[)", value)
    if "\n" in value.strip() or ("|" in value and ";" not in value):
        return value.split("\n" if "\n" in value.strip() else "|")
    references: list[str] = []
    is_open = False
    # Scopus also puts semicolons between the authors of one reference, and old DOIs end in "CO;2".
    for part in re.split(r"(?<!\.CO);|;(?!2-)", value):
        has_no_year = (
            is_open and len(references[-1].rpartition(";")[2]) > 40 and _OPENS_WITH_A_NAME.match(part)
        )
        if is_open and not has_no_year:
            references[-1] += f";{part}"
        else:
            references.append(part)
        is_open = bool(part) and len(references[-1]) < 1000 and not _REFERENCE_IS_WHOLE.search(part.strip())
    return [reference.rstrip(";") for reference in references]
