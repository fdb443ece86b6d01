"""Bootstrap intervals. Resample the units that are independent: queries, lists, concepts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% percentile interval. `f"{interval:.2f}"` gives "0.85 [0.81, 0.88]"."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __str__(self) -> str:
        return format(self)


def bootstrap(
    statistic: Callable[[NDArray[np.int64]], float], units: int, resamples: int = RESAMPLES, seed: int = 0
) -> Interval:
    """`statistic` gets the numbers of the drawn units. It may return NaN where it is undefined."""
    value = statistic(np.arange(units)) if units else np.nan
    if np.isnan(value):
        return Interval(np.nan, np.nan, np.nan)
    random = np.random.default_rng(seed)
    draws = [statistic(random.integers(units, size=units)) for _ in range(resamples)]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Interval(float(value), float(low), float(high))


def mean_interval(values: ArrayLike) -> Interval:
    """The mean of one value for each unit."""
    array = np.asarray(values, dtype=float)
    return bootstrap(lambda drawn: float(array[drawn].mean()), len(array))


def ratio_interval(numerators: ArrayLike, denominators: ArrayLike) -> Interval:
    """A pooled share, where each unit brings several observations."""
    above, below = np.asarray(numerators, dtype=float), np.asarray(denominators, dtype=float)

    def ratio(drawn: NDArray[np.int64]) -> float:
        total = below[drawn].sum()
        return float(above[drawn].sum() / total) if total else np.nan

    return bootstrap(ratio, len(above))


def paired_interval(ours: ArrayLike, theirs: ArrayLike) -> Interval:
    """The mean of ours minus theirs on the same units. An interval without 0 is a clear difference."""
    first, second = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    if first.shape != second.shape:
        raise ValueError(f"paired values differ in shape: {first.shape} and {second.shape}")
    return mean_interval(first - second)
