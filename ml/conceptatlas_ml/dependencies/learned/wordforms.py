"""How the names of two concepts are built from each other. What their words mean plays no part."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.dependencies.edges import Rows, Values
from conceptatlas_ml.phrases.inflection import root

# Longer names count by their last words.
MOST_WORDS = 6


class Wordforms:
    """Each name as a row of word numbers, from its last word backwards, and 0 after its first."""

    def __init__(self, ids: pa.Array) -> None:
        names = pc.split_pattern(ids, "-")
        ends = names.offsets.to_numpy()[1:]
        self.lengths = np.minimum(pc.list_value_length(names).to_numpy(), MOST_WORDS)
        held = np.arange(MOST_WORDS) < self.lengths[:, None]
        places = np.where(held, ends[:, None] - 1 - np.arange(MOST_WORDS), 0)
        words = names.flatten().dictionary_encode()
        # Word number n is `vocabulary[n - 1]`.
        self.vocabulary: list[str] = words.dictionary.to_pylist()
        self.words = held * (1 + words.indices.to_numpy()[places])

    @cached_property
    def _stems(self) -> Rows:
        stems = pa.array([root(word) for word in self.vocabulary], pa.string())
        return np.asarray(np.append(0, 1 + stems.dictionary_encode().indices.to_numpy())[self.words])

    def covered(self, first: Rows, second: Rows) -> Values:
        """The share of the second name's stems that the first has."""
        ours, theirs = self._stems[first].T, self._stems[second].T
        shared = np.zeros(len(first), dtype=np.float32)
        for stem in theirs:
            shared += (ours == stem).any(axis=0) & (stem > 0)
        return np.asarray(shared / self.lengths[second])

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
