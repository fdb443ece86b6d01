"""The papers that could serve one step, and their scores for each purpose."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.reading_lists.library import Evidence, Library, Values
from conceptatlas.ask.search.lexical import word_index
from conceptatlas_ml.reading.role_names import Role
from conceptatlas_ml.reading.timeline import UNDATED
from conceptatlas_ml.reading.within_subject import closeness, earliness, expertise, following
from conceptatlas_ml.retrieval.postings import best

# A score is the sum of the signals times their weights. `relevance` is a log, so the rest act as priors.
Weights = dict[str, float]

_POOL = 3000
_KINDS = {Role.SURVEY: 1.5, Role.RESOURCE: 0.7, Role.SYSTEM: -0.5, Role.REPORT: -4.0}
_OUTLINE = -4.0
_OTHER_LANGUAGE = -3.0


@dataclass(frozen=True)
class Candidates:
    """Every array goes by place in `rows`."""

    rows: Values
    signals: dict[str, Values]

    def weighted(self, weights: Weights) -> Values:
        return np.asarray(sum(weight * self.signals[name] for name, weight in weights.items()), float)

    def scores(self, weights: Weights) -> Values:
        return self.weighted({"kind": 1} | weights)


def candidates_for(
    library: Library, evidence: Evidence, relevance: Values, shortlist: int, sieve: Weights
) -> Candidates:
    """`relevance` goes by paper, and is 0 for those that may not be recommended.

    Only a shortlist gets the costly signals: the best by the weights of `sieve`.
    """
    rows = best(relevance, _POOL)
    cited_within = library.cited_by(np.minimum(relevance / 0.4, 1) * evidence.visible)[rows]
    relevance = relevance[rows]
    years, languages = library.years[rows].astype(int), library.languages[rows]
    now = min(evidence.now, years[years != UNDATED].max(initial=0))
    age = np.where(years == UNDATED, 5, np.maximum(now - years, 0))
    kind = np.array([_KINDS.get(role, 0.0) for role in Role])[library.roles[rows]]
    # A survey of something else is no better than any other paper.
    kind *= np.where(kind > 0, np.minimum(relevance / 0.5, 1) ** 2, 1)
    kind += _OUTLINE * library.outlines[rows]
    kind += _OTHER_LANGUAGE * (languages != np.bincount(languages, relevance**2, 1).argmax())
    signals = {
        "relevance": np.log(relevance),
        # The same, but equal for all titles with the term: a landmark's title is often long.
        "on_topic": np.log(np.minimum(relevance / 0.7, 1)),
        "earliness": earliness(rows, relevance, library.years),
        "importance": evidence.importance[rows],
        "cited_within": np.log1p(cited_within),
        # The part of its importance that it owes to other subjects.
        "cited_elsewhere": np.log1p(evidence.cited_here[rows]) - np.log1p(cited_within),
        "focus": closeness(rows, rows, relevance, library.topics),
        "expertise": expertise(rows, relevance, library.authors),
        # This year's papers have had no time to prove themselves.
        "recency": np.where(age == 0, 0.6, np.exp(-age / 5)),
        "kind": kind,
        "level": library.levels[rows],
    }
    kept = np.argsort(-Candidates(rows, signals).scores(sieve), kind="stable")[:shortlist]
    signals = {name: values[kept] for name, values in signals.items()}
    signals["following"] = following(rows[kept], rows, relevance, library.years, word_index(library.snapshot))
    return Candidates(rows[kept], signals)
