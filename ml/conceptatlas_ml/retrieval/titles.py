"""Finding a paper by its whole title, whatever its case and punctuation."""

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import TermCounts
from conceptatlas_ml.retrieval.postings import Rows
from conceptatlas_ml.retrieval.terms import term_keys, words_of


def title_keys(counts: TermCounts) -> NDArray[np.uint64]:
    """For each document, the sum of the keys of its title's words. The sums wrap around."""
    held = np.flatnonzero(counts.in_title)
    keys = np.zeros(len(counts.title_lengths), np.uint64)
    np.add.at(keys, counts.document[held], counts.keys[counts.term[held]] * counts.in_title[held])
    return keys


def titled(keys: NDArray[np.uint64], text: str) -> Rows:
    words = words_of(text, indexing=True)
    return np.flatnonzero(keys == term_keys(words).sum()) if words else np.zeros(0, np.int64)
