"""A graph that is read a block of nodes at a time, so that no process holds all of it.

Every row belongs to one node: a node's row to itself, a link of a map to its document, and any other edge to
its source.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from conceptatlas_graphdb.tables import TABLE_SCHEMAS, GraphTables, conform

BLOCK_DOCUMENTS = 2_500
BLOCK_NODES = 25_000


def _owner(key: str) -> tuple[str, str]:
    if key in NODES:
        return key, "id"
    edges = EDGE_TABLES[key]
    return ("Document", "document") if edges.type.parallel_by == "document" else (edges.source, "source")


# For each table, the label of the nodes that its rows belong to, and the column that names them.
OWNERS = {key: _owner(key) for key in TABLE_SCHEMAS}
TABLES_OF = {label: [key for key in OWNERS if OWNERS[key][0] == label] for label in NODES}


class GraphParts(Protocol):
    def blocks(self, label: str) -> list[pa.Array]:
        """The ids of all the nodes, in blocks whose rows are cheap to read together."""

    def rows(self, ids: pa.Array, keys: Sequence[str]) -> GraphTables:
        """What belongs to these nodes in these tables, all of one label's. An unknown id has no rows."""


class WholeTables:
    """The parts of a graph that is in memory."""

    def __init__(self, tables: GraphTables) -> None:
        self._tables = conform(tables)

    def blocks(self, label: str) -> list[pa.Array]:
        return in_blocks(label, self._tables[label]["id"].combine_chunks())

    def rows(self, ids: pa.Array, keys: Sequence[str]) -> GraphTables:
        return {
            key: self._tables[key].filter(pc.is_in(self._tables[key][OWNERS[key][1]], ids)) for key in keys
        }


def in_blocks(label: str, ids: pa.Array) -> list[pa.Array]:
    size = BLOCK_DOCUMENTS if label == "Document" else BLOCK_NODES
    return [ids.slice(start, size) for start in range(0, len(ids), size)]


def all_ids(graph: GraphParts, label: str) -> pa.Array:
    return pa.chunked_array(graph.blocks(label), pa.string()).combine_chunks()


def each_part(graph: GraphParts) -> Iterator[GraphTables]:
    return (graph.rows(ids, TABLES_OF[label]) for label in NODES for ids in graph.blocks(label))
