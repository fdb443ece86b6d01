"""Which papers a list's subject gets."""

from dataclasses import asdict, dataclass

import numpy as np

from conceptatlas.ask.reading_lists.candidates import Candidates, Weights, candidates_for
from conceptatlas.ask.reading_lists.library import Evidence, Library, Values
from conceptatlas.ask.reading_lists.selection import Pick, Selection
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas_ml.reading.role_names import OVERVIEWS
from conceptatlas_ml.reading.timeline import UNDATED

RECENT_YEARS = 3
_FORERUNNER_YEARS = 5
# Of the subject's papers, the shares of landmarks and of recent work. The rest are the best of any age.
_SHARES = {"beginner": (0.7, 0.05), "intermediate": (0.5, 0.1), "advanced": (0.1, 0.45)}
_SHARES_BEFORE_A_PAPER = (0.2, 0.0)
# What a paper's score gains for each unit of its own level.
_LEVEL_WEIGHTS = {"beginner": -1.5, "intermediate": 0.0, "advanced": 1.0}
# A survey or a recent paper gets its reserved place if its score is this close to the last that would get in.
_MARGIN = 1.5
_SHORTLIST = 400
_SIEVE: Weights = {"relevance": 3, "importance": 0.5, "expertise": 0.5, "recency": 1}
_LANDMARK: Weights = {
    "on_topic": 3.5,
    "importance": 0.8,
    "cited_elsewhere": -0.8,
    "earliness": 0.6,
    "following": 0.5,
    "expertise": 0.4,
    "focus": 0.7,
}


@dataclass(frozen=True)
class Scoring:
    """The weights of the signals for the subject's papers but its landmarks. The benchmark varies them."""

    relevance: float = 3
    importance: float = 0.8
    cited_elsewhere: float = -0.8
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
        self._library, self.evidence, self.allowed = library, evidence, allowed
        self._level, self._scoring = level, scoring
        self._candidates: dict[str, Candidates] = {}

    def free_origin(self, concept: int | None) -> int | None:
        """The paper that introduced the concept, if there is one and it is not yet taken."""
        row = None if concept is None else self._library.introducer(concept, self.evidence)
        return row if row is not None and self.allowed[row] and self.selection.is_new(row) else None

    def origin(self, concept: int | None) -> list[Pick]:
        row = self.free_origin(concept)
        return [] if row is None else [self.selection.add(row, "origin")]

    def landmarks(self, subject: Subject) -> Values:
        """The subject's candidates, the likeliest classic first."""
        candidates = self._candidates_for(subject)
        return candidates.rows[np.argsort(-candidates.scores(_LANDMARK), kind="stable")]

    def on_subject(self, subject: Subject, count: int) -> list[Pick]:
        """A survey, landmarks, recent work, and then the best of the rest."""
        library, candidates = self._library, self._candidates_for(subject)
        rows = candidates.rows
        if count <= 0 or not len(rows):
            return []
        by_level = {"level": _LEVEL_WEIGHTS[self._level]}
        belongs = subject.belongs[rows] & ~self._predates(subject, rows)
        landmark, current = (
            np.where(belongs, candidates.scores(weights | by_level), -np.inf)
            for weights in (_LANDMARK, asdict(self._scoring))
        )
        good = current >= np.sort(current)[-min(count, len(rows))] - _MARGIN
        is_recent = np.abs(self.evidence.now - library.years[rows]) < RECENT_YEARS
        is_survey = np.isin(library.roles[rows], OVERVIEWS)
        shares = _SHARES[self._level] if subject.paper is None else _SHARES_BEFORE_A_PAPER
        landmarks, recent = (round(share * count) for share in shares)

        picks: list[Pick] = []
        for purpose, scores, wanted in (
            ("landmark", landmark, max(landmarks, 1)),
            ("survey", np.where(good & is_survey, current, -np.inf), min(1, count // 4)),
            ("current", np.where(good & is_recent, current, -np.inf), recent),
            ("current", current, count),
        ):
            picks += self.selection.take(rows, scores, min(wanted, count - len(picks)), purpose, subject.name)
        return picks

    def _predates(self, subject: Subject, rows: Values) -> Values:
        """Marks the papers that lack the subject's term, and are far older than the one that introduced it."""
        library, concept = self._library, subject.concept
        origin = None if concept is None else library.introducer(concept, self.evidence)
        if concept is None or origin is None:
            return np.zeros(len(rows), bool)
        is_old = (library.years[rows] < library.years[origin] - _FORERUNNER_YEARS) & (
            library.years[rows] != UNDATED
        )
        return np.asarray(is_old & (library.about(concept)[rows] == 0))

    def _candidates_for(self, subject: Subject) -> Candidates:
        if subject.name not in self._candidates:
            relevance = subject.relevance * self.allowed
            self._candidates[subject.name] = candidates_for(
                self._library, self.evidence, relevance, _SHORTLIST, _SIEVE
            )
        return self._candidates[subject.name]
