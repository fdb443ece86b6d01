"""Hits that are alike tend to be relevant together, so each leans towards its neighbours' scores."""

import numpy as np

from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import Rows, Scores

NEIGHBOURS = 5
# Beside the cosine of two papers' words.
VECTOR_LIKENESS = 0.5
# A paper that is like no other keeps its own score.
OWN_SAY = 0.02


def neighbours_scores(words: WordIndex, vectors: VectorIndex | None, hits: Rows, scores: Scores) -> Scores:
    """For each hit, a mean of the scores of the hits most like it. `scores` is row for row with `hits`."""
    owners, own, frequencies = words.by_document.entries(hits)
    terms, columns = np.unique(own, return_inverse=True)
    held = np.zeros((len(hits), len(terms)), np.float32)
    held[owners, columns] = frequencies * words.idf(terms)[columns]
    likeness = _cosines(held)
    if vectors:
        likeness += VECTOR_LIKENESS * _cosines(vectors.vectors(hits) - vectors.centre)
    np.fill_diagonal(likeness, 0)
    beyond = np.sort(likeness)[:, -NEIGHBOURS - 1, None].clip(min=0) if len(hits) > NEIGHBOURS else 0
    says = (likeness - beyond).clip(min=0)
    return np.asarray((says @ scores + OWN_SAY * scores) / (says.sum(axis=1) + OWN_SAY))


def _cosines(rows: Scores) -> Scores:
    products = rows @ rows.T
    lengths = np.sqrt(products.diagonal()).clip(min=1e-9)
    return np.asarray(products / lengths / lengths[:, None])
