"""A book as a tree of sections, whatever its format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from conceptatlas.read.books.headings import is_bibliography, is_no_lesson


@dataclass(eq=False)
class Section:
    title: str
    # Its file in the book, and its place in that file.
    path: str = ""
    fragment: str = ""
    # A file of its own, or a section of a PDF's chapter: the author means it to be read at one sitting.
    is_unit: bool = False
    paragraphs: list[str] = field(default_factory=list)
    # The names by which cross-references reach it, and the names that it refers to.
    anchors: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    # The bibliography entries that are printed in it, each with its own anchors.
    entries: dict[str, list[str]] = field(default_factory=dict)
    pages: list[str] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def teaches(self) -> bool:
        if is_bibliography(self.title):
            # "References" is also a chapter in books on programming.
            return self.own_words > 100 and not self.entries
        return not is_no_lesson(self.title)

    @property
    def taught(self) -> list["Section"]:
        return [child for child in self.children if child.teaches and child.words]

    @cached_property
    def own_words(self) -> int:
        return sum(map(count_words, self.paragraphs))

    @cached_property
    def words(self) -> int:
        return self.own_words + sum(child.words for child in self.taught)


class Imprint(NamedTuple):
    title: str = ""
    authors: tuple[str, ...] = ()
    # Where it is published, and how a file's address ends there: ".html", "/" or nothing.
    site: str = ""
    ending: str = ".html"


@dataclass
class Book:
    imprint: Imprint
    chapters: list[Section]
    # The entries of its BibTeX files, under the names that its sections' links use.
    bibliography: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)


_DEEPEST = 12


def nested(sections: Iterable[tuple[int, Section]]) -> list[Section]:
    """Each section goes under the last one of a lower level."""
    top: list[Section] = []
    above: list[tuple[int, Section]] = []
    for level, section in sections:
        while above and (above[-1][0] >= level or len(above) > _DEEPEST):
            above.pop()
        (above[-1][1].children if above else top).append(section)
        above.append((level, section))
    return top


def count_words(text: str) -> int:
    # Chinese and Japanese have no spaces, and about two characters to a word.
    return max(len(text.split()), 0 if text.isascii() else sum(char >= "\u3040" for char in text) // 2)
