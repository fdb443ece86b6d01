"""Where the two concepts of a pair meet: in which papers, or in which books."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values, cells_at

_LOOKUPS_AT_ONCE = 2_000_000


class Meetings:
    """The occurrences are given as two columns, sorted by place, with a concept at most once in a place.

    For each meeting, `pair` is the number of its pair, and `source` and `target` those of its occurrences.
    """

    def __init__(self, pairs: Edges, place: Rows, concept: Rows, concepts: int) -> None:
        sizes = np.bincount(concept, minlength=concepts)
        # Starting from the rarer end keeps the work near the size of the answer.
        swapped = sizes[pairs.source] > sizes[pairs.target]
        start = np.where(swapped, pairs.target, pairs.source)
        goal = np.where(swapped, pairs.source, pairs.target)
        order, fan = np.argsort(start, kind="stable"), np.bincount(start, minlength=concepts)
        layout = (
            order.astype(np.int32),
            goal[order].astype(np.int32),
            np.append(0, fan.cumsum()).astype(np.int32),
        )
        pairs_from = csr_array(layout, shape=(concepts, concepts))

        starts = np.arange(len(concept), dtype=np.int32)[fan[concept] > 0]
        bounds = np.flatnonzero(np.diff(np.cumsum(fan[concept[starts]]) // _LOOKUPS_AT_ONCE)) + 1
        numbers = np.arange(1, len(concept) + 1, dtype=np.int32)
        cells = (place.astype(np.int32), concept.astype(np.int32))
        numbered = csr_array((numbers, cells), shape=(int(place.max(initial=0)) + 1, concepts))
        found = []
        for part in np.split(starts, bounds):
            wanted = pairs_from[concept[part]]
            first = np.repeat(part, np.diff(wanted.indptr))
            second = cells_at(numbered, cells[0][first], wanted.indices)
            met = np.flatnonzero(second)
            found.append((wanted.data[met], first[met], second[met].astype(np.int32) - 1))

        self.pair, at_start, at_goal = (
            np.concatenate(column).astype(np.intp) for column in zip(*found, strict=True)
        )
        self.source = np.where(swapped[self.pair], at_goal, at_start)
        self.target = np.where(swapped[self.pair], at_start, at_goal)
        self._pairs = len(pairs)

    def total(self, values: Values | Mask | None = None) -> Values:
        """For each pair, the sum of a value over its meetings."""
        return np.bincount(self.pair, values, self._pairs).astype(np.float32)

    def best(self, merit: Values) -> Rows:
        """For each pair that has one above 0, the number of its first meeting with the most merit."""
        most = np.zeros(self._pairs)
        np.maximum.at(most, self.pair, merit)
        winners = np.flatnonzero((merit == most[self.pair]) & (merit > 0))
        return winners[np.unique(self.pair[winners], return_index=True)[1]]
