"""The concept maps, laid out for search."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import WordIndex, inverse_frequency
from conceptatlas_ml.retrieval.postings import Mask, Postings, Rows, Scores, spans
from conceptatlas_ml.retrieval.terms import STOP_WORDS, words_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_POSTINGS = ("maps", "users", "terms")
_ARRAYS = ("link_starts", "link_sources", "link_targets")


@dataclass(frozen=True)
class MapIndex:
    # For each document, its map's concepts.
    maps: Postings
    # For each concept, the documents that use it, with more weight where it is in the map.
    users: Postings
    # For each concept, the terms of its name, with their shares of the name's rarity.
    terms: Postings
    # The links of document d are those from `link_starts[d]` up to `link_starts[d + 1]`.
    link_starts: Rows
    link_sources: Rows
    link_targets: Rows

    @classmethod
    def build(
        cls, maps: "csr_array", uses: "csr_array", links: pa.Table, ids: pa.Array, words: WordIndex
    ) -> "MapIndex":
        """`maps` holds weights and `uses` counts, as documents by concepts. `links` is sorted by document."""
        saturated = uses.copy()
        saturated.data /= saturated.data + 1
        starts = np.searchsorted(links["document"].to_numpy(), np.arange(maps.shape[0] + 1))
        return cls(
            Postings.of_rows(maps),
            Postings.of_rows((saturated + maps).T / 2),
            Postings.of_rows(_terms_of_names(ids, words)),
            starts,
            links["source"].to_numpy(),
            links["target"].to_numpy(),
        )

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "MapIndex":
        maps, users, terms = (Postings.load(array, f"concept_{name}") for name in _POSTINGS)
        return cls(maps, users, terms, *map(array, _ARRAYS))

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        for name in _POSTINGS:
            arrays |= getattr(self, name).arrays(f"concept_{name}")
        return arrays

    def idf(self, concepts: Rows) -> Scores:
        return inverse_frequency(self.users.sizes(concepts), len(self.maps))

    def scores(self, concepts: Rows, weights: Scores) -> Scores:
        return self.users.total(concepts, weights * self.idf(concepts), len(self.maps))

    def terms_of(self, concepts: Rows, weights: Scores) -> tuple[Rows, Scores]:
        """The terms of the concepts' names, each with the summed weight of the concepts that have it."""
        places, owners = spans(self.terms.starts, concepts)
        terms, numbers = np.unique(self.terms.members[places], return_inverse=True)
        return terms, np.bincount(numbers, weights[owners]).astype(np.float32)

    def holds(self, concepts: Rows, terms: Rows) -> Mask:
        """Concepts by terms: whether the name has the term. The terms must be in rising order."""
        places, owners = spans(self.terms.starts, concepts)
        own = self.terms.members[places]
        shared = (own[:, None] == terms).any(axis=1)
        held = np.zeros((len(concepts), len(terms)), bool)
        held[owners[shared], np.searchsorted(terms, own[shared])] = True
        return held

    def named_share(self, concepts: Rows, terms: Rows) -> Scores:
        """How much of each concept's name these terms make up."""
        places, owners = spans(self.terms.starts, concepts)
        named = self.terms.weights[places] * (self.terms.members[places, None] == terms).any(axis=1)
        return np.bincount(owners, named, len(concepts)).astype(np.float32)


def _terms_of_names(ids: pa.Array, words: WordIndex) -> "csr_array":
    """An id is its name's words joined by hyphens, so only the distinct words need stemming."""
    from scipy.sparse import csr_array, diags_array

    split = pc.split_pattern(ids, "-")
    pieces = split.flatten().dictionary_encode()
    spelt = [
        (number, word)
        for number, piece in enumerate(pieces.dictionary.to_pylist())
        for word in words_of(piece)
        if word not in STOP_WORDS
    ]
    terms = words.find([word for _, word in spelt])
    known = terms >= 0
    places = (np.array([number for number, _ in spelt], np.int64)[known], terms[known])
    rarities = csr_array((words.idf(terms[known]), places), shape=(len(pieces.dictionary), len(words.keys)))
    held = (np.ones(len(pieces)), pieces.indices.to_numpy(), split.offsets.to_numpy())
    names = csr_array(held, shape=(len(ids), len(pieces.dictionary))) @ rarities
    return diags_array(1 / np.maximum(names.sum(axis=1), 1e-9)) @ names
