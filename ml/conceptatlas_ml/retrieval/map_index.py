"""The concept maps, laid out for search."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import WordIndex, inverse_frequency
from conceptatlas_ml.retrieval.postings import Entries, Lists, Mask, Postings, Rows, Scores, spans, starts_of
from conceptatlas_ml.retrieval.segments import WithKeys, WithMembers, with_rows
from conceptatlas_ml.retrieval.terms import STOP_WORDS, words_of

_POSTINGS = ("maps", "users", "terms")
_ARRAYS = ("link_starts", "link_sources", "link_targets")


@dataclass(frozen=True)
class MapIndex:
    # For each document, its map's concepts.
    maps: Lists
    # For each concept, the documents that use it, with more weight where it is in the map.
    users: Lists
    # For each concept, the terms of its name, with their shares of the name's rarity.
    terms: Lists
    # The links of document d are those from `link_starts[d]` up to `link_starts[d + 1]`.
    link_starts: Rows
    link_sources: Rows
    link_targets: Rows

    @classmethod
    def build(
        cls,
        parts: Iterable[tuple[int, Entries, Entries]],
        concepts: int,
        links: Sequence[Rows],
        ids: pa.Array,
        words: WordIndex,
    ) -> "MapIndex":
        """A part is so many documents, their maps and their uses. `links` are documents, sources and targets."""
        pieces = [
            (Postings.of_entries(size, *maps), _strengths(size, maps, uses)) for size, maps, uses in parts
        ]
        maps, strengths = (Postings.joined(own) for own in zip(*pieces, strict=True))
        del pieces
        starts = starts_of(np.bincount(links[0], minlength=len(maps)))
        return cls(
            maps, strengths.transposed(concepts), _terms_of_names(ids, words), starts, links[1], links[2]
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

    def with_segment(self, rows: Rows, segment: "MapIndex") -> "MapIndex":
        """The segment's documents take these rows, and its names are those of the concepts that come next."""
        held = len(self.maps)
        order = with_rows(np.arange(held), rows, held + np.arange(len(rows)))
        starts = np.append(self.link_starts[:-1], self.link_starts[-1] + segment.link_starts)
        links, _ = spans(starts, order)
        return MapIndex(
            WithKeys(self.maps, rows, segment.maps),
            WithMembers(self.users, rows, segment.users, held),
            WithKeys(self.terms, len(self.terms) + np.arange(len(segment.terms)), segment.terms),
            starts_of(np.diff(starts)[order]),
            np.append(self.link_sources, segment.link_sources)[links],
            np.append(self.link_targets, segment.link_targets)[links],
        )

    def idf(self, concepts: Rows) -> Scores:
        return inverse_frequency(self.users.sizes(concepts), len(self.maps))

    def scores(self, concepts: Rows, weights: Scores) -> Scores:
        return self.users.total(concepts, weights * self.idf(concepts), len(self.maps))

    def terms_of(self, concepts: Rows, weights: Scores) -> tuple[Rows, Scores]:
        """The terms of the concepts' names, each with the summed weight of the concepts that have it."""
        owners, own, _ = self.terms.entries(concepts)
        terms, numbers = np.unique(own, return_inverse=True)
        return terms, np.bincount(numbers, weights[owners]).astype(np.float32)

    def holds(self, concepts: Rows, terms: Rows) -> Mask:
        """Concepts by terms: whether the name has the term. The terms must be in rising order."""
        owners, own, _ = self.terms.entries(concepts)
        shared = (terms[:, None] == own).any(axis=0)
        held = np.zeros((len(concepts), len(terms)), bool)
        held[owners[shared], np.searchsorted(terms, own[shared])] = True
        return held

    def named_share(self, concepts: Rows, terms: Rows) -> Scores:
        """How much of each concept's name these terms make up."""
        owners, own, shares = self.terms.entries(concepts)
        named = shares * (terms[:, None] == own).any(axis=0)
        return np.bincount(owners, named, len(concepts)).astype(np.float32)


def _strengths(documents: int, maps: Entries, uses: Entries) -> Postings:
    weights = np.concatenate([maps.weights, uses.weights / (uses.weights + 1)]) / 2
    keys, members = np.concatenate([maps.owners, uses.owners]), np.concatenate([maps.members, uses.members])
    return Postings.of_entries(documents, keys, members, weights)


def _terms_of_names(ids: pa.Array, words: WordIndex) -> Postings:
    """An id is its name's words joined by hyphens, so only the distinct words need stemming."""
    split = pc.split_pattern(ids, "-")
    pieces = split.flatten().dictionary_encode()
    spelt = [
        [each for each in words_of(piece) if each not in STOP_WORDS]
        for piece in pieces.dictionary.to_pylist()
    ]
    places, piece = spans(np.cumsum([0, *map(len, spelt)]), np.asarray(pieces.indices))
    terms = words.find([word for own in spelt for word in own])[places]
    name, terms = np.asarray(pc.list_parent_indices(split))[piece][terms >= 0], terms[terms >= 0]
    rarities = words.idf(terms)
    return Postings.of_entries(len(ids), name, terms, rarities / np.bincount(name, rarities)[name])
