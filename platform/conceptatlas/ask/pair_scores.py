"""The prerequisite model's chance for any pair of concepts, unless an edit or a chosen method says more."""

import numpy as np

from conceptatlas.analyse.corpus.concept_usage import is_english, statistics_of
from conceptatlas.analyse.corpus.relation_tables import read_edges
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.dependencies.edges import Edges, Values, cells_at
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.model import needed, shipped_model


class PairScores:
    """Load it with `snapshot.load(PairScores)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        corpus, relations = snapshot.corpus, snapshot.artifacts["concept_relations"]
        self.statistics = statistics_of(
            corpus, is_english(corpus), Phrasing.from_arrays(relations.arrays("phrasing"))
        )
        self._stored = read_edges(relations, "depends_on").matrix(corpus.summary["concepts"])
        self._forbidden = read_edges(relations, "forbidden").matrix(corpus.summary["concepts"])

    def of(self, pairs: Edges) -> Values:
        """The model's own edges lie within these bounds anyway. A required pair gets 1, and its reverse 0."""
        chance = needed(shipped_model().chances(self.statistics.described(pairs)))
        along = cells_at(self._stored, pairs.source, pairs.target)
        against = cells_at(self._stored, pairs.target, pairs.source)
        allowed = (cells_at(self._forbidden, pairs.source, pairs.target) == 0) & (
            pairs.source != pairs.target
        )
        return np.where(allowed, chance.clip(along, 1 - against), 0.0)
