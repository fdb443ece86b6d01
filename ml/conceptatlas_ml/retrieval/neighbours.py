"""Nearest vectors: a shortlist by one bit a dimension, then exact cosines (Charikar 2002)."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores, best

SHORTLIST = 1500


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
        step = np.maximum(np.abs(vectors).max(axis=0).astype(np.float32), 1e-6) / 127
        return cls(
            np.rint(vectors / step).astype(np.int8),
            step,
            centre,
            np.ascontiguousarray(_signs(vectors, centre).T),
        )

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


def _signs(vectors: Scores, centre: Scores) -> NDArray[np.uint64]:
    packed = np.packbits(vectors > centre, axis=1)
    return np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
