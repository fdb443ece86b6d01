"""Brings a Neo4j database to one generation of an atlas, by writing only the difference.

A publish first claims the marker node. Each of its transactions then locks the marker, checks that the claim
still stands, and counts itself there. So a later publisher takes over from an earlier or dead one with no
lease to wait for, and a transaction whose commit was never acknowledged is not applied twice.
"""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import neo4j
import pyarrow.compute as pc
from neo4j.exceptions import Neo4jError

from conceptatlas_graphdb.errors import GraphConflictError, GraphUnavailableError, TableError
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.marker import FORMAT, MARKER_LABEL, MATCH_MARKER, OWNED, READ_MARKER, Marker
from conceptatlas_graphdb.neo4j.publish_plan import transactions
from conceptatlas_graphdb.neo4j.statements import (
    Statement,
    internal_ids,
    make_way_for_format_2,
    schema_statements,
)
from conceptatlas_graphdb.neo4j.tables import read_tables
from conceptatlas_graphdb.schema import EDGE_TABLES, EDGES, NODES
from conceptatlas_graphdb.tables import GraphTables, conform

BATCH_ROWS = 20_000
# How long a publish waits for a server that has gone away. A restart takes less.
PATIENCE_SECONDS = 90.0
_LONGEST_INDEXED_BYTES = 8000

# Setting a property takes the node's lock, and only what is read after that is current.
_LOCK = "SET m.id = 'marker'"
_CLAIM = (
    f"MERGE (m:{MARKER_LABEL} {{id: 'marker'}}) ON CREATE SET m.atlas = $atlas, m.format = {FORMAT} {_LOCK}"
)
_STEP = f"{MATCH_MARKER} {_LOCK} RETURN m.publisher, m.step"


