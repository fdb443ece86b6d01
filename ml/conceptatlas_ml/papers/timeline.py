"""Counts of dated events for many subjects, such as the uses of each concept, over any span of years."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# An undated paper counts as later than all others, so it precedes none, and is no evidence under any `until`.
UNDATED = 9999
_SPAN = UNDATED + 1


def whole_years(years: NDArray[Any]) -> NDArray[np.int16]:
    return np.where(np.isnan(years), UNDATED, np.clip(years, 0, UNDATED - 1)).astype(np.int16)


def last_year(until: int | None) -> int:
    return UNDATED if until is None else max(-1, min(until, UNDATED - 1))


@dataclass(frozen=True)
class Timeline:
    # Sorted, one for each subject and year; `totals[i]` counts the events before `keys[i]`.
    keys: NDArray[np.int64]
    totals: NDArray[np.int64]

    @classmethod
    def of(cls, subjects: NDArray[Any], years: NDArray[Any]) -> "Timeline":
        events = subjects.astype(np.int64)
        events *= _SPAN
        events += years
        events.sort()
        firsts = np.flatnonzero(np.append(True, events[1:] != events[:-1])[: len(events)])
        return cls(events[firsts], np.append(firsts, len(events)))

    def plus(self, other: "Timeline", sign: int = 1) -> "Timeline":
        places = np.searchsorted(self.keys, other.keys)
        is_new = np.append(self.keys, -1)[places] != other.keys
        counts, more = np.diff(self.totals), sign * np.diff(other.totals)
        counts[places[~is_new]] += more[~is_new]
        keys = np.insert(self.keys, places[is_new], other.keys[is_new])
        counts = np.insert(counts, places[is_new], more[is_new])
        return Timeline(keys[counts > 0], np.append(0, np.cumsum(counts[counts > 0])))

    def count(
        self, subjects: ArrayLike, first: ArrayLike = 0, last: ArrayLike = UNDATED
    ) -> NDArray[np.int64]:
        """The events of each subject from the year `first` to the year `last`, both included."""
        start, stop = self._span(subjects, first, last)
        return np.asarray(self.totals[stop] - self.totals[start])

    def subjects_and_years(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self.keys // _SPAN, self.keys % _SPAN

    def place_of(self, subjects: NDArray[Any], years: NDArray[Any]) -> NDArray[np.int64]:
        return np.asarray(np.searchsorted(self.keys, subjects.astype(np.int64) * _SPAN + years))

    def steadiness(self, subjects: ArrayLike, first: ArrayLike, last: int) -> NDArray[np.float64]:
        """The share of the years from `first` to each subject's latest event in which it has one."""
        start, stop = self._span(subjects, first, min(last, UNDATED - 1))
        latest = self.keys[stop - 1] % _SPAN if len(self.keys) else stop
        return np.where(stop > start, (stop - start) / np.maximum(latest - np.asarray(first) + 1, 1), 1.0)

    def _span(
        self, subjects: ArrayLike, first: ArrayLike, last: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        base = np.asarray(subjects, np.int64) * _SPAN
        start = np.searchsorted(self.keys, base + np.asarray(first), "left")
        return start, np.maximum(start, np.searchsorted(self.keys, base + np.minimum(last, UNDATED), "right"))
