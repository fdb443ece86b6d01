"""A sparse matrix as plain arrays, which can be mapped from files and read without scipy."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# Lists this long are quicker to copy one by one than to index all at once.
_WORTH_A_SLICE = 100
_AT_ONCE = 2**20
# A weight has the bits that the members leave of 32. With fewer than the least, an entry takes 64.
_LEAST_BITS, _MOST_BITS = 8, 16


class Entries(NamedTuple):
    """Of some keys, in no fixed order. An owner is a place among those keys."""

    owners: Rows
    members: Rows
    weights: Scores


class Lists(ABC):
    """For each key, such as a term, its members, such as documents, with weights in (0, 1]."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def sizes(self, keys: Rows) -> Rows: ...

    @abstractmethod
    def of(self, key: int) -> tuple[Rows, Scores]:
        """In rising order of the members."""

    @abstractmethod
    def entries(self, keys: Rows) -> Entries: ...

    def total(self, keys: Rows, factors: Scores, size: int) -> Scores:
        """A vector times this matrix: one sum for each of `size` members."""
        owners, members, weights = self.entries(keys)
        return np.bincount(members, weights * factors[owners], size).astype(np.float32)

    def sparse_total(self, keys: Rows, factors: Scores) -> tuple[Rows, Scores]:
        """The same sums, for only the members that have one."""
        owners, members, weights = self.entries(keys)
        distinct, places = np.unique(members, return_inverse=True)
        return distinct, np.bincount(places, weights * factors[owners]).astype(np.float32)

    def stored(self) -> "Postings":
        """All of it in one piece."""
        return Postings.of_entries(len(self), *self.entries(np.arange(len(self))))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_{part}": np.atleast_1d(values) for part, values in vars(self.stored()).items()}


@dataclass(frozen=True)
class Postings(Lists):
    """A cell holds a member, and in its lowest `bits` the weight."""

    starts: Rows
    cells: Rows
    bits: int

    @classmethod
    def of_entries(cls, size: int, keys: Rows, members: Rows, weights: NDArray[Any]) -> "Postings":
        """For `size` keys. The weights of a key's repeated member are added."""
        pairs, places = np.unique(keys.astype(np.int64) << 32 | members, return_inverse=True)
        bits, kind = _form(int(members.max(initial=0)))
        cells = _packed(pairs & 0xFFFFFFFF, np.bincount(places, weights), bits)
        return cls(starts_of(np.bincount(pairs >> 32, minlength=size)), cells.astype(kind), bits)

    @classmethod
    def joined(cls, parts: Sequence["Postings"]) -> "Postings":
        """The keys of one after those of another."""
        bits, kind = _form(max(int(part.cells.max(initial=0)) >> part.bits for part in parts))
        starts = starts_of(np.concatenate([np.diff(part.starts) for part in parts]))
        cells, filled = np.empty(starts[-1], kind), 0
        for part in parts:
            own = part.cells if part.bits == bits else _packed(*part._unpacked(part.cells), bits)
            cells[filled : filled + len(own)] = own
            filled += len(own)
        return cls(starts, cells, bits)

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]], name: str) -> "Postings":
        return cls(array(f"{name}_starts"), array(f"{name}_cells"), int(array(f"{name}_bits")[0]))

    def stored(self) -> "Postings":
        return self

    def __len__(self) -> int:
        return len(self.starts) - 1

    def sizes(self, keys: Rows) -> Rows:
        return (self.starts[keys + 1] - self.starts[keys]).astype(np.int64)

    def of(self, key: int) -> tuple[Rows, Scores]:
        return self._unpacked(self.cells[self.starts[key] : self.starts[key + 1]])

    def entries(self, keys: Rows) -> Entries:
        sizes = self.sizes(keys)
        if sizes.sum() <= _WORTH_A_SLICE * len(keys):
            places, owners = spans(self.starts, keys)
            return Entries(owners, *self._unpacked(self.cells[places]))
        cells = np.concatenate([self.cells[self.starts[key] : self.starts[key + 1]] for key in keys.tolist()])
        return Entries(np.repeat(np.arange(len(keys)), sizes), *self._unpacked(cells))

    def counts_among(self, marked: Mask) -> Rows:
        """For each key, how many of its members are marked."""
        places = [block.start + np.flatnonzero(marked[self._members(block)]) for block in self._blocks()]
        return np.diff(np.searchsorted(np.concatenate(places), self.starts))

    def transposed(self, size: int) -> "Postings":
        """For each of `size` members, its keys."""
        starts = starts_of(
            np.asarray(sum(np.bincount(self._members(block), minlength=size) for block in self._blocks()))
        )
        bits, kind = _form(len(self))
        cells, filled = np.empty(len(self.cells), kind), starts[:-1].astype(np.int64)
        for block in self._blocks():
            members, weights = self._unpacked(self.cells[block])
            # Sorting both in one number takes half the time of sorting by one.
            members, order = np.divmod(
                np.sort(members.astype(np.int64) << 32 | np.arange(len(members))), 1 << 32
            )
            sizes = np.bincount(members, minlength=size)
            places = (filled - np.cumsum(sizes) + sizes)[members] + np.arange(len(members))
            keys = np.repeat(np.arange(len(self)), np.diff(self.starts.clip(block.start, block.stop)))
            cells[places] = _packed(keys, weights, bits)[order]
            filled += sizes
        return Postings(starts, cells, bits)

    def _blocks(self) -> list[slice]:
        return [slice(start, start + _AT_ONCE) for start in range(0, max(len(self.cells), 1), _AT_ONCE)]

    def _members(self, block: slice) -> Rows:
        return (self.cells[block] >> self.bits).astype(np.intp)

    def _unpacked(self, cells: Rows) -> tuple[Rows, Scores]:
        steps = (cells & (1 << self.bits) - 1).astype(np.float32)
        return (cells >> self.bits).astype(np.intp), (steps + 1) * 0.5**self.bits


