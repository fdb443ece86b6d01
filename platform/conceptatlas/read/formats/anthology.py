"""The ACL Anthology's XML. Volumes' front matter is left out."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from conceptatlas.read import fields
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.anthology_index import AnthologyIndex, Person
from conceptatlas.read.formats.latex import math_to_text, mend_tex
from conceptatlas.read.records import Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

Element = etree._Element
_index_of = lru_cache(maxsize=1)(AnthologyIndex)


def read_anthology(source: SourceFile, collection: Element) -> Iterator[Finding]:
    index = _index_of(source.entry.tree, posixpath.dirname(posixpath.dirname(source.entry.path)))
    for volume in collection.iterfind("volume"):
        yield from _read_volume(source.name, collection.get("id", ""), volume, index)
    while index.problems:
        yield index.problems.pop()


def _read_volume(file: str, collection: str, volume: Element, index: AnthologyIndex) -> Iterator[Finding]:
    # A workshop lists the catch-all "ws" beside its own venue.
    listed = [_text(venue) for venue in volume.iterfind("meta/venue")]
    venues = fields.distinct(map(index.acronym, [venue for venue in listed if venue != "ws"] or listed))
    booktitle = _text(volume.find("meta/booktitle"))
    year = fields.parse_year(_text(volume.find("meta/year")))
    for paper in volume.iterfind("paper"):
        place = f"line {paper.sourceline}"
        if not paper.get("id") or not volume.get("id"):
            yield Problem(file, place, "the paper or its volume has no id.")
            continue
        paper_id = anthology_id(collection, volume.get("id", ""), paper.get("id", ""))
        parts = {child.tag: child for child in paper}
        people = [person for author in paper.iterchildren("author") if (person := _author(author, index))]
        document = Document(
            id=paper_id,
            title=_text(parts.get("title")),
            abstract=_text(parts.get("abstract")),
            year=fields.parse_year(_text(parts.get("year"))) or year,
            authors=tuple(name for name, _ in people),
            author_ids=tuple(person_id for _, person_id in people),
            venue=venues[0] if venues else "",
            other_venues=venues[1:],
            booktitle=booktitle,
            url=f"https://aclanthology.org/{paper_id}/",
            doi=fields.parse_doi(_text(parts.get("doi"))),
            language=fields.parse_language(_text(parts.get("language"))),
            pages=fields.parse_pages(parts["pages"].text or "") if "pages" in parts else "",
            retracted="retracted" in parts or "removed" in parts,
        )
        yield Record(document, IdKind.ANTHOLOGY, file, place)


def anthology_id(collection: str, volume: str, paper: str) -> str:
    """2020.acl-main.1 from 2020 on; before, four digits that the volume and the paper share (N19-1423)."""
    if collection[0].isdigit():
        return f"{collection}-{volume}.{paper}"
    many_volumes = (
        collection[0] == "W" or collection == "C69" or (collection == "D19" and volume not in "1234")
    )
    return f"{collection}-{volume:0>2}{paper:0>2}" if many_volumes else f"{collection}-{volume}{paper:0>3}"


def _author(author: Element, index: AnthologyIndex) -> Person | None:
    parts = {child.tag: child.text or "" for child in author}
    return index.person(f"{parts.get('first', '')} {parts.get('last', '')}", author.get("id", ""))


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    return fields.without_markup(mend_tex(_with_markup(element)))


def _with_markup(element: Element) -> str:
    if element.tag == "tex-math":
        return math_to_text(element.text or "")
    text = " " if element.tag == "par" else element.text or ""
    for child in element:
        text += _with_markup(child) + (child.tail or "")
    return text
