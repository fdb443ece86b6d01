"""Which papers a step gets."""

import numpy as np

from conceptatlas.reading.candidates import CURRENT, LANDMARK, LESSON, Candidates
from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas.reading.selection import Pick, Selection
from conceptatlas.reading.subject import Subject
from conceptatlas_ml.papers.role_names import Role

# Of the subject's papers, the share that is chosen with no regard to age.
LANDMARK_SHARE = {"beginner": 0.7, "intermediate": 0.5, "advanced": 0.25}
# What a paper's score gains for each unit of its own level.
LEVEL_WEIGHT = {"beginner": -1.5, "intermediate": 0.0, "advanced": 1.0}
# A survey is sure of a place if its score is this close to that of the last paper that would get one.
_SURVEY_MARGIN = 1.0


class Syllabus:
    """Chooses the papers of one list, never the same one twice."""

    def __init__(
        self, library: Library, evidence: Evidence, allowed: Values, read: list[int], level: str
    ) -> None:
        self.selection = Selection(library, read)
        self._library, self._evidence, self._allowed, self._level = library, evidence, allowed, level

    def origin(self, concept: int | None) -> list[Pick]:
        """The paper that introduced the concept, if there is one and it is not yet taken."""
        row = None if concept is None else self._library.introducer(concept, self._evidence)
        if row is None or not self._allowed[row] or not self.selection.is_new(row):
            return []
        return [self.selection.add(row, "origin")]

    def first_lesson(self, concept: int, subject: Subject) -> list[Pick]:
        return self.origin(concept) or self.lessons(concept, 1, subject)

    def lessons(self, concept: int, count: int, subject: Subject) -> list[Pick]:
        """Papers that teach a prerequisite, if possible without presupposing the subject."""
        candidates = Candidates.among(
            self._library, self._evidence, self._library.about(concept) * self._allowed
        )
        scores = candidates.scores(LESSON) - self._library.levels[candidates.rows]
        scores -= 2 * subject.relevance[candidates.rows]
        return self.selection.take(candidates, scores, count, "lesson", frozenset([concept]))

    def on_subject(self, subject: Subject, count: int) -> list[Pick]:
        """A survey, landmarks, and recent work."""
        candidates = Candidates.among(self._library, self._evidence, subject.relevance * self._allowed)
        if count <= 0 or not len(candidates.rows):
            return []
        common = frozenset(subject.anchors)
        by_level = LEVEL_WEIGHT[self._level] * self._library.levels[candidates.rows]
        landmark, current = candidates.scores(LANDMARK) + by_level, candidates.scores(CURRENT) + by_level
        is_survey = candidates.roles == Role.SURVEY
        bar = np.sort(current)[-min(count, len(current))] - _SURVEY_MARGIN
        surveys = np.where(is_survey & (current >= bar), current, -np.inf)
        picks = self.selection.take(candidates, surveys, min(1, count // 3), "survey", common)
        landmarks = round(LANDMARK_SHARE[self._level] * (count - len(picks)))
        picks += self.selection.take(candidates, landmark, landmarks, "landmark", common)
        return picks + self.selection.take(candidates, current, count - len(picks), "current", common)
