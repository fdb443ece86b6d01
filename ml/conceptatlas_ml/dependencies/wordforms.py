"""How the names of two concepts are built from each other. What their words mean plays no part."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values

# Longer names count by their last words.
MOST_WORDS = 6
# Words that agree this far count as one stem: "parser" and "parsing".
STEM_LETTERS = 4


class Wordforms:
    """Each name as a row of word numbers, from its last word backwards, and 0 after its first."""

    def __init__(self, ids: list[str]) -> None:
        names = pc.split_pattern(pa.array(ids, pa.string()), "-")
        ends = names.offsets.to_numpy()[1:]
        self.lengths = np.minimum(pc.list_value_length(names).to_numpy(), MOST_WORDS)
        held = np.arange(MOST_WORDS) < self.lengths[:, None]
        places = np.where(held, ends[:, None] - 1 - np.arange(MOST_WORDS), 0)
        words = names.flatten()
        self.words, self.stems = (
            held * (1 + forms.dictionary_encode().indices.to_numpy()[places])
            for forms in (words, pc.utf8_slice_codeunits(words, 0, STEM_LETTERS))
        )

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
