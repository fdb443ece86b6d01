"""The prerequisite model's chance for any pair of concepts, unless an edit or a chosen method says more."""

import numpy as np

from conceptatlas.analyse.corpus.concept_usage import is_english, statistics_of
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.dependencies.edges import Edges, Values, cells_at
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.model import needed, shipped_model


class PairScores:
    """Load it with `snapshot.load(PairScores)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        corpus, relations = Corpus(snapshot.artifacts["corpus"]), snapshot.layers("concept_relations")
        self.statistics = statistics_of(
            corpus, is_english(corpus), Phrasing.from_arrays(relations.base.arrays("phrasing"))
        )
        self._stored, self._forbidden = (
            Edges(
                *(each.to_numpy() for each in relations.table(name, ["source", "target", "weight"]))
            ).matrix(snapshot.corpus.summary["concepts"])
            for name in ("depends_on", "forbidden")
        )

    def of(self, pairs: Edges) -> Values:
        """The model's own edges lie within these bounds anyway. A required pair gets 1, and its reverse 0."""
        # Of a concept that came after the last refresh, the model knows nothing.
        known, chance = (
            np.maximum(pairs.source, pairs.target) < self.statistics.usage.concepts,
            np.zeros(len(pairs)),
        )
        if known.any():
            chance[known] = needed(shipped_model().chances(self.statistics.described(pairs.take(known))))
        along = cells_at(self._stored, pairs.source, pairs.target)
        against = cells_at(self._stored, pairs.target, pairs.source)
        allowed = (cells_at(self._forbidden, pairs.source, pairs.target) == 0) & (
            pairs.source != pairs.target
        )
        return np.where(allowed, chance.clip(along, 1 - against), 0.0)
