"""Weighted edges between numbered nodes, and the sparse arithmetic over pairs that every method needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Rows = NDArray[np.integer[Any]]
Values = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

SMALLEST_WEIGHT = 0.001
# Up to this many cells, a whole product is cheaper than one pair at a time.
_DENSE_CELLS = 4_000_000
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Edges:
    """For a dependency, `source` depends on `target`."""

    source: Rows
    target: Rows
    weight: Values

    def __len__(self) -> int:
        return len(self.source)

    @classmethod
    def of(cls, matrix: csr_array) -> "Edges":
        """The cells of a square matrix that lie off its diagonal."""
        cells = matrix.tocoo()
        return cls(cells.row, cells.col, cells.data).take(cells.row != cells.col)

    @classmethod
    def joined(cls, parts: Sequence["Edges"]) -> "Edges":
        parts = parts or [cls(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))]
        return cls(
            np.concatenate([part.source for part in parts]),
            np.concatenate([part.target for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )

    def summed(self) -> "Edges":
        """Each pair once, in order of source and target."""
        keys, pair = np.unique(self.keys(), return_inverse=True)
        source, target = (end.astype(np.int32) for end in (keys >> 32, keys & 0xFFFFFFFF))
        return Edges(source, target, np.bincount(pair, self.weight, len(keys)).astype(float))

    def take(self, chosen: Rows | Mask) -> "Edges":
        return Edges(self.source[chosen], self.target[chosen], self.weight[chosen])

    def weighing(self, weight: Values) -> "Edges":
        return Edges(self.source, self.target, weight)

    def reversed(self) -> "Edges":
        return Edges(self.target, self.source, self.weight)

    def renumbered(self, numbers: Rows) -> "Edges":
        return Edges(numbers[self.source], numbers[self.target], self.weight)

    def compacted(self) -> tuple[Rows, Rows, Rows]:
        """The nodes that have an edge, and the place among them of each source and each target."""
        nodes, places = np.unique(np.append(self.source, self.target), return_inverse=True)
        return nodes, places[: len(self)], places[len(self) :]

    def keys(self) -> Rows:
        return (self.source.astype(np.int64) << 32) | self.target

    def matrix(self, nodes: int) -> csr_array:
        return csr_array((self.weight, (self.source, self.target)), shape=(nodes, nodes))

    def strongest(self, per_source: int, in_all: int | None = None) -> "Edges":
        """Each source's best edges above 0. Ties go to the edge that comes first."""
        edges = self.take(self.weight > 0)
        edges = edges.take(np.flatnonzero(ranks_within(edges.source, edges.weight) < per_source))
        if in_all is not None and len(edges) > in_all:
            edges = edges.take(np.sort(np.argsort(-edges.weight, kind="stable")[:in_all]))
        return edges

    def stronger_ways(self, nodes: int, least: Values | float) -> "Edges":
        """Those that weigh at least `least`, and more than their opposites."""
        opposite = cells_at(self.matrix(nodes), self.target, self.source)
        return self.take((self.weight > opposite) & (self.weight >= least))

    def scaled(self) -> "Edges":
        """With weights of at most 1, in the same proportions."""
        return self.weighing(self.weight / max(1.0, float(self.weight.max(initial=0))))

    def rounded(self) -> "Edges":
        """Three decimals, so that a few more documents leave most edges as they were."""
        return self.weighing(np.clip(np.round(self.weight.astype(np.float64), 3), SMALLEST_WEIGHT, 1))


def ranks_within(groups: Rows, values: Values) -> Rows:
    """Each value's place in its group, from 0 for the largest. No value may be negative."""
    # The bits of a float that is not negative sort as the float does, so one integer key holds both.
    bits = values.astype(np.float32).view(np.int32)
    order = np.argsort((groups.astype(np.int64) << 32) - bits, kind="stable")
    sizes = np.bincount(groups)
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[groups[order]]
    return ranks


def runs(values: Rows) -> list[slice]:
    """The stretches of equal neighbours."""
    bounds = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]
    return [slice(start, stop) for start, stop in pairwise(bounds) if start < stop]


def largest_in_rows(matrix: csr_array, count: int) -> csr_array:
    cells = matrix.tocoo()
    kept = ranks_within(cells.row, cells.data) < count
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)


def with_values(matrix: csr_array, values: Values) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(matrix: csr_array) -> csr_array:
    return with_values(matrix, (matrix.data > 0).astype(np.float32))


def scale_rows(matrix: csr_array, factors: Values) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def distributions(matrix: csr_array) -> csr_array:
    """Each row divided by its sum."""
    return scale_rows(matrix, share(1.0, matrix.sum(axis=1)))


def unit_rows(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, share(1.0, np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))))


def share(part: Any, whole: Any) -> Values:
    """`part / whole`, and 0 where there is no whole."""
    return np.asarray(np.where(whole > 0, part / np.where(whole > 0, whole, 1), 0.0))


def cells_at(matrix: csr_array, rows: Rows, columns: Rows) -> Values:
    if len(rows) == 0:
        return np.zeros(0)
    matrix.sum_duplicates()
    return np.asarray(matrix[rows, columns])


def row_products(left: csr_array, right: csr_array, pairs: Edges) -> Values:
    """The dot product of `left[source]` and `right[target]`, for each pair."""
    if left.shape[0] * right.shape[0] <= _DENSE_CELLS:
        return np.asarray((left @ right.T).toarray()[pairs.source, pairs.target])
    products = np.zeros(len(pairs))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        products[part] = left[pairs.source[part]].multiply(right[pairs.target[part]]).sum(axis=1)
    return products
