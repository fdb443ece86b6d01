"""Nearest vectors: a shortlist by one bit a dimension, then exact cosines (Charikar 2002)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores, best, with_rows

SHORTLIST = 1500
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class VectorIndex:
    # Bytes, which turn into floats several times as fast as half-precision numbers do. `step` is their unit.
    levels: NDArray[np.int8]
    step: NDArray[np.float32]
    centre: NDArray[np.float32]
    # One row for each 64 dimensions, one column for each document: on which side of the centre it lies.
    signs: NDArray[np.uint64]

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
        return replace(self, levels=with_rows(self.levels, rows, segment.levels), signs=signs)

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "VectorIndex":
        return cls(*(array(field.name) for field in fields(cls)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def shortlist(self, query: Scores, allowed: Mask) -> Rows:
        """The allowed rows that are likely to be nearest."""
        agreement = np.ones(len(self.levels), np.int16)
        for row, word in zip(self.signs, _signs(query[None], self.centre)[0], strict=True):
            agreement += np.bitwise_count(row ^ ~word)
        return best(agreement * allowed, SHORTLIST)

    def cosines(self, query: Scores, rows: Rows) -> Scores:
        return self.levels[rows].astype(np.float32) @ (query * self.step)

    def vector(self, row: int) -> Scores:
        return np.asarray(self.levels[row] * self.step, np.float32)


def _blocks(vectors: NDArray[np.float16]) -> Iterator[Scores]:
    starts = range(0, len(vectors), _ROWS_AT_ONCE)
    return (vectors[start : start + _ROWS_AT_ONCE].astype(np.float32) for start in starts)


def _signs(vectors: Scores, centre: Scores) -> NDArray[np.uint64]:
    packed = np.packbits(vectors > centre, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