def publish(
    graph: Neo4jGraph,
    tables: GraphTables,
    *,
    atlas_id: str,
    generation: str,
    previous: Callable[[str], GraphTables | None] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Write the tables, which have passed `check_tables`, and return the number of rows that differed.

    `previous` gives the tables of an earlier generation, or None if they are gone. With them the difference
    is found without reading the database. `progress` is told the rows written and the rows to write.
    """
    full = conform(tables)
    _check_indexed_values(full)
    publisher = _Publisher(graph, atlas_id, generation)
    try:
        if marker := graph.marker():
            publisher.refuse_another_atlas(marker)
        publisher.refuse_taken_ids(full)
        publisher.create_schema()
        before = publisher.claim()
        known = _known_tables(before, generation, full, previous)
        if known is None or not publisher.holds_as_much_as(known):
            known = read_tables(graph.connection, PATIENCE_SECONDS)
        changes = difference(known, full)
        total = sum(map(len, changes.values()))
        written = 0
        for statements in transactions(changes, publisher.remains(), BATCH_ROWS):
            publisher.commit(statements)
            written = min(total, written + sum(len(statement.rows) for statement in statements))
            if progress:
                progress(written, total)
        publisher.commit([], finish=True)
    except Neo4jError as error:
        publisher.refuse_if_taken_over()  # A read fails when another publisher deletes what it is reading.
        raise GraphUnavailableError(
            f"Neo4j at {graph.address} stopped the publish: {error.message}\nMend that, and publish again."
        ) from None
    return total


def _known_tables(
    marker: Marker,
    generation: str,
    tables: GraphTables,
    previous: Callable[[str], GraphTables | None] | None,
) -> GraphTables | None:
    """What the database holds, if that can be told without reading it."""
    if previous is None or marker.unfinished or marker.generation is None:
        return None
    return tables if marker.generation == generation else previous(marker.generation)


def _check_indexed_values(tables: GraphTables) -> None:
    for label, node in NODES.items():
        for field in node.properties:
            if field.kind == "string" and (field.indexed or field.name == "id"):
                values = tables[label][field.name]
                long = values.filter(pc.greater(pc.binary_length(values), _LONGEST_INDEXED_BYTES))
                if len(long):
                    raise TableError(
                        f"The {label} {field.name} that starts {long[0].as_py()[:60]!r} is too long for "
                        f"Neo4j to index (over {_LONGEST_INDEXED_BYTES:,} bytes). Shorten it in its source."
                    )


class _NodeIds:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction
        self._found: dict[str, dict[str, int]] = {label: {} for label in NODES}

    def of(self, label: str, ids: list[str]) -> list[int]:
        """Neo4j's internal ids of these nodes, with -1, which matches nothing, for one that is missing."""
        found = self._found[label]
        if wanted := sorted(set(ids) - found.keys()):
            places, internal = self._transaction.run(internal_ids(label), id=wanted).single(strict=True)
            found.update(zip((wanted[place] for place in places), internal, strict=True))
        return [found.get(node_id, -1) for node_id in ids]


class _Publisher:
    def __init__(self, graph: Neo4jGraph, atlas_id: str, generation: str) -> None:
        self._connection = graph.connection
        self._atlas_id = atlas_id
        self._generation = generation
        self._token = uuid.uuid4().hex
        self._step = 0
        self._has_claimed = False

    def refuse_another_atlas(self, marker: Marker) -> None:
        if marker.atlas_id != self._atlas_id:
            raise GraphConflictError(
                f"Neo4j at {self._connection.address} holds another atlas ({marker.atlas_id}). Use another "
                f"server, or let this atlas replace it by running there: MATCH (m:{MARKER_LABEL}) DELETE m"
            )

    def refuse_taken_ids(self, tables: GraphTables) -> None:
        """Of the user's own nodes, or of an imported export, which has the atlas's ids but not its flags."""
        for label in NODES:
            [[ids]] = self._read(f"MATCH (n:{label}) WHERE n.{OWNED} IS NULL RETURN collect(n.id)")
            theirs = {node_id for node_id in ids if isinstance(node_id, str)}
            if theirs and (shared := theirs.intersection(tables[label]["id"].to_pylist())):
                raise GraphConflictError(
                    f"Neo4j at {self._connection.address} holds {label} nodes that no publish wrote and that have "
                    f"this atlas's ids ({len(shared):,}, such as {min(shared)!r}). Nothing was written there. Give "
                    "them another id or label, or use an empty database, and run the command again."
                )

    def create_schema(self) -> None:
        def work(transaction: neo4j.Transaction) -> None:
            for statement in schema_statements():
                transaction.run(statement).consume()

        try:
            self._write(work)
        except Neo4jError as error:
            # IF NOT EXISTS does not cover a rule that another publisher is making at this moment.
            if "AlreadyExists" not in (error.code or ""):
                raise
            self._write(work)
        self._read("CALL db.awaitIndexes(600)")

    def claim(self) -> Marker:
        """Take over the marker, and return what it said until now."""

        def work(transaction: neo4j.Transaction) -> Marker:
            transaction.run(_CLAIM, atlas=self._atlas_id).consume()
            before = Marker(*transaction.run(READ_MARKER).single(strict=True))
            self.refuse_another_atlas(before)
            if transaction.run(f"{MATCH_MARKER} RETURN m.format IS NULL").single(strict=True)[0]:
                for statement in (*make_way_for_format_2(), f"{MATCH_MARKER} SET m.format = {FORMAT}"):
                    transaction.run(statement).consume()
            claim = f"{MATCH_MARKER} SET m.publishing = $generation, m.publisher = $token, m.step = 0"
            transaction.run(claim, generation=self._generation, token=self._token).consume()
            return before

        marker: Marker = self._write(work)
        self._has_claimed = True
        return marker

    def refuse_if_taken_over(self) -> None:
        with suppress(Neo4jError):
            if self._has_claimed and self._read(f"{MATCH_MARKER} RETURN m.publisher") != [[self._token]]:
                raise self._taken_over() from None

    def holds_as_much_as(self, tables: GraphTables) -> bool:
        """False if a user has deleted some of the atlas. Neo4j keeps these counts, so they cost nothing."""
        expected = dict.fromkeys([*NODES, *EDGES], 0)
        for key, table in tables.items():
            expected[EDGE_TABLES[key].type.name if key in EDGE_TABLES else key] += len(table)
        patterns = {name: f"(:{name})" if name in NODES else f"()-[:{name}]->()" for name in expected}
        return all(self._count(patterns[name]) >= rows for name, rows in expected.items() if rows)

    def remains(self) -> list[str]:
        labels = [label for label in NODES if self._count(f"(:Removed{label})")]
        return labels + [name for name in EDGES if self._count(f"()-[:REMOVED_{name}]->()")]

    def commit(self, statements: Sequence[Statement], finish: bool = False) -> None:
        self._step += 1

        def work(transaction: neo4j.Transaction) -> None:
            token, step = transaction.run(_STEP).single() or (None, None)
            if token != self._token:
                raise self._taken_over()
            if step == self._step:
                return
            # Internal ids hold only within a transaction.
            node_ids = _NodeIds(transaction)
            for statement in statements:
                self._apply(transaction, statement, node_ids)
            done = ", m.generation = m.publishing REMOVE m.publishing" if finish else ""
            transaction.run(f"{MATCH_MARKER} SET m.step = $step{done}", step=self._step).consume()

        self._write(work)

    def _apply(self, transaction: neo4j.Transaction, statement: Statement, node_ids: _NodeIds) -> None:
        columns = statement.rows.to_pydict()
        if statement.ends:
            columns["source"] = node_ids.of(statement.ends.source, columns["source"])
            columns["target"] = node_ids.of(statement.ends.target, columns["target"])
        written = transaction.run(statement.text, columns).single(strict=True)[0]
        if written != len(statement.rows):
            raise GraphConflictError(
                f"The atlas's nodes or edges were changed by hand in Neo4j at {self._connection.address}. "
                "Publish again to restore them."
            )

    def _taken_over(self) -> GraphConflictError:
        return GraphConflictError(
            f"Another publish to {self._connection.address} has taken over from this one."
        )

    def _count(self, pattern: str) -> int:
        return int(self._read(f"MATCH {pattern} RETURN count(*)")[0][0])

    def _read(self, query: str) -> list[Any]:
        return self._connection.read(query, PATIENCE_SECONDS)

    def _write(self, work: Callable[[neo4j.Transaction], Any]) -> Any:
        def in_transaction(session: neo4j.Session) -> Any:
            with session.begin_transaction() as transaction:
                return work(transaction)

        return self._connection.attempt(in_transaction, write=True, patience=PATIENCE_SECONDS)
