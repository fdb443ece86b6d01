"""A small convolutional tagger: each word's part of speech, and its place in a noun phrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from conceptatlas_ml.phrases.tags import Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask

WIDTH = 64
# How far to the left and right each layer looks.
REACHES = (1, 1, 2, 3)
FEATURES = 8
# Words are tagged in blocks that fit the processor's cache.
_BLOCK = 2048

Floats = NDArray[np.float32]
Codes = NDArray[np.uint8]

_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "x" * 26 + "X" * 26 + "9" * 10
)
_REPEATS = re.compile(r"(?<=(.))(?<=\1\1)\1+")


@lru_cache(maxsize=1 << 17)
def word_features(word: str) -> tuple[int, ...]:
    """Checksums of what the tagger sees of a word. The first two name the word itself."""
    lower = word.lower()
    shape = _REPEATS.sub("", word[:30].translate(_SHAPES))[:8]
    last_part = lower.rpartition("-")[2]
    features = (lower, last_part, shape, lower[:3], lower[-1:], lower[-2:], lower[-3:], lower[-5:])
    return tuple(crc32(f"{kind}{value}".encode(errors="replace")) for kind, value in enumerate(features))


def feature_rows(words: Sequence[str], known: Indices) -> Indices:
    """The embedding rows that add up to each word's vector. Features that are not `known` get the last row."""
    features = np.array([word_features(word) for word in words], np.int64).reshape(-1, FEATURES)
    rows = np.searchsorted(known, features)
    return np.where(np.append(known, -1)[rows] == features, rows, len(known))


@dataclass(frozen=True)
class Tagger:
    # Sorted checksums, one for each row of the embedding but its last, which is zero.
    features: Indices
    weights: dict[str, Floats]

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Tagger":
        arrays = load(stored)
        features = arrays.pop("features").astype(np.int64)
        weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        weights["embedding"] *= weights["embedding_scale"]
        return cls(features, weights)

    def tag(
        self, vocabulary: Sequence[str], words: Indices, sentences: Indices, in_title: Mask
    ) -> tuple[Codes, Codes]:
        """The Tag and the Place of each word. `words` index the vocabulary; `sentences` number their sentences."""
        vectors = np.zeros((len(vocabulary), WIDTH), np.float32)
        for rows in feature_rows(vocabulary, self.features).T:
            vectors += self.weights["embedding"][rows]
        tags, places = np.zeros(len(words), np.uint8), np.zeros(len(words), np.uint8)
        margin = sum(REACHES)
        for start in range(0, len(words), _BLOCK):
            block = slice(max(0, start - margin), start + _BLOCK + margin)
            states = vectors[words[block]]
            states[in_title[block]] += self.weights["title"]
            scores = self._scores(states, sentences[block])[start - block.start :][:_BLOCK]
            tags[start : start + _BLOCK] = scores[:, : len(Tag)].argmax(axis=1)
            places[start : start + _BLOCK] = scores[:, len(Tag) :].argmax(axis=1)
        return tags, places

    def _scores(self, states: Floats, sentences: Indices) -> Floats:
        for layer, reach in enumerate(REACHES):
            left, centre, right = self.weights[f"layer{layer}"]
            apart = np.flatnonzero(sentences[reach:] != sentences[:-reach])
            from_left, from_right = states[:-reach] @ left, states[reach:] @ right
            from_left[apart] = from_right[apart] = 0
            update = states @ centre
            update += self.weights[f"bias{layer}"]
            update[reach:] += from_left
            update[:-reach] += from_right
            states += np.maximum(update, 0, out=update)
        return states @ self.weights["output"] + self.weights["output_bias"]


@cache
def shipped_tagger() -> Tagger:
    return Tagger.from_bytes(
        (files("conceptatlas_ml.phrases") / "weights" / "tagger.safetensors").read_bytes()
    )
