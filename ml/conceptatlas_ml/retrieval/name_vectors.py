"""Vectors of the concepts' names, so that a map can answer a word that it does not hold.

Each word of a query takes the nearest concept of a map, as each token takes the nearest token in ColBERT
(Khattab and Zaharia 2020).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Postings, Rows, Scores, spans

# The nearest concept is a soft maximum: one whose cosine is less by this much has 1/e of its say.
SOFTNESS = 0.15


def as_levels(vectors: Scores) -> NDArray[np.int8]:
    """A byte for each dimension. Only a vector's direction is kept."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    levels: NDArray[np.int8] = np.rint(127 * vectors / largest).astype(np.int8)
    return levels


@dataclass(frozen=True)
class NameVectors:
    # One row for each concept, of zeros unless it is in a map.
    levels: NDArray[np.int8]

    def weighted(self, concepts: Rows, weights: Scores) -> Scores:
        """These concepts' vectors, to be asked for in `match`."""
        return np.asarray(_unit(self.levels[concepts].astype(np.float32)) * weights[:, None], np.float32)

    def match(self, maps: Postings, documents: Rows, asked: Scores) -> Scores:
        """For each document's map, how near it comes to each vector that is asked for, in a weighted mean.

        The length of a row of `asked` is its weight.
        """
        places, owners = spans(maps.starts, documents)
        concepts, numbers = np.unique(maps.members[places], return_inverse=True)
        nearness = np.exp(_unit(self.levels[concepts].astype(np.float32)) @ _unit(asked).T / SOFTNESS)
        summed = np.ones((len(documents), len(asked)), np.float32)
        np.add.at(summed, owners, nearness[numbers] * maps.weights[places, None])
        weights = np.linalg.norm(asked, axis=1)
        matches: Scores = SOFTNESS * np.log(summed) @ weights / (weights.sum() or 1)
        return matches


def _unit(vectors: Scores) -> Scores:
    unit: Scores = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return unit
