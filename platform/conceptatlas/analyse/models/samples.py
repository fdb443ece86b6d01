"""Each model learns from a sample of the English documents, so that its memory and time are bounded.

Whether a document is in it depends on its id, the seed and the corpus's size alone.
"""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.store.artifact import Artifact


def lots_of(documents: Artifact, seed: int) -> NDArray[np.float64]:
    """For each document, a number from 0 up to 1."""
    ids = documents.table("documents", ["id"])["id"].to_pylist()
    digests = b"".join(blake2b(f"{seed} {each}".encode(), digest_size=8).digest() for each in ids)
    return np.asarray((np.frombuffer(digests, ">u8") >> 11) / 2**53)


def is_english(parses: Artifact) -> NDArray[np.bool_]:
    return np.asarray(pc.equal(parses.table("parses", ["language"])["language"], "en"))


def word_counts(parses: Artifact) -> NDArray[np.int32]:
    return np.asarray(pc.list_value_length(parses.table("parses", ["places"])["places"]))


def share_with(most_words: int, shards: Sequence[Artifact]) -> float:
    """The share of the English documents that has about so many words, from their parses."""
    words = sum(int(word_counts(parses)[is_english(parses)].sum()) for parses in shards)
    return most_words / max(words, most_words)


def sampled_rows(parses: Artifact, documents: Artifact, share: float, seed: int) -> NDArray[np.int64]:
    return np.flatnonzero(is_english(parses) & (share == 1 or lots_of(documents, seed) < share))
