"""Nearest vectors: a shortlist by one bit a dimension, then exact cosines (Charikar 2002)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores, best
from conceptatlas_ml.retrieval.segments import places_in_segment, with_rows

SHORTLIST = 1500
_ROWS_AT_ONCE = 10_000
_ARRAYS = ("levels", "step", "centre", "signs")


@dataclass(frozen=True)
class VectorIndex:
    # Bytes, which turn into floats several times as fast as half-precision numbers do. `step` is their unit.
    levels: NDArray[np.int8]
    step: NDArray[np.float32]
    centre: NDArray[np.float32]
    # One row for each 64 dimensions, one column for each document: on which side of the centre it lies.
    signs: NDArray[np.uint64]
    # A segment's levels, and each document's place among them or -1. `levels` stays in its file.
    newer: tuple[NDArray[np.int8], Rows] | None = None

    @classmethod
    def build(cls, vectors: NDArray[np.float16]) -> "VectorIndex":
        centre = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        greatest = np.max([np.abs(block).max(axis=0) for block in _blocks(vectors)], axis=0)
        empty = np.zeros(0, np.int8), np.zeros(0, np.uint64)
        return cls(empty[0], np.maximum(greatest, 1e-6) / 127, centre, empty[1]).segment(vectors)

    def segment(self, vectors: NDArray[np.float16]) -> "VectorIndex":
        """Of other vectors, in the same units."""
        levels, signs = np.empty(vectors.shape, np.int8), []
        for start, block in zip(count(0, _ROWS_AT_ONCE), _blocks(vectors)):
            levels[start : start + len(block)] = np.rint(block / self.step).clip(-127, 127)
            signs.append(_signs(block, self.centre))
        return replace(self, levels=levels, signs=np.ascontiguousarray(np.concatenate(signs).T))

    def with_segment(self, rows: Rows, segment: "VectorIndex") -> "VectorIndex":
        signs = np.ascontiguousarray(with_rows(self.signs.T, rows, segment.signs.T).T)
        return replace(self, signs=signs, newer=(segment.levels, places_in_segment(len(self.levels), rows)))

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "VectorIndex":
        return cls(array("levels"), array("step"), array("centre"), array("signs"))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in _ARRAYS}

    def shortlist(self, query: Scores, allowed: Mask) -> Rows:
        """The allowed rows that are likely to be nearest."""
        agreement = np.ones(len(allowed), np.int16)
        for row, word in zip(self.signs, _signs(query[None], self.centre)[0], strict=True):
            agreement += np.bitwise_count(row ^ ~word)
        return best(agreement * allowed, SHORTLIST)

    def cosines(self, query: Scores, rows: Rows) -> Scores:
        return self._levels(rows).astype(np.float32) @ (query * self.step)

    def vectors(self, rows: Rows) -> Scores:
        return np.asarray(self._levels(rows) * self.step, np.float32)

    def _levels(self, rows: Rows) -> NDArray[np.int8]:
        levels = self.levels.take(rows, axis=0, mode="clip")
        if self.newer:
            places = self.newer[1][rows]
            levels[places >= 0] = self.newer[0][places[places >= 0]]
        return levels


def _blocks(vectors: NDArray[np.float16]) -> Iterator[Scores]:
    starts = range(0, len(vectors), _ROWS_AT_ONCE)
    return (vectors[start : start + _ROWS_AT_ONCE].astype(np.float32) for start in starts)


def _signs(vectors: Scores, centre: Scores) -> NDArray[np.uint64]:
    packed = np.packbits(vectors > centre, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
