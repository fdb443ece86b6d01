"""A sparse matrix as three plain arrays, which can be mapped from files and read without scipy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# Lists this long are quicker to copy one by one than to index all at once.
_WORTH_A_SLICE = 100
_AT_ONCE = 2**20


@dataclass(frozen=True)
class Postings:
    """For each key, such as a term, its members, such as documents, in rising order and with weights."""

    starts: Rows
    members: Rows
    weights: Scores

    @classmethod
    def of_entries(cls, size: int, keys: Rows, members: Rows, weights: NDArray[Any]) -> "Postings":
        """For `size` keys. The weights of a key's repeated member are added."""
        cells, places = np.unique(keys.astype(np.int64) << 32 | members, return_inverse=True)
        starts = np.searchsorted(cells >> 32, np.arange(size + 1))
        return cls(starts, cells.astype(np.int32), np.bincount(places, weights).astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Postings"]) -> "Postings":
        """The keys of one after those of another."""
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        members, weights = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("members", "weights")
        )
        return cls(np.cumsum(sizes), members, weights)

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]], name: str) -> "Postings":
        return cls(array(f"{name}_starts"), array(f"{name}_members"), array(f"{name}_weights"))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_{part}": getattr(self, part) for part in ("starts", "members", "weights")}

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def keys(self) -> Rows:
        """Of each entry."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def transposed(self, size: int) -> "Postings":
        """For each of `size` members, its keys."""
        blocks = [slice(start, start + _AT_ONCE) for start in range(0, len(self.members), _AT_ONCE)]
        sizes = sum(
            (np.bincount(self.members[block], minlength=size) for block in blocks), np.zeros(size, int)
        )
        starts = np.concatenate([[0], np.cumsum(sizes)])
        keys, weights, filled = np.empty_like(self.members), np.empty_like(self.weights), starts[:-1].copy()
        for block in blocks:
            members = self.members[block].astype(np.int64)
            # Sorting both in one number takes half the time of sorting by one.
            members, order = np.divmod(np.sort(members << 32 | np.arange(len(members))), 1 << 32)
            sizes = np.bincount(members, minlength=size)
            places = (filled - np.cumsum(sizes) + sizes)[members] + np.arange(len(members))
            own = np.repeat(np.arange(len(self)), np.diff(self.starts.clip(block.start, block.stop)))
            keys[places], weights[places] = own[order], self.weights[block][order]
            filled += sizes
        return Postings(starts, keys, weights)

    def coarse(self) -> "Postings":
        """With weights of three digits, which is enough to rank by, in half the room."""
        return Postings(self.starts, self.members, self.weights.astype(np.float16))

    def with_keys(self, keys: Rows, new: "Postings") -> "Postings":
        """With the lists of `new` as those of these keys, which are here already or come next."""
        keys, lists = np.sort(keys), np.argsort(keys)
        sizes = np.append(np.diff(self.starts), np.zeros((keys >= len(self)).sum(), np.int64))
        sizes[keys] = 0
        old = self._without(spans(self.starts, keys[keys < len(self)])[0])
        places, owners = spans(new.starts, lists)
        before = np.cumsum(sizes)[keys][owners]
        sizes[keys] = new.sizes(lists)
        added = (new.members[places], new.weights[places])
        members, weights = (np.insert(own, before, more) for own, more in zip(old, added, strict=True))
        return Postings(np.concatenate([[0], np.cumsum(sizes)]), members, weights)

    def with_members(self, members: Rows, new: "Postings", held: int) -> "Postings":
        """With these members wherever `new` has their places, and nowhere else. There were `held` members."""
        gone = np.flatnonzero(np.isin(self.members, members)) if (members < held).any() else np.zeros(0, int)
        starts = np.pad(self.starts - np.searchsorted(gone, self.starts), (0, len(new) - len(self)), "edge")
        old, weights = self._without(gone)
        order = np.lexsort((members[new.members], new.keys))
        added, low, high = members[new.members][order], starts[new.keys], starts[new.keys + 1]
        while (active := np.flatnonzero(low < high)).size:  # A binary search in each key's list, all at once.
            middle = (low[active] + high[active]) // 2
            is_after = old[middle] < added[active]
            low[active[is_after]], high[active[~is_after]] = middle[is_after] + 1, middle[~is_after]
        return Postings(
            starts + new.starts, np.insert(old, low, added), np.insert(weights, low, new.weights[order])
        )

    def _without(self, places: Rows) -> tuple[Rows, Scores]:
        if not len(places):
            return self.members, self.weights
        return np.delete(self.members, places), np.delete(self.weights, places)

    def of(self, key: int) -> tuple[Rows, Scores]:
        span = slice(self.starts[key], self.starts[key + 1])
        return self.members[span], self.weights[span]

    def sizes(self, keys: Rows) -> Rows:
        return self.starts[keys + 1] - self.starts[keys]

    def gather(self, keys: Rows, factors: Scores) -> tuple[Rows, Scores]:
        """The members of all these keys, one key after another, with weights times the key's factor."""
        sizes = self.sizes(keys)
        if sizes.sum() <= _WORTH_A_SLICE * len(keys):
            places, owners = spans(self.starts, keys)
            return self.members[places], self.weights[places].astype(np.float32) * factors[owners]
        members, weights = zip(*map(self.of, keys.tolist()), strict=True)
        return np.concatenate(members), np.concatenate(weights, dtype=np.float32) * np.repeat(factors, sizes)

    def total(self, keys: Rows, factors: Scores, size: int) -> Scores:
        """A vector times this matrix: one sum for each of `size` members."""
        members, weights = self.gather(keys, factors)
        return np.bincount(members, weights, size).astype(np.float32)

    def sparse_total(self, keys: Rows, factors: Scores) -> tuple[Rows, Scores]:
        """The same sums, for only the members that have one."""
        members, weights = self.gather(keys, factors)
        distinct, places = np.unique(members, return_inverse=True)
        return distinct, np.bincount(places, weights).astype(np.float32)


def spans(starts: Rows, keys: Rows) -> tuple[Rows, Rows]:
    """The places from each key's start up to the next start, and for each place its key's number in `keys`."""
    sizes = starts[keys + 1] - starts[keys]
    owners = np.repeat(np.arange(len(keys)), sizes)
    return np.arange(len(owners)) + (starts[keys] + sizes - np.cumsum(sizes))[owners], owners


def with_rows(values: NDArray[Any], rows: Rows, new: NDArray[Any]) -> NDArray[Any]:
    """With the new values in these rows, which are there already or come next."""
    longer = np.concatenate([values, new[rows >= len(values)].astype(values.dtype)])
    longer[rows] = new
    return longer


def scaled(scores: Scores) -> Scores:
    """So that the highest is 1, unless all are 0."""
    return scores / (scores.max(initial=0) or 1)


def best(scores: Scores | Rows, count: int) -> Rows:
    """The places of the highest positive scores, best first. Of equals, the earlier place wins."""
    places = np.flatnonzero(scores > 0)
    if len(places) > count > 0:
        positive = scores[places]
        places = places[positive >= np.partition(positive, -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]]
