"""How well a topic's phrases belong together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array


def pairwise_npmi(uses: csc_array, phrases: Sequence[int]) -> NDArray[np.float64]:
    """Normalised pointwise mutual information: -1 for phrases that never meet, 1 for those that always do.

    `uses` is documents by phrases, and two phrases meet when one document has both.
    """
    present = (uses[:, list(phrases)] > 0).astype(np.float64)
    together = (present.T @ present).toarray() / max(uses.shape[0], 1)
    apart = np.outer(together.diagonal(), together.diagonal())
    scores = np.where(together == 0, -1.0, 1.0)
    between = (together > 0) & (together < 1)
    scores[between] = np.log(together[between] / apart[between]) / -np.log(together[between])
    return scores


def coherence(npmi: NDArray[np.float64], top: int = 10) -> float:
    """The mean over the pairs of the top phrases."""
    pairs = npmi[np.triu_indices(min(top, len(npmi)), 1)]
    return float(pairs.mean()) if len(pairs) else 0.0


def most_telling_first(counts: NDArray[np.float64], npmi: NDArray[np.float64]) -> NDArray[np.int64]:
    """The order of a topic's phrases: by their counts in it, and by how well each goes with the others.

    By counts alone, a phrase of the whole field ("natural language processing") leads many topics.
    """
    weights = np.sqrt(counts)
    company = np.maximum(npmi, 0) * (1 - np.eye(len(counts)))
    mean_company = company @ weights / np.maximum(weights.sum() - weights, 1e-9)
    return np.argsort(-weights * mean_company, kind="stable")
