"""The papers chosen so far, and the choice of the next: the best that is not like one of them."""

import re
from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.reading_lists.library import Library, Values
from conceptatlas_ml.reading.role_names import OVERVIEWS
from conceptatlas_ml.reading.title_wording import stems

# What a paper's score loses: for a chosen title that has all its words; times the square of the number of
# chosen papers that share an author; and for each chosen paper of its year.
_SAME_WORDS = 1.5
_SAME_AUTHORS = 0.06
_SAME_YEAR = 0.15
# And a survey's, for each that is chosen.
_ANOTHER_OVERVIEW = 1.0


@dataclass(frozen=True)
class Pick:
    row: int
    # "origin", "lesson", "bridge", "landmark", "survey", "current" or "goal".
    purpose: str


@dataclass(frozen=True)
class _Profile:
    words: frozenset[str]
    authors: frozenset[int]
    concepts: frozenset[int]
    year: int
    is_overview: bool


def _overlap(first: frozenset[object], second: frozenset[object]) -> float:
    return len(first & second) / max(len(first | second), 1)


def _words(title: str) -> frozenset[str]:
    return stems(re.sub(r"\b(?:19|20)\d\d\b", "", title))


def _near_duplicates(first: _Profile, second: _Profile) -> bool:
    """A reprint, a journal version, next year's edition, or the same abstract under another title."""
    if len(first.concepts) >= 8 and _overlap(first.concepts, second.concepts) >= 0.85:
        return True
    titles = _overlap(first.words, second.words)
    if first.authors & second.authors:
        return titles >= 0.7
    # Strangers may well give different papers one short title.
    return titles >= 0.9 and len(first.words) >= 4


def _best_first(rows: Values, scores: Values) -> dict[int, float]:
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    return dict(zip(rows[order].tolist(), scores[order].tolist(), strict=True))


class Selection:
    def __init__(self, library: Library, read: list[int]) -> None:
        self._library = library
        self._read = read
        self._chosen: list[int] = []
        self._profiles: dict[int, _Profile] = {}

    def add(self, row: int, purpose: str) -> Pick:
        self._chosen.append(row)
        return Pick(row, purpose)

    def is_new(self, row: int) -> bool:
        profile = self._profile(row)
        others = (*self._chosen, *self._read)
        return row not in others and not any(
            _near_duplicates(profile, self._profile(each)) for each in others
        )

    def take(self, rows: Values, scores: Values, count: int, purpose: str, subject: str) -> list[Pick]:
        """The best by score, each less what it repeats. To share the words of the subject is no repeat."""
        waiting = _best_first(rows, scores)
        picks: list[Pick] = []
        while len(picks) < count and (row := self._next(waiting, _words(subject))) is not None:
            del waiting[row]
            picks.append(self.add(row, purpose))
        return picks

    def best(self, rows: Values, scores: Values, subject: str) -> int | None:
        """The paper that `take` would begin with."""
        return self._next(_best_first(rows, scores), _words(subject))

    def _next(self, waiting: dict[int, float], common: frozenset[str]) -> int | None:
        """`waiting` is sorted by score. Duplicates that are met on the way are taken out of it."""
        best, best_score = None, -np.inf
        for row, score in list(waiting.items()):
            if score <= best_score:
                break
            if (net := score - self._repetition(row, common)) <= best_score:
                continue
            if self.is_new(row):
                best, best_score = row, net
            else:
                del waiting[row]
        return best

    def _repetition(self, row: int, common: frozenset[str]) -> float:
        profile = self._profile(row)
        chosen = [self._profile(other) for other in self._chosen]
        own = profile.words - common
        words = max((len(own & other.words) for other in chosen), default=0) / (len(own) + 1)
        authors = sum(not profile.authors.isdisjoint(other.authors) for other in chosen)
        years = sum(profile.year == other.year for other in chosen)
        overviews = sum(other.is_overview for other in chosen) if profile.is_overview else 0
        return (
            _SAME_WORDS * words
            + _SAME_AUTHORS * min(authors, 6) ** 2
            + _SAME_YEAR * min(years, 10)
            + _ANOTHER_OVERVIEW * overviews
        )

    def _profile(self, row: int) -> _Profile:
        if row not in self._profiles:
            library = self._library
            self._profiles[row] = _Profile(
                _words(library.text("documents", "title", row)),
                frozenset(library.authors.of(row)[0].tolist()),
                frozenset(library.by_document.of(row)[0].tolist()),
                int(library.years[row]),
                library.roles[row] in OVERVIEWS,
            )
        return self._profiles[row]
