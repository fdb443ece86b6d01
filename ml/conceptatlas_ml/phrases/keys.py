"""Keys: 64-bit polynomial hashes of ids without their hyphens.

The key of any run of words follows from two prefix sums, so millions of spans are looked up at once. Since
gaps do not count, "word net" and "WordNet" have one key.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.tokens import Indices

Keys = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)


def _powers(base: int, count: int) -> Keys:
    factors = np.full(count + 1, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors)


class SpanKeys:
    """The keys of the spans of a sequence of pieces, given each piece's key and its length in bytes."""

    def __init__(self, keys: Keys, lengths: Indices) -> None:
        longest = int(lengths.max(initial=0))
        one = np.ones(1, np.uint64)
        scales = np.cumprod(np.concatenate([one, _powers(_BASE, longest)[lengths]]))
        self._unscales = np.cumprod(np.concatenate([one, _powers(_INVERSE, longest)[lengths]]))
        self._sums = np.cumsum(np.concatenate([one - one, keys * scales[:-1]]))

    def __call__(self, firsts: Indices, ends: Indices) -> Keys:
        keys: Keys = (self._sums[ends] - self._sums[firsts]) * self._unscales[firsts]
        return keys


def keys_and_lengths(ids: Sequence[str]) -> tuple[Keys, Indices]:
    encoded = [name.replace("-", "").encode(errors="replace") for name in ids]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    letters = np.frombuffer(b"".join(encoded), np.uint8).astype(np.uint64)
    ends = np.cumsum(lengths)
    return SpanKeys(letters, np.ones(len(letters), np.int64))(ends - lengths, ends), lengths


def keys_of(ids: Sequence[str]) -> Keys:
    return keys_and_lengths(ids)[0]


class KeyIndex:
    """Finds keys among some that are known. The first of equal keys wins."""

    _FILTER_BITS = 23

    def __init__(self, keys: Keys) -> None:
        self._sorted, self._rows = np.unique(keys, return_index=True)
        # Most spans are no term, and a table of bits says so faster than a search.
        self._may_hold = np.zeros(1 << self._FILTER_BITS, np.bool_)
        self._may_hold[self._slots(keys)] = True

    def _slots(self, keys: Keys) -> Indices:
        return ((keys * np.uint64(_BASE)) >> np.uint64(64 - self._FILTER_BITS)).astype(np.int64)

    def find(self, keys: Keys) -> Indices:
        """The position of each key among the known ones, or -1."""
        rows = np.full(len(keys), -1, np.int64)
        likely = np.flatnonzero(self._may_hold[self._slots(keys)])
        at = np.minimum(np.searchsorted(self._sorted, keys[likely]), len(self._sorted) - 1)
        rows[likely] = np.where(self._sorted[at] == keys[likely], self._rows[at], -1)
        return rows
