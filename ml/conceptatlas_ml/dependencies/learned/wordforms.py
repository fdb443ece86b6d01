"""How the names of two concepts are built from each other. What their words mean plays no part."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.phrases.inflection import root

# Longer names count by their last words.
MOST_WORDS = 6


class Wordforms:
    """Each name as a row of word numbers, from its last word backwards, and 0 after its first."""

    def __init__(self, ids: list[str]) -> None:
        names = pc.split_pattern(pa.array(ids, pa.string()), "-")
        ends = names.offsets.to_numpy()[1:]
        self.lengths = np.minimum(pc.list_value_length(names).to_numpy(), MOST_WORDS)
        held = np.arange(MOST_WORDS) < self.lengths[:, None]
        places = np.where(held, ends[:, None] - 1 - np.arange(MOST_WORDS), 0)
        words = names.flatten().dictionary_encode()
        # Word number n is `vocabulary[n - 1]`.
        self.vocabulary: list[str] = words.dictionary.to_pylist()
        self.words = held * (1 + words.indices.to_numpy()[places])
        self.first_words = self.words[np.arange(len(ids)), self.lengths - 1]
        stems = pa.array([root(word) for word in self.vocabulary], pa.string())
        self.stems = np.append(0, 1 + stems.dictionary_encode().indices.to_numpy())[self.words]
        self._ids = ids

    def shortened(self, start: bool) -> Rows:
        """For each name, the row of the one without its first word or its last, or its own if there is none."""
        ids = pa.array(self._ids, pa.string())
        shorter = pc.replace_substring_regex(ids, "^[^-]*-" if start else "-[^-]*$", "", max_replacements=1)
        own = pa.array(np.arange(len(ids), dtype=np.int32))
        return np.asarray(pc.coalesce(pc.index_in(shorter, value_set=ids), own).to_numpy())

    def shared_stems(self, first: Rows, second: Rows) -> tuple[Values, Values]:
        """The share of the first name's stems that the second has, and the reverse."""
        ours, theirs = self.stems[first].T, self.stems[second].T
        shared = np.zeros(len(first), dtype=np.float32)
        for stem in ours:
            shared += (theirs == stem).any(axis=0) & (stem > 0)
        return shared / self.lengths[first], np.minimum(shared / self.lengths[second], 1)

    def place_within(self, outer: Rows, inner: Rows) -> Rows:
        """How many words of the longer name follow the shorter one inside it, or -1 if it is not there."""
        place = np.full(len(outer), -1)
        pairs = np.flatnonzero(self.lengths[outer] > self.lengths[inner])
        whole, part = self.words[outer[pairs]], self.words[inner[pairs]]
        padded = np.pad(whole, ((0, 0), (0, MOST_WORDS)))
        for shift in reversed(range(MOST_WORDS)):
            fits = ((padded[:, shift : shift + MOST_WORDS] == part) | (part == 0)).all(axis=1)
            place[pairs[fits]] = shift
        return place

    def same_head(self, pairs: Edges) -> Mask:
        return np.asarray(self.words[pairs.source, 0] == self.words[pairs.target, 0])
