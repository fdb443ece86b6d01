"""A sparse matrix as three plain arrays, which can be mapped from files and read without scipy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import sparray

Rows = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# Lists this long are quicker to copy one by one than to index all at once.
_WORTH_A_SLICE = 100


@dataclass(frozen=True)
class Postings:
    """For each key, such as a term, its members, such as documents, in rising order and with weights."""

    starts: Rows
    members: Rows
    weights: Scores

    @classmethod
    def of_rows(cls, matrix: "sparray") -> "Postings":
        rows = matrix.tocsr()
        rows.sum_duplicates()
        return cls(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data.astype(np.float32))

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]], name: str) -> "Postings":
        return cls(array(f"{name}_starts"), array(f"{name}_members"), array(f"{name}_weights"))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_{part}": getattr(self, part) for part in ("starts", "members", "weights")}

    def __len__(self) -> int:
        return len(self.starts) - 1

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
            return self.members[places], self.weights[places] * factors[owners]
        members, weights = zip(*map(self.of, keys.tolist()), strict=True)
        return np.concatenate(members), np.concatenate(weights) * np.repeat(factors, sizes)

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
