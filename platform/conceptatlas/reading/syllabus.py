"""Which papers a step gets."""

from dataclasses import asdict, dataclass

import numpy as np

from conceptatlas.reading.candidates import Weights, candidates_for
from conceptatlas.reading.lessons import lesson_scores
from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas.reading.selection import Pick, Selection
from conceptatlas.reading.subject import Subject
from conceptatlas_ml.papers.role_names import Role

RECENT_YEARS = 3
# Of the subject's papers, the shares of landmarks and of recent work. The rest are the best of any age.
_SHARES = {"beginner": (0.7, 0.05), "intermediate": (0.5, 0.1), "advanced": (0.1, 0.45)}
# What a paper's score gains for each unit of its own level.
_LEVEL_WEIGHTS = {"beginner": -1.5, "intermediate": 0.0, "advanced": 1.0}
# A survey or a recent paper gets its reserved place if its score is this close to the last that would get in.
_MARGIN = 1.5
_LANDMARK: Weights = {
    "on_topic": 3.5,
    "importance": 0.8,
    "earliness": 0.6,
    "following": 0.5,
    "expertise": 0.4,
    "focus": 0.7,
}


@dataclass(frozen=True)
class Scoring:
    """The weights of the signals for the subject's papers but its landmarks. The benchmark varies them."""

    relevance: float = 3
    importance: float = 0.5
    following: float = 0.5
    expertise: float = 1
    focus: float = 1
    recency: float = 3.5


class Syllabus:
    """Chooses the papers of one list, never the same one twice."""

    def __init__(
        self,
        library: Library,
        evidence: Evidence,
        allowed: Values,
        read: list[int],
        level: str,
        scoring: Scoring,
    ) -> None:
        self.selection = Selection(library, read)
        self._library, self._evidence, self._allowed = library, evidence, allowed
        self._level, self._scoring = level, scoring
        self._lessons: dict[int, tuple[Values, Values]] = {}

    def origin(self, concept: int | None) -> list[Pick]:
        """The paper that introduced the concept, if there is one and it is not yet taken."""
        row = None if concept is None else self._library.introducer(concept, self._evidence)
        if row is None or not self._allowed[row] or not self.selection.is_new(row):
            return []
        return [self.selection.add(row, "origin")]

    def first_lesson(self, concept: int, subject: Subject) -> list[Pick]:
        return self.origin(concept) or self.lessons(concept, 1, subject)

    def lessons(self, concept: int, count: int, subject: Subject) -> list[Pick]:
        if concept not in self._lessons:
            self._lessons[concept] = lesson_scores(
                self._library, self._evidence, concept, subject, self._allowed
            )
        name = self._library.text("concepts", "name", concept)
        return self.selection.take(*self._lessons[concept], count, "lesson", name)

    def on_subject(self, subject: Subject, count: int) -> list[Pick]:
        """A survey, landmarks, recent work, and then the best of the rest."""
        library = self._library
        candidates = candidates_for(library, self._evidence, subject.relevance * self._allowed)
        rows = candidates.rows
        if count <= 0 or not len(rows):
            return []
        by_level = {"level": _LEVEL_WEIGHTS[self._level]}
        landmark = candidates.scores(_LANDMARK | by_level)
        current = candidates.scores(asdict(self._scoring) | by_level)
        good = current >= np.sort(current)[-min(count, len(rows))] - _MARGIN
        is_recent = np.abs(self._evidence.now - library.years[rows]) < RECENT_YEARS
        is_survey = np.isin(library.roles[rows], (Role.SURVEY, Role.TUTORIAL))
        landmarks, recent = (round(share * count) for share in _SHARES[self._level])

        picks: list[Pick] = []
        for purpose, scores, wanted in (
            ("landmark", landmark, max(landmarks, 1)),
            ("survey", np.where(good & is_survey, current, -np.inf), min(1, count // 4)),
            ("current", np.where(good & is_recent, current, -np.inf), recent),
            ("current", current, count),
        ):
            picks += self.selection.take(rows, scores, min(wanted, count - len(picks)), purpose, subject.name)
        return picks
