"""The prerequisite model's chance for any pair of concepts, unless an edit or a chosen method says more."""

import numpy as np

from conceptatlas.analyse.corpus.concept_cues import read_phrasing
from conceptatlas.analyse.corpus.concept_usage import library_of
from conceptatlas.analyse.corpus.relation_tables import edges_of, is_english
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.dependencies.edges import Edges, Values, cells_at
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.features import described
from conceptatlas_ml.dependencies.learned.model import needed, shipped_model


class PairScores:
    """Load it with `snapshot.load(PairScores)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        corpus, relations = snapshot.corpus, snapshot.layers("concept_relations")
        # Papers that came after the last refresh count, though their wording is not yet read.
        phrasing = Phrasing(read_phrasing(snapshot.artifacts["concept_terms"]))
        self.library = library_of(corpus, is_english(corpus), phrasing)
        self._stored, self._forbidden = (
            edges_of(relations.table(name, ["source", "target", "weight"])).matrix(corpus.summary["concepts"])
            for name in ("depends_on", "forbidden")
        )

    def of(self, pairs: Edges) -> Values:
        """The model's own edges lie within these bounds anyway. A required pair gets 1, and its reverse 0."""
        chance = needed(shipped_model().chances(described(self.library, pairs)))
        along = cells_at(self._stored, pairs.source, pairs.target)
        against = cells_at(self._stored, pairs.target, pairs.source)
        allowed = (cells_at(self._forbidden, pairs.source, pairs.target) == 0) & (
            pairs.source != pairs.target
        )
        return np.where(allowed, chance.clip(along, 1 - against), 0.0)
