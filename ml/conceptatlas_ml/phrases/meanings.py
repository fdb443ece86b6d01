"""What the sentence encoder makes of single words, shipped as a table so that a build needs no download."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from conceptatlas_ml.phrases.keys import KeyIndex, Keys, keys_of
from conceptatlas_ml.phrases.tokens import Indices

MEANINGS = Path(__file__).parent / "weights" / "meanings.safetensors"
# Scores are stored as whole numbers of this unit, whose sums do not depend on the papers' order.
UNIT = 1 / 16
ENDING_LETTERS = 3


@dataclass(frozen=True)
class Meanings:
    """Tables with a row for each word or ending ("~ion"), and a last row of zeros for row -1.

    `vector` is the encoder's, `is_ordinary` marks its own vocabulary, `idea` scores whether the word names one, and
    `carrier` whether it adds nothing to a term. `head`, `modifier` and `before` score each kind of concept, by the
    word's place in or by a phrase.
    """

    tables: dict[str, NDArray[Any]]

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.tables["keys"])

    def rows(self, keys: Keys) -> Indices:
        return self._index.find(keys)

    def rows_or_endings(self, words: Sequence[str]) -> Indices:
        rows = self.rows(keys_of(words))
        return np.where(rows >= 0, rows, self.rows(keys_of([f"~{word[-ENDING_LETTERS:]}" for word in words])))

    def phrase_vectors(self, ids: Sequence[str], invent: bool = True) -> NDArray[np.float32]:
        """The direction of the sum of each id's words. With `invent`, one that the table lacks has its own."""
        holds, words = words_held(ids)
        keys = keys_of(words)
        vectors = self.tables["vector"][rows := self.rows(keys)].astype(np.float32)
        for word in np.flatnonzero((rows < 0) & invent):
            vectors[word] = np.random.default_rng(keys[word]).standard_normal(vectors.shape[1])
        return unit_rows(holds @ unit_rows(vectors))


def words_held(ids: Sequence[str]) -> tuple[csr_array, list[str]]:
    """Ids by their words, in each row in the id's order."""
    split = pc.split_pattern(pa.array(ids, pa.string()), "-")
    coded = split.flatten().dictionary_encode()
    parts = (np.ones(len(coded), np.float32), np.array(coded.indices), np.array(split.offsets))
    return csr_array(parts, (len(ids), len(coded.dictionary))), coded.dictionary.to_pylist()


def unit_rows(vectors: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9), np.float32)


@cache
def shipped_meanings() -> Meanings:
    return Meanings(load_file(MEANINGS))
