"""Word vectors learned from a corpus: latent semantic analysis, by gensim's stochastic SVD."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array, csc_matrix, csr_array, diags_array, vstack

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS, WordVectors

DIMENSIONS = 64
_MOST_WORDS = 30_000


def learn_word_vectors(
    shards: Iterable[pa.ChunkedArray], seed: int = 0, dimensions: int = DIMENSIONS
) -> WordVectors:
    """Each shard holds a list of words for each of its documents."""
    from gensim.models.lsimodel import stochastic_svd

    words, counts = _count_words(shards)
    documents = np.bincount(counts.indices, minlength=len(words))
    least = 2 if counts.shape[0] > 100 else 1
    common = sorted(np.flatnonzero(documents >= least), key=lambda word: (-documents[word], words[word]))[
        :_MOST_WORDS
    ]
    if not common:
        return NO_VECTORS
    idf = np.log((counts.shape[0] + 1) / documents[common])
    weighted = counts[:, common].log1p() @ diags_array(idf)
    weighted = diags_array(1 / np.sqrt(weighted.power(2).sum(axis=1) + 1e-9)) @ weighted
    rank = min(dimensions, *weighted.shape)
    directions, strengths = stochastic_svd(
        csc_matrix(weighted.T, dtype=np.float32),
        rank,
        len(common),
        extra_dims=32,
        power_iters=2,
        dtype=np.float32,
        random_seed=seed,
    )
    vectors = directions * np.sqrt(strengths) * idf[:, None]
    # Halfway to unit length: a word that tells much about a document's subject stays the longer.
    vectors /= np.sqrt(np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return WordVectors.scaled([words[word] for word in common], vectors, documents[common])


def count_known_words(shards: Iterable[pa.ChunkedArray], vectors: WordVectors) -> csr_array:
    """Documents by the vectors' words."""
    words, counts = _count_words(shards)
    rows = vectors.rows_of(words)
    known = np.flatnonzero(rows >= 0)
    shape = (len(words), len(vectors.words))
    return csr_array(counts @ csr_array((np.ones(len(known)), (known, rows[known])), shape=shape))


def _count_words(shards: Iterable[pa.ChunkedArray]) -> tuple[list[str], csr_array]:
    """Documents by words, with the words spelt as in concept ids."""
    numbers: dict[str, int] = {}
    parts_of: dict[str, list[int]] = {}
    blocks = []
    for shard in shards:
        lists = shard.combine_chunks()
        coded = lists.flatten().dictionary_encode()
        tokens = coded.dictionary.to_pylist()
        for token in tokens:
            if token not in parts_of:
                parts = [part for part in concept_id(token).split("-") if part and not part.isdigit()]
                parts_of[token] = [numbers.setdefault(part, len(numbers)) for part in parts]
        columns = [part for token in tokens for part in parts_of[token]]
        ends = np.cumsum([0, *(len(parts_of[token]) for token in tokens)])
        token_words = csr_array(
            (np.ones(len(columns), np.float32), columns, ends), shape=(len(tokens), len(numbers))
        )
        places = (pc.list_parent_indices(lists).to_numpy(), coded.indices.to_numpy())
        blocks.append(
            coo_array((np.ones(len(coded), np.float32), places), shape=(len(lists), len(tokens))).tocsr()
            @ token_words
        )
    for block in blocks:
        block.resize(block.shape[0], len(numbers))
    return list(numbers), csr_array(vstack(blocks))
