"""The nodes that a run of relationships leads to, each once: for a query that would drop the repeats anyway.

The walks may be past counting where the nodes are few.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from conceptatlas_graphdb.embedded.cypher.frames import BATCH_ROWS, Column
from conceptatlas_graphdb.embedded.cypher.patterns import Hop
from conceptatlas_graphdb.embedded.cypher.store import Store, Way
from conceptatlas_graphdb.embedded.cypher.walking import Walks, steps

_ROWS_AT_ONCE = 64


def reachable(
    store: Store, hop: Hop, ways: Sequence[Way], near: Column, far: Column | None
) -> Iterator[Walks]:
    """As `walks`, for a run whose least length is 0 or 1. The relationships are not given."""
    for first in range(0, len(near), _ROWS_AT_ONCE):
        for rows, nodes in _levels(store, hop, ways, near[first : first + _ROWS_AT_ONCE]):
            kept = np.arange(len(rows)) if far is None else np.flatnonzero(nodes == far[rows + first])
            for part in np.split(kept, range(BATCH_ROWS, len(kept), BATCH_ROWS)):
                yield rows[part] + first, np.zeros((len(part), 0), np.int64), nodes[part]


def _levels(store: Store, hop: Hop, ways: Sequence[Way], starts: Column) -> Iterator[tuple[Column, Column]]:
    """Breadth first. A start leads to itself only if it is left by one relationship and entered by another,
    so each node is passed twice: by the branch that comes first, and by one other.
    """
    assert hop.lengths
    rows, at, branches = np.arange(len(starts)), starts, None
    once, first_branches, twice = np.zeros((3, 0), np.int64)
    if not hop.lengths[0]:
        yield rows, at
    length = 0
    while len(rows) and (length := length + 1) <= hop.lengths[1]:
        which, step, at = np.concatenate([np.zeros((3, 0), np.int64), *steps(store, hop, ways, at)], 1)
        rows, branches = rows[which], step if branches is None else branches[which]
        home = at == starts[rows]
        circled = np.unique(rows[home & ((step != branches) | (length == 1))])
        yield circled, starts[circled]

        rows, at, branches = rows[~home], at[~home], branches[~home]
        keys = at * _ROWS_AT_ONCE + rows
        new = _first_of_each(keys, ~np.isin(keys, once))
        yield rows[new], at[new]
        once, order = np.unique(np.concatenate([once, keys[new]]), return_index=True)
        first_branches = np.concatenate([first_branches, branches[new]])[order]
        again = _first_of_each(
            keys, (first_branches[np.searchsorted(once, keys)] != branches) & ~np.isin(keys, twice)
        )
        twice = np.concatenate([twice, keys[again]])
        rows, at, branches = (each[np.concatenate([new, again])] for each in (rows, at, branches))


def _first_of_each(keys: Column, among: Column) -> Column:
    return np.flatnonzero(among)[np.unique(keys[among], return_index=True)[1]]
