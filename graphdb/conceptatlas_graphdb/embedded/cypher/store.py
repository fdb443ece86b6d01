"""The graph as arrays. Each column is read from the file when a query first needs it, and then kept."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa

from conceptatlas_graphdb.embedded.cypher.frames import TABLE_SHIFT, Column, column_of, repeated, spread
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES

Kept = TypeVar("Kept")
Tables: TypeAlias = frozenset[int]
_PLACE = (1 << TABLE_SHIFT) - 1


@dataclass(frozen=True)
class Table:
    # Its label, or its relationship type.
    name: str
    properties: tuple[str, ...]
    # Matches its rows as `x`.
    pattern: str
    # The tables of a relationship's source and target.
    ends: tuple[int, ...] = ()


TABLES = (
    *(
        Table(label, tuple(field.name for field in node.properties), f"(x:{label})")
        for label, node in NODES.items()
    ),
    *(
        Table(
            edges.type.name,
            tuple(field.name for field in edges.type.properties),
            f"(a:{edges.source})-[x:{edges.type.name}]->(b:{edges.target})",
            (list(NODES).index(edges.source), list(NODES).index(edges.target)),
        )
        for edges in EDGE_TABLES.values()
    ),
)
NODE_TABLES = frozenset(range(len(NODES)))
RELATIONSHIP_TABLES = frozenset(range(len(NODES), len(TABLES)))
# Null's table is -1.
_NAMES = column_of([*(table.name for table in TABLES), None])


@dataclass(frozen=True, order=True)
class Way:
    """A table of relationships, followed forwards or backwards."""

    table: int
    backwards: bool

    @property
    def near(self) -> int:
        return TABLES[self.table].ends[self.backwards]

    @property
    def far(self) -> int:
        return TABLES[self.table].ends[not self.backwards]

    def reversed(self) -> "Way":
        return Way(self.table, not self.backwards)


def names_of(elements: Column) -> Column:
    """Each node's label, or each relationship's type."""
    names: Column = _NAMES[elements >> TABLE_SHIFT]
    return names


def within(elements: Column, tables: Tables) -> Column:
    allowed = np.zeros(len(_NAMES), bool)
    allowed[list(tables)] = True
    found: Column = allowed[elements >> TABLE_SHIFT]
    return found


class Store:
    """`scan` answers a query of Ladybug's. Threads may share one."""

    def __init__(self, scan: Callable[[str], pa.Table]) -> None:
        self._scan = scan
        self._kept: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def kept(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = make()
            found: Kept = self._kept[key]
            return found

    def forget(self) -> None:
        with self._lock:
            self._kept.clear()

    def size(self, table: int) -> int:
        query = f"MATCH {TABLES[table].pattern} RETURN count(*)"
        return self.kept(query, lambda: int(self._scan(query)[0][0].as_py()))

    def nodes(self, tables: Tables) -> Column:
        ranges = [np.arange(self.size(table)) + (table << TABLE_SHIFT) for table in sorted(tables)]
        return np.concatenate([np.arange(0), *ranges])

    def places(self, nodes: Column) -> Column:
        """Where these stand in `nodes(NODE_TABLES)`."""
        starts = np.cumsum([0, *map(self.size, sorted(NODE_TABLES))])
        places: Column = starts[nodes >> TABLE_SHIFT] + (nodes & _PLACE)
        return places

    def property(self, elements: Column, name: str) -> Column:
        values = repeated(None, len(elements))
        for table, rows in _by_table(elements):
            if name in TABLES[table].properties:
                [stored] = self._columns(table, f"x.`{name}`")
                values[rows] = column_of(_taken(stored, elements[rows] & _PLACE).to_pylist())
        return values

    def properties(self, elements: Column) -> Column:
        """For each, a map of those that are not null."""
        maps = repeated(None, len(elements))
        for table, rows in _by_table(elements):
            columns = {
                name: self.property(elements[rows], name).tolist() for name in TABLES[table].properties
            }
            maps[rows] = column_of(
                {name: values[row] for name, values in columns.items() if values[row] is not None}
                for row in range(len(rows))
            )
        return maps

    def end(self, relationships: Column, target: bool) -> Column:
        nodes = np.full(len(relationships), -1)
        for table, rows in _by_table(relationships):
            places = self._ends(table)[target][relationships[rows] & _PLACE]
            nodes[rows] = places + (TABLES[table].ends[target] << TABLE_SHIFT)
        return nodes

    def follow(
        self, ways: Sequence[Way], near: Column, far: Column | None = None
    ) -> Iterator[tuple[Column, Column, Column]]:
        """The relationships from `near`, and to `far` if given, in batches: row, relationship and far node."""
        rows_of = dict(_by_table(near))
        usable = [way for way in ways if way.near in rows_of]
        starts, counts = np.zeros((2, len(near), len(usable)), np.int64)
        for index, way in enumerate(usable):
            rows = rows_of[way.near]
            if far is not None:
                rows = rows[far[rows] >> TABLE_SHIFT == way.far]
            lowest = (near[rows] & _PLACE) << TABLE_SHIFT | (0 if far is None else far[rows] & _PLACE)
            highest = lowest | (_PLACE if far is None else 0)
            pairs = self._sorted(way)[0]
            starts[rows, index] = np.searchsorted(pairs, lowest)
            counts[rows, index] = np.searchsorted(pairs, highest, "right") - starts[rows, index]
        for cells, nth in spread(counts.ravel()):
            rows, chosen = np.divmod(cells, len(usable))
            places = starts.ravel()[cells] + nth
            relationships, reached = np.empty((2, len(cells)), np.int64)
            kept = np.ones(len(cells), bool)
            for index, way in enumerate(usable):
                here = np.flatnonzero(chosen == index)
                pairs, order = self._sorted(way)
                relationships[here] = order[places[here]] + (way.table << TABLE_SHIFT)
                reached[here] = (pairs[places[here]] & _PLACE) + (way.far << TABLE_SHIFT)
                # A loop is one relationship, whichever way it is followed.
                if way.backwards and way.reversed() in usable:
                    kept[here] = reached[here] != near[rows[here]]
            yield rows[kept], relationships[kept], reached[kept]

    def _sorted(self, way: Way) -> tuple[Column, Column]:
        """Both ends of each relationship as one number, in order; and the relationships in that order."""

        def sort() -> tuple[Column, Column]:
            ends = self._ends(way.table)
            pairs = ends[way.backwards] << TABLE_SHIFT | ends[not way.backwards]
            order = np.argsort(pairs, kind="stable")
            return pairs[order], order

        return self.kept(way, sort)

    def _ends(self, table: int) -> list[Column]:
        def read() -> list[Column]:
            offsets = self._columns(table, "offset(id(a)), offset(id(b))")
            return list(map(self._places_of, TABLES[table].ends, map(_numbers, offsets)))

        return self.kept(("ends", table), read)

    def _places_of(self, table: int, offsets: Column) -> Column:
        """A deleted node leaves a gap in Ladybug's offsets, and none among the places."""
        taken = _numbers(self._columns(table, "offset(id(x)) AS taken")[0])
        return offsets if not len(taken) or taken[-1] == len(taken) - 1 else np.searchsorted(taken, offsets)

    def _columns(self, table: int, wanted: str) -> list[pa.Array]:
        query = f"MATCH {TABLES[table].pattern} RETURN offset(id(x)), {wanted}"

        def read() -> list[pa.Array]:
            scanned = self._scan(query)
            if not scanned.num_rows:
                return [pa.nulls(0, column.type) for column in scanned.columns[1:]]
            places, *columns = map(_in_one_piece, scanned.columns)
            order = np.argsort(_numbers(places), kind="stable")
            return columns if (np.diff(order) == 1).all() else [_taken(column, order) for column in columns]

        return self.kept(query, read)


def _by_table(elements: Column) -> Iterator[tuple[int, Column]]:
    tables = elements >> TABLE_SHIFT
    for table in np.flatnonzero(np.bincount(tables + 1)[1:]).tolist():
        yield table, np.flatnonzero(tables == table)


def _in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    # A plain array holds at most 2 GB of text.
    return (column.cast(pa.large_string()) if column.type == pa.string() else column).combine_chunks()


# Arrow's own ways to and from NumPy import pandas where it is installed, which takes longer than most queries.
def _numbers(array: pa.Array) -> Column:
    return np.from_dlpack(array) if len(array) else np.arange(0)


def _taken(array: pa.Array, places: Column) -> pa.Array:
    return array.take(pa.Array.from_buffers(pa.int64(), len(places), [None, pa.py_buffer(places)]))
