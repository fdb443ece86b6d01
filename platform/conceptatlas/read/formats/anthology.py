"""The ACL Anthology's XML, with the venues and author names from the YAML beside it."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields
from conceptatlas.read.files import SourceFile, Tree, gunzip
from conceptatlas.read.formats.latex import math_to_text, mend_tex
from conceptatlas.read.identity.same_paper import slug
from conceptatlas.read.records import Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

Element = etree._Element
Person = tuple[str, str]  # name, id


class SideInformation:
    """What data/yaml says. Without it, names stay as printed and venues are their ids in capitals."""

    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree = tree
        self._folder = folder
        self._acronyms: dict[str, str] = {}
        self._people: dict[tuple[str, str], Person] = {}
        self.problems: list[Problem] = []

    def acronym(self, venue: str) -> str:
        if venue not in self._acronyms:
            entry = self._load(f"venues/{venue}.yaml") if venue.isalnum() else None
            stated = entry.get("acronym") if isinstance(entry, dict) else None
            self._acronyms[venue] = str(stated or venue.upper())
        return self._acronyms[venue]

    def person(self, name: str, stated_id: str) -> Person:
        if (name, stated_id) not in self._people:
            by_name, by_id = self._variants
            known = by_id.get(stated_id) if stated_id else by_name.get(name)
            self._people[name, stated_id] = known or (name, stated_id or slug(name))
        return self._people[name, stated_id]

    @cached_property
    def _variants(self) -> tuple[dict[str, Person | None], dict[str, Person]]:
        by_name: dict[str, Person | None] = {}
        by_id: dict[str, Person] = {}
        try:
            for entry in self._load("name_variants.yaml") or ():
                names = [_listed_name(name) for name in (entry["canonical"], *entry.get("variants", ()))]
                person = (names[0], entry.get("id") or slug(names[0]))
                by_id[person[1]] = person
                for name in set(names):
                    # A name that several people use says nothing without an id.
                    by_name[name] = None if name in by_name else person
        except (KeyError, TypeError, AttributeError):
            self._warn("name_variants.yaml", "it is not a list of names with their variants")
        return by_name, by_id

    def _load(self, name: str) -> Any:
        import yaml

        for suffix in ("", ".gz"):
            path = posixpath.join(self._folder, name + suffix)
            try:
                # The base loader makes only strings, so the surname "No" does not turn into False.
                return yaml.load(
                    gunzip(path, self._tree.read(path)), getattr(yaml, "CBaseLoader", yaml.BaseLoader)
                )
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, UnreadableError, yaml.YAMLError) as error:
                self._warn(name + suffix, fields.one_line(str(error)))
        return None

    def _warn(self, name: str, cause: str) -> None:
        path = posixpath.join(self._folder, name)
        self.problems.append(Problem(path, "", f"{cause}. The papers are read without it.", skipped=False))


def _listed_name(name: dict[str, str]) -> str:
    return fields.one_line(f"{name.get('first', '')} {name.get('last', '')}")


@lru_cache(maxsize=1)
def _side_information(tree: Tree, folder: str) -> SideInformation:
    return SideInformation(tree, folder)


def read_anthology(source: SourceFile) -> Iterator[Finding]:
    collection = _parse(source)
    if collection.tag != "collection" or not collection.get("id"):
        raise UnreadableError(
            f"this XML starts with <{etree.QName(collection).localname}>, and only the ACL Anthology's XML is "
            "read. Export the papers as RIS, BibTeX or MEDLINE instead."
        )
    data_folder = posixpath.dirname(posixpath.dirname(source.entry.path))
    side = _side_information(source.entry.tree, posixpath.join(data_folder, "yaml"))
    for volume in collection.iterfind("volume"):
        yield from _read_volume(source.name, collection.get("id", ""), volume, side)
    while side.problems:
        yield side.problems.pop()


def _parse(source: SourceFile) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8",
    )
    try:
        root = etree.fromstring(source.text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "")
        raise UnreadableError(
            f"the XML is broken ({fields.one_line(cause)}).", f"line {error.lineno}"
        ) from error
    for entity in root.iter(etree.Entity):
        cause = (
            f"it uses the entity {entity.text}, and entities are never loaded. Write the text in its place."
        )
        raise UnreadableError(cause, f"line {entity.sourceline}")
    return root


def _read_volume(file: str, collection: str, volume: Element, side: SideInformation) -> Iterator[Finding]:
    # A workshop lists the catch-all "ws" beside its own venue.
    venues = sorted(
        (_text(venue) for venue in volume.iterfind("meta/venue")), key=lambda venue: venue == "ws"
    )
    venue = side.acronym(venues[0]) if venues else ""
    booktitle = _text(volume.find("meta/booktitle"))
    year = fields.parse_year(_text(volume.find("meta/year")))
    for paper in volume.iterfind("paper"):
        place = f"line {paper.sourceline}"
        if not paper.get("id") or not volume.get("id"):
            yield Problem(file, place, "the paper or its volume has no id.")
            continue
        paper_id = anthology_id(collection, volume.get("id", ""), paper.get("id", ""))
        parts = {child.tag: child for child in paper}
        people = [person for author in paper.iterchildren("author") if (person := _author(author, side))]
        document = Document(
            id=paper_id,
            title=_text(parts.get("title")),
            abstract=_text(parts.get("abstract")),
            year=fields.parse_year(_text(parts.get("year"))) or year,
            authors=tuple(name for name, _ in people),
            author_ids=tuple(person_id for _, person_id in people),
            venue=venue,
            booktitle=booktitle,
            url=f"https://aclanthology.org/{paper_id}/",
            doi=fields.parse_doi(_text(parts.get("doi"))),
            language=fields.parse_language(_text(parts.get("language"))),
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


def _author(author: Element, side: SideInformation) -> Person | None:
    parts = {child.tag: child.text or "" for child in author}
    name = fields.one_line(f"{parts.get('first', '')} {parts.get('last', '')}")
    return side.person(name, author.get("id", "")) if name else None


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
