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
LANDMARK: Weights = {"relevance": 6, "focus": 2, "importance": 1, "lead": 0.3, "recency": 1, "foreign": -3}
CURRENT: Weights = LANDMARK | {"recency": 4}
LESSON: Weights = LANDMARK | {"relevance": 10, "focus": 3}

_ROLE_PRIORS = {Role.SURVEY: 1.0, Role.RESOURCE: 0.3, Role.SYSTEM: -1.0, Role.REPORT: -4.0}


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
        languages = self.library.languages[self.rows]
        age = np.where(self.years == UNDATED, 5, self.evidence.now - self.years)
        return {
            "importance": self.evidence.importance[self.rows],
            "focus": self._focus(),
            "foreign": languages != np.bincount(languages, self.relevance**2, 1).argmax(),
            "relevance": np.log(self.relevance),
            "lead": self.leads[0],
            "recency": np.exp(-age / 5),
        }

    def _focus(self) -> Values:
        """The cosine of each paper's mixture of topics with the subject's, so 0 for a use in another field."""
        topics, weights = self.library.topics.gather(self.rows, np.ones(len(self.rows)))
        paper = np.repeat(np.arange(len(self.rows)), self.library.topics.sizes(self.rows))
        subject = np.bincount(topics, weights * self.relevance[paper] ** 4)
        norms = np.sqrt(np.bincount(paper, weights**2, len(self.rows)) * (subject**2).sum())
        return np.asarray(
            np.bincount(paper, weights * subject[topics], len(self.rows)) / np.maximum(norms, 1e-9)
        )

    def scores(self, weights: Weights) -> Values:
        priors = np.array([_ROLE_PRIORS.get(role, 0.0) for role in Role])[self.roles]
        return np.asarray(priors + sum(weight * self.signals[name] for name, weight in weights.items()))
