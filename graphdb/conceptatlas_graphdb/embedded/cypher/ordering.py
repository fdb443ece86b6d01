"""DISTINCT, ORDER BY, SKIP and LIMIT. In a subquery each holds for every outer row by itself."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from conceptatlas_graphdb.embedded.cypher.comparing import order_key, sorts_plainly
from conceptatlas_graphdb.embedded.cypher.frames import (
    BATCH_ROWS,
    Column,
    Expression,
    Frame,
    Groups,
    joined,
    values_of,
)
from conceptatlas_graphdb.embedded.cypher.subqueries import HIDDEN


def distinct(frames: Iterable[Frame], names: Iterable[str]) -> Iterator[Frame]:
    seen = Groups()
    for frame in frames:
        yield frame.take(seen.add(frame.origin, *(frame.columns[name] for name in names))[1])


def in_order(
    frames: Iterable[Frame], keys: Sequence[tuple[Expression, bool]], wanted: float
) -> Iterator[Frame]:
    """Each key comes with whether it descends. Rows past the first `wanted` are let go on the way."""
    names = [f"{HIDDEN}key {index}" for index in range(len(keys))]

    def ranks(frame: Frame, index: int) -> Column:
        return _ranks(frame.columns[names[index]]) * (-1 if keys[index][1] else 1)

    def best(frame: Frame) -> Frame:
        first = ranks(frame, 0)
        if 0 < wanted < len(frame) and not frame.origin.any():
            # The first key rules out most rows, which spares ranking them by the others.
            close = first <= np.sort(first)[int(wanted) - 1]
            frame, first = frame.take(close), first[close]
        order = np.lexsort(
            [*(ranks(frame, index) for index in range(len(keys) - 1, 0, -1)), first, frame.origin]
        )
        return frame.take(order[_turns(frame.origin[order]) < wanted])

    held: list[Frame] = []
    for frame in filter(len, frames):
        held.append(frame.plus({name: key(frame) for name, (key, _) in zip(names, keys, strict=True)}))
        if wanted < math.inf and sum(map(len, held[1:])) > max(BATCH_ROWS, len(held[0])):
            held = [best(joined(held))]
    if held:
        yield from best(joined(held)).batches()


def paged(frames: Iterable[Frame], origins: int, skipped: int, wanted: float) -> Iterator[Frame]:
    seen = np.zeros(origins, np.int64)
    for frame in frames if wanted > skipped else ():
        order = np.argsort(frame.origin, kind="stable")
        turns = seen[frame.origin]
        turns[order] += _turns(frame.origin[order])
        yield frame.take((skipped <= turns) & (turns < wanted))
        seen += np.bincount(frame.origin, minlength=origins)
        if seen.min() >= wanted:
            return


def _turns(ordered: Column) -> Column:
    """How many equal numbers stand before each."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)


def _ranks(column: Column) -> Column:
    keys = values_of(column)
    if not sorts_plainly(keys):
        keys = list(map(order_key, keys))
    ranks = {key: rank for rank, key in enumerate([*sorted(set(keys) - {None}), None])}
    return np.fromiter(map(ranks.__getitem__, keys), np.int64)
