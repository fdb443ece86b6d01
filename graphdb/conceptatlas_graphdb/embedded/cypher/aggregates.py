"""The aggregating functions. Each gets a group's values in order, without the nulls."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher import scalars
from conceptatlas_graphdb.embedded.cypher.comparing import NUMBERS, expect, order_key, sorts_plainly
from conceptatlas_graphdb.embedded.cypher.frames import Column, Groups, column_of, gathered, is_null
from conceptatlas_graphdb.embedded.cypher.parsing import Tree


def _extreme(pick: Callable[..., Any], values: list[Any]) -> Any:
    return pick(values, key=None if sorts_plainly(values) else order_key, default=None)


def _deviation(lost_freedom: int, numbers: list[float]) -> float:
    if len(numbers) < 2:
        return 0.0
    mean = sum(numbers) / len(numbers)
    return math.sqrt(sum((x - mean) * (x - mean) for x in numbers) / (len(numbers) - lost_freedom))


def _between(numbers: list[float], share: float) -> float:
    place = share * (len(numbers) - 1)
    below, above = math.floor(place), math.ceil(place)
    return (
        numbers[below]
        if below == above
        else numbers[below] * (above - place) + numbers[above] * (place - below)
    )


def _nearest(numbers: list[float], share: float) -> float:
    return numbers[max(0, math.ceil(share * len(numbers)) - 1)]


_OF_ANY: dict[str, Callable[[list[Any]], Any]] = {
    "collect": list,
    "min": partial(_extreme, min),
    "max": partial(_extreme, max),
}
_OF_NUMBERS: dict[str, Callable[[list[Any]], Any]] = {
    "sum": lambda numbers: scalars.in_range(sum(numbers)),
    "avg": lambda numbers: sum(numbers) / len(numbers) if numbers else None,
    "stdev": partial(_deviation, 1),
    "stdevp": partial(_deviation, 0),
}
PERCENTILES = {"percentilecont": _between, "percentiledisc": _nearest}
_NAMES = frozenset({"count", *_OF_ANY, *_OF_NUMBERS, *PERCENTILES})


def is_aggregate(tree: Tree) -> bool:
    return tree.kind == "count_all" or (tree.kind == "function" and tree.parts[0].text in _NAMES)


class Aggregate:
    """One function's results for all groups, from any number of batches."""

    def __init__(self, name: str, distinct: bool, share: float) -> None:
        self._name, self._share = name, share
        self._seen = Groups() if distinct else None
        self._counts = np.zeros(0, np.int64)
        self._batches: list[tuple[Column, Column]] = []

    def add(self, groups: Column, values: Column) -> None:
        present = ~is_null(values)
        groups, values = groups[present], values[present]
        if self._seen is not None:
            _, first = self._seen.add(groups, values)
            groups, values = groups[first], values[first]
        if self._name == "count":
            counts = np.bincount(groups, minlength=len(self._counts))
            counts[: len(self._counts)] += self._counts
            self._counts = counts
        else:
            self._batches.append((groups, values))

    def results(self, groups: int) -> Column:
        if self._name == "count":
            return np.pad(self._counts, (0, groups - len(self._counts))).astype(object)
        lists = gathered(self._batches, groups)
        if self._name in _OF_ANY:
            return column_of(map(_OF_ANY[self._name], lists))
        expect((value for values in lists for value in values), NUMBERS)
        if self._name in _OF_NUMBERS:
            return column_of(map(_OF_NUMBERS[self._name], lists))
        percentile = PERCENTILES[self._name]
        return column_of(
            percentile(sorted(each, key=order_key), self._share) if each else None for each in lists
        )
