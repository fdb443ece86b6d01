"""Cuts a difference into transactions, in an order that keeps the graph sound after each of them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb.neo4j import statements as cypher
from conceptatlas_graphdb.neo4j.difference import TableChange
from conceptatlas_graphdb.neo4j.statements import Statement
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES, EdgeTable


def transactions(
    changes: Mapping[str, TableChange], remains: Collection[str], batch_rows: int
) -> Iterator[list[Statement]]:
    """`remains` are the labels and types of which the database holds a `Removed<Label>` or a `REMOVED_<TYPE>`."""
    labels = [label for label in NODES if label != "Document"]
    shared = [edges for edges in EDGE_TABLES.values() if _document_column(edges) is None]

    first = []
    for label in labels:
        first += _node_writes(label, changes[label], remains)
    # Old dependencies go before new ones come, so the two generations never make a cycle together.
    first += [cypher.remove_edges(edges, changes[edges.key].removed) for edges in shared]
    last = []
    for edges in shared:
        last += _edge_writes(edges, changes[edges.key], remains)
    last += [cypher.remove_nodes(label, changes[label].removed) for label in labels]

    yield from _in_slices(first, batch_rows)
    yield from _by_document(_document_statements(changes, remains), batch_rows)
    yield from _in_slices(last, batch_rows)


def _document_column(edges: EdgeTable) -> str | None:
    """The column that names the one document which the edge belongs to."""
    if edges.type.parallel_by == "document":
        return "document"
    return "source" if edges.source == "Document" and edges.target != "Document" else None


def _node_writes(label: str, change: TableChange, remains: Collection[str]) -> list[Statement]:
    writes = [cypher.add_nodes(label, change.added), cypher.change_nodes(label, change.changed)]
    return [cypher.restore_nodes(label, change.added), *writes] if label in remains else writes


def _edge_writes(edges: EdgeTable, change: TableChange, remains: Collection[str]) -> list[Statement]:
    writes = [cypher.change_edges(edges, change.changed), cypher.add_edges(edges, change.added)]
    return [*writes, cypher.restore_edges(edges, change.added)] if edges.type.name in remains else writes


def _document_statements(
    changes: Mapping[str, TableChange], remains: Collection[str]
) -> list[tuple[Statement, str]]:
    """All that changes about documents, each statement with the column that names the document."""
    statements = [(write, "id") for write in _node_writes("Document", changes["Document"], remains)]
    for key, edges in EDGE_TABLES.items():
        if column := _document_column(edges):
            writes = [
                cypher.remove_edges(edges, changes[key].removed),
                *_edge_writes(edges, changes[key], remains),
            ]
            statements += [(write, column) for write in writes]
    statements.append((cypher.remove_nodes("Document", changes["Document"].removed), "id"))
    return [(statement, column) for statement, column in statements if len(statement.rows)]


def _in_slices(statements: list[Statement], batch_rows: int) -> Iterator[list[Statement]]:
    for statement in statements:
        for start in range(0, len(statement.rows), batch_rows):
            yield [replace(statement, rows=statement.rows.slice(start, batch_rows))]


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
