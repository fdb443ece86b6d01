"""How well a topic's phrases belong together."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array


def npmi_coherence(uses: csc_array, phrases: Sequence[int]) -> float:
    """The mean normalised pointwise mutual information of pairs of phrases (Bouma 2009), from -1 to 1.

    `uses` is documents by phrases, and two phrases co-occur when one document has both.
    """
    if len(phrases) < 2:
        return 0.0
    present = (uses[:, list(phrases)] > 0).astype(np.float64)
    joint = (present.T @ present).toarray() / uses.shape[0]
    first, second = np.triu_indices(len(phrases), 1)
    together, apart = joint[first, second], joint[first, first] * joint[second, second]
    scores = np.where(together == 0, -1.0, 1.0)
    between = (together > 0) & (together < 1)
    scores[between] = np.log(together[between] / apart[between]) / -np.log(together[between])
    return float(scores.mean())
