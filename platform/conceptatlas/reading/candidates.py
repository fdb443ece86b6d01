"""The papers that could serve one step, and their scores for each purpose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas_ml.papers.precedence import precedence
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.retrieval.postings import best

_POOL = 3000

# A score is the sum of these signals times their weights. `relevance` is a log, so the rest are priors.
Weights = dict[str, float]
LANDMARK: Weights = {
    "relevance": 4,
    "venue": 1,
    "authors": 0.5,
    "influence": 0.2,
    "citations": 0.5,
    "lead": 0.3,
}
CURRENT: Weights = LANDMARK | {"lead": 0.1, "recency": 1.5}
LESSON: Weights = LANDMARK | {"relevance": 8}

_ROLE_PRIORS = {Role.SURVEY: 0.5, Role.TUTORIAL: -0.5, Role.SYSTEM: -0.7, Role.REPORT: -3.0}


@dataclass(frozen=True)
class Candidates:
    """Every array goes by place in `rows`."""

    library: Library
    evidence: Evidence
    rows: Values
    relevance: Values

    @classmethod
    def among(cls, library: Library, evidence: Evidence, relevance: Values) -> "Candidates":
        rows = best(relevance, _POOL)
        return cls(library, evidence, rows, relevance[rows])

    @cached_property
    def years(self) -> Values:
        return np.asarray(self.library.years[self.rows], np.int64)

    @cached_property
    def roles(self) -> Values:
        return np.asarray(self.library.roles[self.rows])

    @cached_property
    def leads(self) -> tuple[Values, Values]:
        """How far each led the subject on a term, and that term."""
        close = np.flatnonzero(self.relevance >= 0.4 * self.relevance.max(initial=0))
        postings = self.library.by_document
        concept, about = postings.gather(self.rows[close], np.ones(len(close)))
        return precedence(np.repeat(close, postings.sizes(self.rows[close])), concept, about, self.years)

    @cached_property
    def signals(self) -> dict[str, Values]:
        age = np.where(self.years == UNDATED, 5, self.evidence.now - self.years)
        return {name: values[self.rows] for name, values in self.evidence.signals.items()} | {
            "relevance": np.log(self.relevance),
            "lead": self.leads[0],
            "recency": np.exp(-age / 5),
        }

    def scores(self, weights: Weights) -> Values:
        priors = np.array([_ROLE_PRIORS.get(role, 0.0) for role in Role])[self.roles]
        return np.asarray(priors + sum(weight * self.signals[name] for name, weight in weights.items()))
