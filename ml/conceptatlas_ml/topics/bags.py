"""What the topic model sees of a document, and which documents it sees."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

MOST_REPEATS = 2
MOST_PHRASES = 120
# The fit's time follows its tokens, and topics stop improving well before the whole Anthology.
SAMPLE_TOKENS = 600_000


def outermost(
    document: NDArray[np.int64], start: NDArray[np.int64], end: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The mentions that lie inside no other. "Word" inside "word alignment" would tie unrelated subjects together."""
    offset = document.astype(np.int64) << 32
    order = np.lexsort((-end, offset + start))
    ends = (offset + end)[order]
    return order[ends > np.maximum.accumulate(np.append(-1, ends))[:-1]]


def capped(counts: csr_array) -> csr_array:
    """Documents by phrases, with each document cut to its commonest phrases and few repeats."""
    counts = counts.copy()
    for row in np.flatnonzero(np.diff(counts.indptr) > MOST_PHRASES):
        own = counts.data[counts.indptr[row] : counts.indptr[row + 1]]
        own[np.argsort(-own, kind="stable")[MOST_PHRASES:]] = 0
    counts.data = np.minimum(counts.data, MOST_REPEATS)
    counts.eliminate_zeros()
    return counts


def sample_rows(tokens: NDArray[np.int64], seed: int) -> NDArray[np.int64]:
    """Rows that hold about `SAMPLE_TOKENS` tokens, drawn so that short documents are likelier.

    Where old papers have only titles, an even draw would leave their subjects with too few tokens for a topic.
    """
    rows = np.flatnonzero(tokens)
    keys = np.random.default_rng(seed).random(len(rows)) * tokens[rows]
    drawn = rows[np.argsort(keys, kind="stable")]
    return np.sort(drawn[np.cumsum(tokens[drawn]) - tokens[drawn] < SAMPLE_TOKENS])
