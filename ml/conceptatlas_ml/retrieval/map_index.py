"""The concept maps, laid out for search."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import WordIndex, inverse_frequency
from conceptatlas_ml.retrieval.postings import Mask, Postings, Rows, Scores, spans
from conceptatlas_ml.retrieval.terms import STOP_WORDS, words_of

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
        cls,
        parts: Iterable[tuple[Postings, Postings]],
        concepts: int,
        links: Sequence[Rows],
        ids: pa.Array,
        words: WordIndex,
    ) -> "MapIndex":
        """A part has some documents' maps and their counts of uses. `links` are documents, sources and targets."""
        pieces = [(maps, _strengths(maps, uses)) for maps, uses in parts]
        maps, strengths = (Postings.joined(own) for own in zip(*pieces, strict=True))
        del pieces
        starts = np.searchsorted(links[0], np.arange(len(maps) + 1))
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
        links = self._links.with_keys(rows, segment._links)
        return MapIndex(
            self.maps.with_keys(rows, segment.maps),
            self.users.with_members(rows, segment.users, len(self.maps)),
            Postings.joined([self.terms, segment.terms]),
            links.starts,
            links.members,
            cast(Rows, links.weights),
        )

    @property
    def _links(self) -> Postings:
        return Postings(self.link_starts, self.link_sources, cast(Scores, self.link_targets))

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


def _strengths(maps: Postings, uses: Postings) -> Postings:
    weights = np.concatenate([maps.weights, uses.weights / (uses.weights + 1)]) / 2
    keys, members = np.concatenate([maps.keys, uses.keys]), np.concatenate([maps.members, uses.members])
    return Postings.of_entries(len(maps), keys, members, weights).coarse()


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
