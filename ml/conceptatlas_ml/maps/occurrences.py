"""Where concepts occur, as flat arrays over many documents."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas_ml.maps.surroundings import find_cues

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.floating[Any]]

# Two occurrences further apart than this are not looked at as a pair.
_MOST_STEPS = 16


@dataclass(frozen=True)
class Occurrences:
    """Sorted by document and then by place. `concept` numbers the ids that `read` gives."""

    document: Indices
    concept: Indices
    sentence: Indices
    start: Indices
    end: Indices
    nested: Mask
    termhood: Numbers
    cues: NDArray[np.uint8]

    @classmethod
    def read(cls, mentions: pa.Table, texts: Sequence[str]) -> tuple[Self, list[str]]:
        def column(name: str, kind: type = np.int64) -> NDArray[Any]:
            return np.asarray(mentions[name].to_numpy(), kind)

        coded = mentions["concept"].cast(pa.string()).combine_chunks().dictionary_encode()
        document, start, end = column("row"), column("start"), column("end")
        found = cls(
            document,
            np.asarray(coded.indices.to_numpy(), np.int64),
            column("sentence"),
            start,
            end,
            column("nested", np.bool_),
            column("termhood", np.float64),
            find_cues(texts, document, start, end),
        )
        order = np.lexsort((-found.end, found.nested, found.start, found.document))
        return found[order], coded.dictionary.to_pylist()

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, which: Indices | Mask) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    @property
    def around(self) -> Indices:
        """For each, the position of the whole phrase that holds it, which is its own unless it is nested."""
        return np.maximum.accumulate(np.where(self.nested, 0, np.arange(len(self))))

    def pairs_in_a_sentence(self) -> tuple[Indices, Indices]:
        return pairs_in_a_sentence(self.concept, self.document, self.sentence, self.start, self.end)


def pairs_in_a_sentence(
    concept: Indices, document: Indices, sentence: Indices, start: Indices, end: Indices
) -> tuple[Indices, Indices]:
    """Positions of earlier and later occurrences: of two concepts, in one sentence, not overlapping."""
    earlier, found = np.arange(len(concept)), []
    for step in range(1, _MOST_STEPS + 1):
        earlier = earlier[earlier + step < len(concept)]
        earlier = earlier[
            (document[earlier] == document[earlier + step]) & (sentence[earlier] == sentence[earlier + step])
        ]
        later = earlier + step
        found.append(
            np.stack([earlier, later])[
                :, (end[earlier] <= start[later]) & (concept[earlier] != concept[later])
            ]
        )
    earlier, later = np.concatenate(found, axis=1)
    return earlier, later


def places_in_groups(groups: Indices) -> Indices:
    """Each item's place, from 0, among the items of its group. `groups` is sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def largest_in_groups(groups: Indices, values: NDArray[Any], count: int) -> Numbers:
    """The largest value of each of `count` groups, and -inf for one that is empty."""
    largest = np.full(count, -np.inf)
    np.maximum.at(largest, groups, values.astype(np.float64))
    return largest
