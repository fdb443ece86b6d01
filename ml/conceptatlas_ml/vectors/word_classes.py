"""More dimensions for word vectors: what each word says about a document's class."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack
from scipy.sparse.linalg import lsqr

from conceptatlas_ml.vectors.word_vectors import WordVectors

_MOST_DIMENSIONS = 32
_RIDGE = 3.0
# Against the words themselves, whose TF-IDF has length 1.
_LENGTH_OF_MEANING = 0.5
# Against the other dimensions.
_EMPHASIS = 2.0


def with_class_evidence(vectors: WordVectors, counts: csr_array, classes: NDArray[np.int64]) -> WordVectors:
    """`counts` holds labelled documents by the vectors' words.

    The evidence is a word's weight in a ridge regression of the class. That also reads the vectors, so a word that
    no labelled document uses gets the evidence of words like it.
    """
    documents = np.bincount(counts.indices, minlength=len(vectors.words))
    if not documents.any():
        return vectors
    idf = np.log((len(classes) + 2) / (documents + 1))
    weighted = counts.log1p() @ diags_array(idf)
    weighted = diags_array(1 / np.sqrt(weighted.power(2).sum(axis=1) + 1e-9)) @ weighted
    meaning = weighted @ (vectors.matrix / idf[:, None])
    meaning -= meaning.mean(axis=0)
    scale = _LENGTH_OF_MEANING / (np.sqrt(np.square(meaning).sum(axis=1).mean()) + 1e-9)
    features = hstack([weighted, csr_array(meaning * scale)], format="csr")
    targets = _codes(int(classes.max()) + 1)[classes]
    weights = np.column_stack(
        [lsqr(features, target - target.mean(), np.sqrt(_RIDGE), atol=1e-4)[0] for target in targets.T]
    )
    evidence = weights[: len(idf)] * idf[:, None] + scale * vectors.matrix @ weights[len(idf) :]
    evidence = _EMPHASIS * WordVectors.scaled(vectors.words, evidence, documents).matrix
    return WordVectors(vectors.words, np.hstack([vectors.matrix, evidence], dtype=np.float32))


def _codes(classes: int) -> NDArray[np.float64]:
    """A dimension for each class; or, for many classes, a random direction each."""
    if classes <= _MOST_DIMENSIONS:
        return np.eye(classes)
    return np.random.default_rng(0).standard_normal((classes, _MOST_DIMENSIONS))
