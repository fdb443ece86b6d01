"""Orders a difference's statements, so that the graph is sound after each transaction.

Shared nodes come first, and old shared edges go, so that two generations never make a cycle together. Each
document then changes with all its own edges. Last, new shared edges come and old shared nodes go.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb.neo4j import statements as cypher
from conceptatlas_graphdb.neo4j.difference import TableChange
from conceptatlas_graphdb.neo4j.statements import Statement
from conceptatlas_graphdb.parts import OWNERS, TABLES_OF
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES, EdgeTable

Phase: TypeAlias = Literal["nodes", "documents", "edges"]
PHASES: tuple[Phase, ...] = ("nodes", "documents", "edges")
SHARED_LABELS = [label for label in NODES if label != "Document"]
# A citation of another document must wait until that one is there.
_OWN_EDGES = [key for key in TABLES_OF["Document"][1:] if EDGE_TABLES[key].target != "Document"]
_SHARED_EDGES = [key for key in EDGE_TABLES if key not in _OWN_EDGES]


def tables_in(phase: Phase, label: str, are_leaving: bool) -> list[str]:
    """Those that a phase writes, for nodes that the generation has or for nodes that it has lost."""
    if phase == "documents":
        return [label, *_OWN_EDGES] if label == "Document" else []
    nodes = [label] if label in SHARED_LABELS else []
    edges = [key for key in TABLES_OF[label] if key in _SHARED_EDGES]
    if are_leaving:
        return edges if phase == "nodes" else nodes
    return nodes + edges if phase == "nodes" else edges


def statements_of(
    phase: Phase, changes: Mapping[str, TableChange], remains: Collection[str]
) -> list[Statement]:
    """`remains` are the labels and types in the database that start with `Removed` or `REMOVED_`."""

    def among(keys: list[str]) -> list[tuple[str, TableChange]]:
        return [(key, changes[key]) for key in keys if key in changes]

    made: list[Statement] = []
    for label, change in among(SHARED_LABELS if phase == "nodes" else ["Document"] * (phase == "documents")):
        made += _node_writes(label, change, remains)
    for key, change in among(_OWN_EDGES if phase == "documents" else _SHARED_EDGES):
        if phase != "edges":
            made.append(cypher.remove_edges(EDGE_TABLES[key], change.removed))
        if phase != "nodes":
            made += _edge_writes(EDGE_TABLES[key], change, remains)
    for label, change in among(SHARED_LABELS if phase == "edges" else ["Document"] * (phase == "documents")):
        made.append(cypher.remove_nodes(label, change.removed))
    return [statement for statement in made if len(statement.rows)]


def transactions(phase: Phase, statements: list[Statement], batch_rows: int) -> Iterator[list[Statement]]:
    if phase == "documents":
        named = [(each, OWNERS[each.ends.key][1] if each.ends else "id") for each in statements]
        yield from _by_document(named, batch_rows)
        return
    for statement in statements:
        for start in range(0, len(statement.rows), batch_rows):
            yield [replace(statement, rows=statement.rows.slice(start, batch_rows))]


def _node_writes(label: str, change: TableChange, remains: Collection[str]) -> list[Statement]:
    adds = (
        [cypher.restore_nodes, cypher.add_or_fill_nodes]
        if f"Removed{label}" in remains
        else [cypher.add_nodes]
    )
    return [*(add(label, change.added) for add in adds), cypher.change_nodes(label, change.changed)]


def _edge_writes(edges: EdgeTable, change: TableChange, remains: Collection[str]) -> list[Statement]:
    writes = [cypher.change_edges(edges, change.changed), cypher.add_edges(edges, change.added)]
    may_return = f"REMOVED_{edges.type.name}" in remains
    return [*writes, cypher.restore_edges(edges, change.added)] if may_return else writes


def _by_document(statements: list[tuple[Statement, str]], batch_rows: int) -> Iterator[list[Statement]]:
    """Transactions of about `batch_rows` rows, with all the rows of any one document in the same one."""
    if not statements:
        return
    chunks = [chunk for statement, column in statements for chunk in statement.rows[column].chunks]
    documents = pc.dictionary_encode(pa.chunked_array(chunks).combine_chunks()).indices.to_numpy()
    sizes = np.bincount(documents)
    batch_of_document = (np.cumsum(sizes) - sizes) // batch_rows
    boundaries = np.cumsum([len(statement.rows) for statement, _ in statements])[:-1]
    batch_of_row = np.split(batch_of_document[documents], boundaries)
    for batch in np.unique(batch_of_document):
        parts = [
            replace(statement, rows=statement.rows.filter(batches == batch))
            for (statement, _), batches in zip(statements, batch_of_row, strict=True)
        ]
        yield [part for part in parts if len(part.rows)]
