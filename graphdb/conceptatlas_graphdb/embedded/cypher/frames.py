"""Batches of rows, held as columns.

A column of integers holds the numbers of nodes or relationships, with -1 for null. Any other holds values.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from conceptatlas_graphdb.embedded.cypher.comparing import (
    ELEMENTS,
    NULL,
    Node,
    Relationship,
    UnfitValueError,
    expect,
    group_key,
)
from conceptatlas_graphdb.schema import NODES

Column: TypeAlias = NDArray[Any]
BATCH_ROWS = 2**15
# An element's number is its table's, followed by its place in that table. The tables of nodes come first.
TABLE_SHIFT = 32


@dataclass(frozen=True)
class Frame:
    """A subquery runs for many rows at once, and `origin` says for which of them each row here is."""

    origin: Column
    columns: Mapping[str, Column]

    @staticmethod
    def starting(rows: int, columns: Mapping[str, Column]) -> "Frame":
        return Frame(np.arange(rows), columns)

    def __len__(self) -> int:
        return len(self.origin)

    def take(self, rows: Column | slice) -> "Frame":
        return Frame(self.origin[rows], {name: column[rows] for name, column in self.columns.items()})

    def plus(self, columns: Mapping[str, Column]) -> "Frame":
        return Frame(self.origin, {**self.columns, **columns})

    def only(self, names: Iterable[str]) -> "Frame":
        return Frame(self.origin, {name: self.columns[name] for name in names})

    def batches(self) -> Iterator["Frame"]:
        return (self.take(slice(start, start + BATCH_ROWS)) for start in range(0, len(self), BATCH_ROWS))


Expression: TypeAlias = Callable[[Frame], Column]
# A clause: from the rows so far, and those for which the query was started, to the rows after it.
Step: TypeAlias = Callable[[Iterable[Frame], Frame], Iterable[Frame]]


def joined(frames: Sequence[Frame]) -> Frame:
    columns = {name: np.concatenate([frame.columns[name] for frame in frames]) for name in frames[0].columns}
    return Frame(np.concatenate([frame.origin for frame in frames]), columns)


def column_of(values: Iterable[Any]) -> Column:
    return np.fromiter(values, object)


def repeated(value: Any, rows: int) -> Column:
    column = np.empty(rows, object)
    column.fill(value)
    return column


def values_of(column: Column) -> list[Any]:
    items: list[Any] = column.tolist()
    if column.dtype == object:
        return items
    kind = Node if column.max(initial=0) >> TABLE_SHIFT < len(NODES) else Relationship
    return [None if number < 0 else kind(number) for number in items]


def elements_of(column: Column, *kinds: type) -> Column:
    if column.dtype != object:
        expect(values_of(column.max(initial=-1, keepdims=True)), kinds)
        return column
    expect(column, kinds)
    return np.fromiter((-1 if value is None else value for value in column), np.int64)


def are_elements(values: Column) -> Column:
    return np.fromiter(map(ELEMENTS.__contains__, map(type, values)), bool)


def is_null(column: Column) -> Column:
    return np.equal(column, repeated(None, 1)) if column.dtype == object else column < 0


def spread(counts: Column) -> Iterator[tuple[Column, Column]]:
    """Each row, `counts` times over and in batches: the rows, and the how-manieth time it is for each."""
    ends = np.cumsum(counts)
    starts, total = ends - counts, int(counts.sum())
    for first in range(0, total, BATCH_ROWS):
        places = np.arange(first, min(total, first + BATCH_ROWS))
        rows = np.searchsorted(ends, places, "right")
        yield rows, places - starts[rows]


def unwound(lists: list[Any]) -> Iterator[tuple[Column, Column]]:
    """The items of the lists in batches, each with its list's row."""
    for rows, places in spread(np.fromiter((len(items or ()) for items in lists), np.int64)):
        yield rows, column_of(lists[row][at] for row, at in zip(rows.tolist(), places.tolist(), strict=True))


def gathered(batches: Iterable[tuple[Column, Column]], rows: int) -> list[list[Any]]:
    """The reverse of `unwound`."""
    lists: list[list[Any]] = [[] for _ in range(rows)]
    for owners, items in batches:
        for owner, item in zip(owners.tolist(), values_of(items), strict=True):
            lists[owner].append(item)
    return lists


def group_keys(column: Column) -> list[Hashable]:
    items: list[Hashable] = column.tolist()
    if column.dtype != object or set(map(type, items)) <= {str, int, NULL}:
        return items
    # Many rows may hold the very same list.
    keys = {
        address: group_key(item) for address, item in dict(zip(map(id, items), items, strict=True)).items()
    }
    return list(map(keys.__getitem__, map(id, items)))


class Groups:
    """Numbers the distinct rows of some columns as they first appear, over any number of batches."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = defaultdict(count().__next__)
        # For each column, the keys of its maps, and whether one of those held a null.
        self._shapes: dict[int, set[tuple[frozenset[str], bool]]] = defaultdict(set)

    def add(self, *columns: Column) -> tuple[Column, Column]:
        """Each row's group, and the rows that began one."""
        for index, column in enumerate(columns):
            if column.dtype == object and dict in set(map(type, column)):
                self._check_maps(self._shapes[index], column)
        before = len(self.numbers)
        keys = group_keys(columns[0]) if len(columns) == 1 else zip(*map(group_keys, columns), strict=True)
        groups = np.fromiter(map(self.numbers.__getitem__, keys), np.int64, len(columns[0]))
        highest = np.maximum.accumulate(np.concatenate([[before - 1], groups]))
        return groups, np.flatnonzero(np.diff(highest))

    @staticmethod
    def _check_maps(shapes: set[tuple[frozenset[str], bool]], column: Column) -> None:
        """Neo4j now and then takes a map of nulls for a map with other keys."""
        shapes.update((frozenset(each), None in each.values()) for each in column if type(each) is dict)
        for keys, has_null in shapes:
            if has_null and any(len(other) == len(keys) and other != keys for other, _ in shapes):
                raise UnfitValueError("Maps with nulls and with different keys cannot be grouped here.")
