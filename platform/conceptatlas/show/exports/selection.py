"""The part of the graph that an export holds."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_graphdb.schema import EDGE_TABLES, EDGES, NODES, EdgeTable
from conceptatlas_graphdb.tables import GraphTables, conform


@dataclass(frozen=True)
class Subgraph:
    """Node tables by label, and edge tables by their key in the schema."""

    nodes: dict[str, pa.Table]
    edges: dict[str, pa.Table]

    @property
    def tables(self) -> dict[str, pa.Table]:
        return self.nodes | self.edges

    def edge_tables(self) -> list[tuple[EdgeTable, pa.Table]]:
        return [(EDGE_TABLES[key], table) for key, table in self.edges.items()]


def subgraph_of(snapshot: Snapshot, nodes: Iterable[str] = (), edges: Iterable[str] = ()) -> Subgraph:
    return select(GraphView(snapshot.artifacts).tables(), nodes, edges)


def select(tables: GraphTables, nodes: Iterable[str] = (), edges: Iterable[str] = ()) -> Subgraph:
    """The named labels and the edges among them. Naming edge types leaves only the nodes that they touch."""
    labels, types = _known(nodes, NODES, "node label"), _known(edges, EDGES, "edge type")
    full = conform(tables)
    joining = [
        table
        for table in EDGE_TABLES.values()
        if (not types or table.type.name in types) and (not labels or {table.source, table.target} <= labels)
    ]
    if lost := types - {table.type.name for table in joining}:
        raise InputError(
            f"{min(lost)} joins other nodes than {' and '.join(sorted(labels))}. Name both ends."
        )
    if types:
        touched = {label: _touched(full, label, joining) for label in NODES}
        kept = {label: table for label, table in touched.items() if table is not None}
    else:
        kept = {label: full[label] for label in NODES if not labels or label in labels}
    return Subgraph(kept, {table.key: full[table.key] for table in joining})


def _known(names: Iterable[str], choices: Collection[str], what: str) -> set[str]:
    spellings = {choice.lower(): choice for choice in choices}
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name.lower() not in spellings:
            raise InputError(f"There is no {what} {name!r}. Choose from {', '.join(choices)}.")
    return {spellings[name.lower()] for name in names}


def _touched(tables: GraphTables, label: str, joining: list[EdgeTable]) -> pa.Table | None:
    ends = [
        tables[edges.key][end].combine_chunks()
        for edges in joining
        for end, end_label in (("source", edges.source), ("target", edges.target))
        if end_label == label
    ]
    if not ends:
        return None
    return tables[label].filter(pc.is_in(tables[label]["id"], value_set=pa.concat_arrays(ends)))


def rows_of(table: pa.Table) -> Iterator[dict[str, Any]]:
    """A few thousand at a time, since millions of dicts would not fit in memory."""
    for batch in table.to_batches(4096):
        yield from batch.to_pylist()