def _form(greatest: int) -> tuple[int, type[np.integer[Any]]]:
    """The bits of a weight and the type of a cell, for members up to this one."""
    spare = 32 - greatest.bit_length()
    return (min(spare, _MOST_BITS), np.uint32) if spare >= _LEAST_BITS else (_MOST_BITS, np.int64)


def _packed(members: Rows, weights: NDArray[Any], bits: int) -> Rows:
    steps = np.rint(weights * (1 << bits)).clip(1, 1 << bits).astype(np.int64) - 1
    return np.asarray(members.astype(np.int64) << bits | steps)


def starts_of(sizes: Rows) -> Rows:
    """Where each of some runs starts, and then where the last one ends."""
    starts = np.append(0, np.cumsum(sizes))
    return starts.astype(np.int32) if starts[-1] + _AT_ONCE < 2**31 else starts


def spans(starts: Rows, keys: Rows) -> tuple[Rows, Rows]:
    """The places from each key's start up to the next start, and for each place its key's number in `keys`."""
    ends = starts[keys + 1]
    sizes = ends - starts[keys]
    owners = np.repeat(np.arange(len(keys)), sizes)
    return np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners], owners


def scaled(scores: Scores) -> Scores:
    """So that the highest is 1, unless all are 0."""
    return scores / (scores.max(initial=0) or 1)


def best(scores: Scores | Rows, count: int) -> Rows:
    """The places of the highest positive scores, best first. Of equals, the earlier place wins."""
    # No fewer than `count` reach what that many of a sample do, so the rest need not be gathered.
    step = isqrt(len(scores) // max(count, 1))
    floor = np.partition(scores[::step], -count)[-count] if step > 2 and count > 0 else 0
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    if len(places) > count > 0:
        positive = scores[places]
        places = places[positive >= np.partition(positive, -count)[-count]]
    return places[np.argsort(-scores[places], kind="stable")[:count]]
