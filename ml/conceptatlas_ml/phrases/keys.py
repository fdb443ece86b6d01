"""Keys: 64-bit polynomial hashes of ids without their hyphens.

The key of any run of words follows from two prefix sums, so millions of spans are looked up at once. Since
gaps do not count, "word net" and "WordNet" have one key.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas_ml.phrases.tokens import Indices

Keys = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)


def _powers(base: int, count: int) -> Keys:
    factors = np.full(count + 1, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors, out=factors)


def _running_powers(base: int, lengths: Indices) -> Keys:
    """The base to the power of each piece's start, and then of the last one's end."""
    factors = np.ones(len(lengths) + 1, np.uint64)
    factors[1:] = _powers(base, int(lengths.max(initial=0)))[lengths]
    return np.cumprod(factors, out=factors)


class SpanKeys:
    """The keys of the spans of a sequence of pieces, given each piece's key and its length in bytes."""

    def __init__(self, keys: Keys, lengths: Indices) -> None:
        self._unscales = _running_powers(_INVERSE, lengths)
        self._sums = np.zeros(len(keys) + 1, np.uint64)
        np.cumsum(keys * _running_powers(_BASE, lengths)[:-1], out=self._sums[1:])

    def __call__(self, firsts: Indices, ends: Indices) -> Keys:
        keys: Keys = (self._sums[ends] - self._sums[firsts]) * self._unscales[firsts]
        return keys


def keys_and_lengths(ids: Sequence[str] | pa.Array) -> tuple[Keys, Indices]:
    strings = ids.cast(pa.large_string()) if isinstance(ids, pa.Array) else pa.array(ids, pa.large_string())
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
    letters = np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]]
    is_hyphen, bounds = letters == ord("-"), bounds - bounds[0]
    bounds -= np.flatnonzero(is_hyphen).searchsorted(bounds)
    lengths = np.diff(bounds)
    sums = _powers(_BASE, int(bounds[-1]))
    sums[1:] = sums[:-1] * letters[~is_hyphen]
    sums[0] = 0
    return np.diff(np.cumsum(sums, out=sums)[bounds]) * _running_powers(_INVERSE, lengths)[:-1], lengths


def keys_of(ids: Sequence[str] | pa.Array) -> Keys:
    return keys_and_lengths(ids)[0]


class KeyIndex:
    """Finds keys among some that are known. The first of equal keys wins."""

    def __init__(self, keys: Keys) -> None:
        # Sorted by a scrambled key, whose first bits then say where to start looking.
        scrambled = keys * np.uint64(_BASE)
        order = np.argsort(scrambled)
        firsts = np.flatnonzero(np.diff(scrambled[order], prepend=scrambled[order[:1]] + np.uint64(1)))
        self._sorted = np.append(scrambled[order[firsts]], ~np.uint64(0))
        self._rows = np.append(np.minimum.reduceat(order, firsts), -1)
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        sizes = np.bincount((self._sorted >> self._shift).view(np.int64), minlength=1 << bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, keys: Keys) -> Indices:
        """The position of each key among the known ones, or -1."""
        scrambled = keys * np.uint64(_BASE)
        at = self._starts[(scrambled >> self._shift).view(np.int64)].astype(np.int64)
        behind = np.flatnonzero(self._sorted[at] < scrambled)
        while len(behind):
            at[behind] += 1
            behind = behind[self._sorted[at[behind]] < scrambled[behind]]
        return np.where(self._sorted[at] == scrambled, self._rows[at], -1)
