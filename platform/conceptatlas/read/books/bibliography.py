"""Which entries of a book's bibliography a text cites."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from conceptatlas.errors import UnreadableError
from conceptatlas.read.books.roles import citation
from conceptatlas.read.books.shelf import Shelf
from conceptatlas.read.fields import sentences
from conceptatlas.read.formats.bibtex import read_bibtex
from conceptatlas.read.identity.same_paper import words
from conceptatlas.read.records import Record

_YEAR = r"(?:1[6-9]|20)\d\d[a-z]?\b"
_NAME = r"[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_MENTION = re.compile(
    rf"({_NAME})(?:( et al\.?|(?:, {_NAME}){{1,5}},? (?:and|&) {_NAME})| (?:and|&) (?:\w+ ){{0,2}}?({_NAME}))?"
    rf"(?:['’]s)?,? [(\[]?({_YEAR}(?:[,;] ?{_YEAR})*)"
)
_BRACKETS = re.compile(r"\[([\w+, –-]{1,60})\]")
_LABEL = re.compile(r"\[([\w+]{1,20})\] ?|(\d{1,4})\. ")


def is_entry(note: str) -> bool:
    """Whether a footnote names a work, rather than making a remark."""
    names_one = re.search(rf"\b[A-Z]\.|et al|[“\"]|\({_YEAR}\)|\. {_YEAR}\.|\d[-–]\d", note[:300])
    return len(note) < 700 and bool(names_one and re.search(_YEAR, note))


def bare_entry(entry: str) -> str:
    number = _LABEL.match(entry)
    return entry[number.end() if number else 0 :].strip(" ↩︎")


def read_bibtex_files(shelf: Shelf) -> tuple[dict[str, str], dict[str, str]]:
    """For each key, its entry as a reference string, and as a sentence would name it."""
    entries, cited_as = {}, {}
    for path in (path for path in shelf.paths if path.lower().endswith(".bib")):
        try:
            works = [found.document for found in read_bibtex(shelf.file(path)) if isinstance(found, Record)]
        except UnreadableError as error:
            shelf.report(path, error.cause, error.place)
            continue
        for work in works:
            *others, last = work.authors or ("",)
            people = f"{', '.join(others)}, and {last}" if len(others) > 1 else " and ".join(work.authors)
            entry = sentences(people, str(work.year or ""), work.title, work.venue or work.booktitle)
            entries[citation(work.id)] = f"{entry} doi:{work.doi}" if work.doi else entry
            surnames = [name.split()[-1] for name in work.authors if name.strip()] or [work.title]
            named = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
            cited_as[citation(work.id)] = f"{named} ({work.year})" if work.year else named
    return entries, cited_as


class PrintedBibliography:
    """For citations that are only words: "(Lee and Chen, 2019)" or "[12]"."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._labelled: dict[str, str] = {}
        self._by_author_and_year: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for entry in entries:
            if number := _LABEL.match(entry):
                self._labelled[number[1] or number[2]] = entry
            bare = bare_entry(entry)
            if year := re.search(rf"\(({_YEAR})", bare) or re.search(
                rf"(?<![\d:/–-])({_YEAR})(?![–-])", bare
            ):
                people = re.split(r"(?<=[a-z]{2})\. |[(“]", bare[: year.start()])[0]
                first = re.split(r",| and | & | et al", people)[0]
                for name in words(first):
                    self._by_author_and_year[name, year[1]][entry] = people

    def cited_in(self, text: str) -> Iterator[str]:
        for brackets in _BRACKETS.findall(text):
            yield from self._by_labels(brackets)
        for first, others, second, years in _MENTION.findall(text):
            for year in re.findall(_YEAR, years):
                found = self._by_author_and_year.get((words(first.removesuffix("’s"))[-1], year), {})
                fitting = [entry for entry, people in found.items() if _fits(people, bool(others), second)]
                if len(fitting) == 1 or len(found) == 1:
                    yield next(iter(fitting or found))

    def _by_labels(self, brackets: str) -> Iterator[str]:
        labels = []
        for part in brackets.replace(" ", "").split(","):
            span = re.fullmatch(r"(\d{1,4})[–-](\d{1,4})", part)
            labels += (
                [str(number) for number in range(int(span[1]), int(span[2]) + 1)][:30] if span else [part]
            )
        # An interval such as [0, 1] is no citation.
        if "0" not in labels:
            yield from (self._labelled[name] for name in labels if name in self._labelled)


def _fits(people: str, has_others: bool, second: str) -> bool:
    names = [part for part in re.split(r",| and | & ", people) if re.search(r"[^\W\d_]{2}", part)]
    if second:
        return words(second)[-1] in words(re.split(" and | & ", people)[-1])
    return len(names) > 2 or "et al" in people if has_others else not re.search(" and | & ", people)
