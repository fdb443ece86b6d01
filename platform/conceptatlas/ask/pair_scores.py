"""The prerequisite model's score for any pair of concepts, in agreement with the stored edges."""

import numpy as np

from conceptatlas.analyse.corpus.concept_usage import concept_usage, is_english
from conceptatlas.analyse.corpus.relation_tables import read_edges
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.dependencies.edges import Edges, Values, cells_at
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.model import shipped_model


class PairScores:
    """Load it with `snapshot.load(PairScores)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        corpus, relations = snapshot.corpus, snapshot.artifacts["concept_relations"]
        phrasing = Phrasing.from_arrays(relations.arrays("phrasing"))
        self.statistics = Statistics(concept_usage(corpus, is_english(corpus), phrasing))
        self._stored = read_edges(relations, "depends_on").matrix(corpus.summary["concepts"])
        self._forbidden = read_edges(relations, "forbidden").matrix(corpus.summary["concepts"])

    def of(self, pairs: Edges) -> Values:
        return self.with_edges(
            pairs, shipped_model().needed.probability(self.statistics.remote_features(pairs))
        )

    def with_edges(self, pairs: Edges, needed: Values) -> Values:
        """An edge raises its pair's score and lowers the reverse, so an edit makes them 1 and 0."""
        along = cells_at(self._stored, pairs.source, pairs.target)
        against = cells_at(self._stored, pairs.target, pairs.source)
        allowed = (cells_at(self._forbidden, pairs.source, pairs.target) == 0) & (
            pairs.source != pairs.target
        )
        return np.where(allowed, (1 - (1 - needed) * (1 - along)) * (1 - against), 0.0)
