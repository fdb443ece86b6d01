"""The papers in which the two concepts of a pair meet, and what they show of each."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values, cells_at
from conceptatlas_ml.dependencies.usage import Usage

_LOOKUPS_AT_ONCE = 2_000_000


class Meetings:
    """`source` and `target` number the uses of a pair's two concepts, in each paper that has both."""

    def __init__(self, usage: Usage, pairs: Edges) -> None:
        by_paper, by_concept = usage.numbered
        swapped = usage.papers[pairs.source] > usage.papers[pairs.target]
        rarer = np.where(swapped, pairs.target, pairs.source)
        commoner = np.where(swapped, pairs.source, pairs.target)
        bounds = np.flatnonzero(np.diff(np.cumsum(usage.papers[rarer]) // _LOOKUPS_AT_ONCE)) + 1
        parts = [
            _look_up(chunk, by_concept[rarer[chunk]], commoner, by_paper)
            for chunk in np.split(np.arange(len(pairs)), bounds)
        ]
        self._pair, of_rarer, of_commoner = (np.concatenate(column) for column in zip(*parts, strict=True))
        self._pairs = len(pairs)
        self.source = np.where(swapped[self._pair], of_commoner, of_rarer)
        self.target = np.where(swapped[self._pair], of_rarer, of_commoner)

    def total(self, values: Values | Mask | None = None) -> Values:
        """For each pair, the sum of a value over its meetings."""
        return np.bincount(self._pair, values, self._pairs).astype(np.float32)


def _look_up(pairs: Rows, uses: csr_array, other: Rows, by_paper: csr_array) -> tuple[Rows, Rows, Rows]:
    pair = np.repeat(pairs, np.diff(uses.indptr))
    found = cells_at(by_paper, uses.indices, other[pair])
    met = np.flatnonzero(found)
    return pair[met], uses.data[met] - 1, found[met].astype(np.int32) - 1
