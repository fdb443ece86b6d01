"""Text vectors for the price of a sample: a ridge regression from a document's terms to its vector."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RIDGE = 1.0
RARITY_POWER = 0.5
_STEPS = 12
_ROWS_AT_ONCE = 10_000


def with_estimates(words: WordIndex, encoded: Mask, known: NDArray[np.float16]) -> NDArray[np.float16]:
    """A unit vector for each document. `known` has a row for each that is `encoded`."""
    vectors = np.zeros((len(encoded), known.shape[1]), np.float16)
    vectors[encoded] = known
    if encoded.all() or not encoded.any():
        return vectors
    sample, targets = _unit_terms(words, np.flatnonzero(encoded)), known.astype(np.float32)
    terms, centre = (
        np.unique(sample.indices),
        targets.mean(axis=0),
    )  # Only the sample's terms can get a vector.
    by_term = _ridge(sample[:, terms], targets - centre)
    # A regression shrinks towards the centre, where every estimate would seem near every query.
    spread = np.linalg.norm(targets - centre, axis=1).mean()
    others = np.flatnonzero(~encoded)
    for rows in np.split(others, range(_ROWS_AT_ONCE, len(others), _ROWS_AT_ONCE)):
        offsets = _unit(_unit_terms(words, rows)[:, terms] @ by_term)
        vectors[rows] = _unit(centre + spread * offsets) * offsets.any(axis=1, keepdims=True)
    return vectors


def _unit_terms(words: WordIndex, rows: Rows) -> "csr_array":
    from scipy.sparse import csr_array

    owners, terms, frequencies = words.by_document.entries(rows)
    weights = frequencies * words.idf(terms) ** RARITY_POWER
    weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
    return csr_array((weights.astype(np.float32), (owners, terms)), (len(rows), len(words.by_term)))


def _ridge(terms: "csr_array", targets: Scores) -> Scores:
    """By conjugate gradients in the dual, for all dimensions at once. It needs no square matrix of the sample."""
    transposed = terms.T.tocsr()
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    error = (residual**2).sum(axis=0)
    for _ in range(_STEPS):
        image = terms @ (transposed @ direction) + RIDGE * direction
        step = error / (direction * image).sum(axis=0).clip(min=1e-20)
        solution += step * direction
        residual -= step * image
        error, before = (residual**2).sum(axis=0), error
        direction = residual + error / before.clip(min=1e-20) * direction
    return np.asarray(transposed @ solution)


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9))
