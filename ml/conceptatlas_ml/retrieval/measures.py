"""How good a ranking is, as trec_eval defines it. `grades` gives each judged document's relevance."""

from collections.abc import Mapping, Sequence

import numpy as np

from conceptatlas_ml.retrieval.postings import Scores

Grades = Mapping[str, float]


def ndcg(ranking: Sequence[str], grades: Grades, depth: int) -> float:
    """With the grade itself as the gain (Järvelin and Kekäläinen 2002)."""
    ideal = _discounted(sorted(grades.values(), reverse=True)[:depth])
    return _discounted([grades.get(document, 0) for document in ranking[:depth]]) / ideal if ideal else 0.0


def _discounted(gains: Sequence[float]) -> float:
    return float(np.sum(np.maximum(gains, 0) / np.log2(np.arange(len(gains)) + 2)))


def recall(ranking: Sequence[str], grades: Grades, depth: int) -> float:
    relevant = {document for document, grade in grades.items() if grade > 0}
    return len(relevant.intersection(ranking[:depth])) / len(relevant) if relevant else 0.0


def reciprocal_rank(ranking: Sequence[str], grades: Grades, depth: int) -> float:
    ranks = (rank for rank, document in enumerate(ranking[:depth], 1) if grades.get(document, 0) > 0)
    return 1 / next(ranks, np.inf)


def mean_interval(differences: Scores, resamples: int = 2000) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean of one value for each query."""
    random = np.random.default_rng(0)
    means = [random.choice(differences, len(differences)).mean() for _ in range(resamples)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
