"""Follows a pattern's hops through the graph. No walk uses a relationship twice."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher.comparing import Path, UnfitValueError
from conceptatlas_graphdb.embedded.cypher.frames import Column, Frame, column_of, values_of
from conceptatlas_graphdb.embedded.cypher.patterns import Hop
from conceptatlas_graphdb.embedded.cypher.store import Store, Way

# Each further hop holds a batch in memory.
_LONGEST_PATH = 50
# The rows that were walked from, a matrix of the relationships walked, and the nodes reached.
Walks = tuple[Column, Column, Column]


def steps(
    store: Store, hop: Hop, ways: Sequence[Way], near: Column, far: Column | None = None
) -> Iterator[Walks]:
    """One relationship further, as a plain column."""
    for rows, relationships, reached in store.follow(ways, near, far):
        for passing in hop.sieves:
            kept = passing(relationships)
            rows, relationships, reached = rows[kept], relationships[kept], reached[kept]
        yield rows, relationships, reached


def walks(
    store: Store, hop: Hop, ways: Sequence[Way], near: Column, far: Column | None, used: Column
) -> Iterator[Walks]:
    """Every walk of the hop's lengths from `near`, and to `far` if given, that avoids its row of `used`."""
    least, most = hop.lengths or (1, 1)

    def onwards(rows: Column, walked: Column, at: Column) -> Iterator[Walks]:
        length = walked.shape[1]
        check_length(length)
        if length >= least:
            arrived = slice(None) if far is None else at == far[rows]
            yield rows[arrived], walked[arrived], at[arrived]
        if length < most:
            goals = far[rows] if far is not None and length + 1 == most else None
            for which, step, reached in steps(store, hop, ways, at, goals):
                fresh = is_fresh(step, walked[which]) & is_fresh(step, used[rows[which]])
                if len(which := which[fresh]):
                    yield from onwards(
                        rows[which], np.column_stack([walked[which], step[fresh]]), reached[fresh]
                    )

    return onwards(np.arange(len(near)), np.zeros((len(near), 0), np.int64), near)


def check_length(length: int) -> None:
    if length > _LONGEST_PATH:
        raise UnfitValueError(f"A path here has at most {_LONGEST_PATH} hops. Bound it, as in -[*..4]->.")


def is_fresh(relationships: Column, walked: Column) -> Column:
    return np.asarray((walked != relationships[:, None]).all(axis=1))


def hop_columns(hop: Hop, walked: Column, named: bool) -> dict[str, Column]:
    if hop.lengths is None:
        return {hop.column: walked, hop.name: walked[:, 0]}
    return {hop.column: walked} | ({hop.name: column_of(map(list, _rows(walked)))} if named else {})


def paths(store: Store, frame: Frame, first: str, hops: Sequence[Hop]) -> Column:
    walked = np.column_stack(
        [np.zeros((len(frame), 0), np.int64), *(frame.columns[hop.column] for hop in hops)]
    )
    nodes = [frame.columns[first]]
    for step in walked.T:
        nodes.append(store.end(step, target=False) + store.end(step, target=True) - nodes[-1])
    return column_of(map(Path, _rows(np.column_stack(nodes)), _rows(walked)))


def _rows(matrix: Column) -> list[tuple[Any, ...]]:
    return list(zip(*map(values_of, matrix.T), strict=True)) or [()] * len(matrix)
