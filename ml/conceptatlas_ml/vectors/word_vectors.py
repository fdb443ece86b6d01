"""Vectors for single words, keyed as the words of concept ids are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

USUAL_ENTRY = 0.5


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: Sequence[str]
    matrix: NDArray[np.float32]

    @classmethod
    def scaled(
        cls, words: Sequence[str], matrix: NDArray[Any], uses: NDArray[Any] | None = None
    ) -> "WordVectors":
        """With entries of the size that the networks learn best from, whatever made the vectors."""
        usual = np.sqrt(np.average(np.square(matrix, dtype=np.float32).mean(axis=1), weights=uses))
        return cls(words, (matrix * (USUAL_ENTRY / (usual or 1))).astype(np.float32))

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def rows_of(self, words: Sequence[str]) -> NDArray[np.int64]:
        """-1 for a word that is not known."""
        return np.array([self._rows.get(word, -1) for word in words], np.int64)

    def of(self, words: Sequence[str]) -> NDArray[np.float32]:
        """A row for each word, all 0 for one that is not known."""
        rows = self.rows_of(words)
        vectors = np.zeros((len(words), self.dimensions), np.float32)
        vectors[rows >= 0] = self.matrix[rows[rows >= 0]]
        return vectors

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


NO_VECTORS = WordVectors((), np.zeros((0, 0), np.float32))
