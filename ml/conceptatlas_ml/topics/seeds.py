"""A starting point for the sampler: one cluster of phrases for each topic.

From a random start, Gibbs sampling on short texts leaves unrelated small subjects sharing a topic and splits
large ones many times. Phrases that keep the same company make a start that it only has to refine.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

PHRASES_PER_TOPIC = 15
MOST_PHRASES = 5_000
LEAST_SHARED_DOCUMENTS = 3
# Cosines: below the first, a seed does not count as covering a phrase; below the second, it does not claim it.
COVERS, CLAIMS = 0.15, 0.2


def seed_topics(documents: csr_array, topics: int) -> dict[int, int]:
    """The topic that each of the commonest phrases starts in. A phrase with no clear company has none."""
    present = csr_array(documents > 0).astype(np.float32)
    frequency = present.sum(axis=0)
    common = np.argsort(-frequency, kind="stable")[: min(MOST_PHRASES, PHRASES_PER_TOPIC * topics)]
    similarity = _similarity_of_company(present[:, common])
    centres = _covering(similarity, np.sqrt(frequency[common]), topics)
    if not centres:
        return {}
    nearest, closeness = similarity[centres].argmax(axis=0), similarity[centres].max(axis=0)
    return {int(common[place]): int(nearest[place]) for place in np.flatnonzero(closeness > CLAIMS)}


def _similarity_of_company(present: csr_array) -> NDArray[np.float32]:
    """The cosine between rows of smoothed positive pointwise mutual information."""
    together = (present.T @ present).toarray()
    np.fill_diagonal(together, 0)
    totals = together.sum(axis=1)
    by_chance = np.outer(totals, totals) / max(totals.sum(), 1)
    company = np.maximum(np.log(np.maximum(together, 1) / (by_chance + 0.5)) - 0.5, 0)
    company[together < LEAST_SHARED_DOCUMENTS] = 0
    np.fill_diagonal(company, company.max(axis=1))
    company /= np.linalg.norm(company, axis=1, keepdims=True) + 1e-9
    return np.asarray(company @ company.T, dtype=np.float32)


def _covering(similarity: NDArray[np.float32], weights: NDArray[np.float32], count: int) -> list[int]:
    """Greedy facility location: each next centre is the one that brings the most phrases nearer to a centre."""
    near = csr_array(np.where(similarity > COVERS, similarity, 0))
    covered = np.full(len(weights), COVERS, dtype=np.float32)
    centres: list[int] = []
    for _ in range(count):
        nearer = np.maximum(near.data - covered[near.indices], 0)
        gains = csr_array((nearer, near.indices, near.indptr), shape=near.shape) @ weights
        if gains.max() <= 0:
            break
        centres.append(int(gains.argmax()))
        covered = np.maximum(covered, similarity[centres[-1]])
    return centres
