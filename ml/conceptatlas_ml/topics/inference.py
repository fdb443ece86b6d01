"""A document's mixture of topics, from the topic-phrase counts alone."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

ROUNDS = 12
LEAST_SHARE = 0.1
# A word belongs to a topic from this share of it up. A paper fits its topics if this share of its words belong there.
LEAST_WORD_SHARE, LEAST_FIT = 0.002, 0.2


def infer_mixtures(documents: csr_array, counts: csr_array, alpha: NDArray[np.float64]) -> csr_array:
    """Documents by topics, from documents by features and topics by features.

    Expectation-maximisation with the topics held fixed. A feature can only go to a topic that it has gone to
    before, so the work follows the non-zero counts and not the number of topics.
    """
    shape = (documents.shape[0], counts.shape[0])
    likelihood = csr_array((counts / np.maximum(counts.sum(axis=1), 1)[:, None]).T)
    tokens = documents.tocoo()
    options = likelihood[tokens.col].tocoo()
    if not options.nnz:
        return csr_array(shape)
    token, weight = options.row, tokens.data[options.row]
    cells, cell = np.unique(tokens.row[token].astype(np.int64) * shape[1] + options.col, return_inverse=True)
    document, topic = np.divmod(cells, shape[1])
    prior = np.maximum(alpha, 1e-3)[topic]
    assigned: NDArray[Any] = np.ones(len(cells))
    for _ in range(ROUNDS):
        belief = options.data * (prior + assigned)[cell]
        assigned = np.bincount(cell, weight * belief / np.bincount(token, belief)[token])
    share = assigned / np.bincount(document, assigned)[document]
    largest = np.zeros(shape[0])
    np.maximum.at(largest, document, share)
    kept = share >= np.minimum(LEAST_SHARE, largest[document])
    return coo_array((share[kept], (document[kept], topic[kept])), shape=shape).tocsr()


def fits(
    mixtures: csr_array, words: csr_array, totals: NDArray[Any], word_counts: csr_array
) -> NDArray[np.bool_]:
    """Which documents their topics account for. `totals` sums a document's `words` and those that the model lacks.

    A mixture shares out only the phrases that the model knows, so one stray phrase would place any paper.
    """
    shares = csr_array(word_counts / np.maximum(word_counts.sum(axis=1), 1)[:, None])
    held = (mixtures @ (shares >= LEAST_WORD_SHARE)) > 0
    return np.asarray(words.multiply(held).sum(axis=1) >= LEAST_FIT * totals)


def words_of_phrases(phrases: pa.Array, words: pa.Array) -> csr_array:
    """Phrases by words. Phrases are concept ids."""
    split = pc.split_pattern(phrases, "-")
    columns = pc.index_in(split.flatten(), value_set=words)
    rows = pc.list_parent_indices(split).filter(columns.is_valid()).to_numpy()
    places = (rows, columns.drop_null().to_numpy())
    return coo_array((np.ones(len(rows)), places), shape=(len(phrases), len(words))).tocsr()
