"""The papers that a whole query names: by id, by title, or by the idea that they introduced."""

import numpy as np

from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.query import Weighted
from conceptatlas_ml.retrieval.titles import titled


class NamedPapers:
    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus, self._names = snapshot.corpus, snapshot.names
        self._title_keys = snapshot.artifacts["search_index"].array("title_keys")
        self._introduces = snapshot.artifacts["papers"].table("introduces", ["document", "concept", "weight"])

    def __call__(self, query: str) -> Weighted:
        named = self._introducers(query) | dict.fromkeys(titled(self._title_keys, query).tolist(), 1.0)
        # A bare number is more often a year or a size than an id.
        if not query.isdigit() and (row := self._corpus.row_of("documents", query)) is not None:
            named[row] = 1.0
        return Weighted(np.array(list(named), np.int64), np.array(list(named.values()), np.float32))

    def _introducers(self, query: str) -> dict[int, float]:
        concept = self._names.find_concept(query)
        if concept is None:
            return {}
        own = self._introduces.filter(self._introduces["concept"].to_numpy() == concept).to_pydict()
        return dict(zip(own["document"], own["weight"], strict=True))
