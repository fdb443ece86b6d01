"""A query in the index's own numbers."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from conceptatlas_ml.retrieval.postings import Rows, Scores, best


class Weighted(NamedTuple):
    """Terms, concepts or documents, with their weights."""

    rows: Rows = np.zeros(0, np.int64)
    weights: Scores = np.zeros(0, np.float32)

    def strongest(self, count: int) -> "Weighted":
        kept = best(self.weights, count)
        return Weighted(self.rows[kept], self.weights[kept])


@dataclass(frozen=True)
class Query:
    # In rising order of their rows.
    terms: Weighted
    concepts: Weighted
    # The documents that the whole query names, and how surely.
    papers: Weighted = field(default_factory=Weighted)
    vector: Scores | None = None
    # How many times more than usual the vector counts.
    vector_boost: float = 1.0
