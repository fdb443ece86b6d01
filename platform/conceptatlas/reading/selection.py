"""The papers chosen so far, and the choice of the next: the best that is not like one of them."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from conceptatlas.reading.candidates import Candidates
from conceptatlas.reading.library import Library, Values
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.retrieval.terms import query_words, stem

Purpose = Literal["origin", "lesson", "survey", "landmark", "current", "goal"]

# What a paper's score loses for repeating a chosen paper's title terms, and for repeating its authors.
SAME_TERMS = 1.0
SAME_AUTHORS = 0.3


@dataclass(frozen=True)
class Pick:
    row: int
    purpose: Purpose
    # The term on which it led the subject's other papers, if any.
    led_on: int | None = None


@dataclass(frozen=True)
class _Profile:
    words: frozenset[str]
    authors: frozenset[str]
    concepts: frozenset[int]
    title_terms: frozenset[int]


def _overlap(first: frozenset[object], second: frozenset[object]) -> float:
    return len(first & second) / max(len(first | second), 1)


def _near_duplicates(first: _Profile, second: _Profile) -> bool:
    """A reprint, a journal version, next year's edition, or the same abstract under another title."""
    titles = _overlap(first.words, second.words)
    if len(first.concepts) >= 8 and _overlap(first.concepts, second.concepts) >= 0.8:
        return True
    if first.authors and second.authors and not first.authors & second.authors:
        return titles == 1 and len(first.words) >= 4
    return titles >= (0.7 if first.authors & second.authors else 0.9)


class Selection:
    def __init__(self, library: Library, read: list[int]) -> None:
        self._library = library
        self._read = read
        self._chosen: list[int] = []
        self._profile = cache(self._profile_of)

    def add(self, row: int, purpose: Purpose) -> Pick:
        self._chosen.append(row)
        return Pick(row, purpose)

    def is_new(self, row: int) -> bool:
        profile = self._profile(row)
        return not any(
            other == row or _near_duplicates(profile, self._profile(other))
            for other in (*self._chosen, *self._read)
        )

    def take(
        self, candidates: Candidates, scores: Values, count: int, purpose: Purpose, common: frozenset[int]
    ) -> list[Pick]:
        """The best by score, each less what it repeats. Terms in `common` are the subject, so no repeats."""
        places = np.flatnonzero(np.isfinite(scores))
        waiting = places[np.argsort(-scores[places], kind="stable")].tolist()
        leads, terms = candidates.leads
        picks: list[Pick] = []
        while len(picks) < count:
            place = self._next(candidates.rows, scores, waiting, common)
            if place is None:
                break
            self._chosen.append(int(candidates.rows[place]))
            picks.append(Pick(self._chosen[-1], purpose, int(terms[place]) if leads[place] >= 1 else None))
        return picks

    def _next(self, rows: Values, scores: Values, waiting: list[int], common: frozenset[int]) -> int | None:
        """Takes it out of `waiting`, which is sorted by score, and any duplicates that it meets."""
        best, best_score = None, -np.inf
        for place in list(waiting):
            if scores[place] <= best_score:
                break
            score = scores[place] - self._repetition(int(rows[place]), common)
            if score > best_score:
                if self.is_new(int(rows[place])):
                    best, best_score = place, score
                else:
                    waiting.remove(place)
        if best is not None:
            waiting.remove(best)
        return best

    def _repetition(self, row: int, common: frozenset[int]) -> float:
        profile = self._profile(row)
        chosen = [self._profile(other) for other in self._chosen]
        own = profile.title_terms - common
        terms = max((_overlap(own, other.title_terms - common) for other in chosen), default=0.0)
        authors = sum(not profile.authors.isdisjoint(other.authors) for other in chosen)
        return SAME_TERMS * terms + SAME_AUTHORS * min(authors, 3)

    def _profile_of(self, row: int) -> _Profile:
        library = self._library
        title = re.sub(r"\b(?:19|20)\d\d\b", "", library.text("documents", "title", row))
        concepts, about = library.by_document.of(row)
        return _Profile(
            frozenset(map(stem, query_words(title))),
            frozenset(library.corpus.column("documents", "authors")[row].as_py() or ()),
            frozenset(concepts.tolist()),
            frozenset(concepts[about > IN_TITLE].tolist()),
        )
