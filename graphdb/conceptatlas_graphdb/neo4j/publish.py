"""Brings a Neo4j database to one generation of an atlas, by writing only the difference.

A small change is one transaction. Anything else claims the marker, is written in shares, and moves the marker
when all of them are done.
"""

import json
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

import neo4j
import pyarrow as pa
import pyarrow.compute as pc
from neo4j.exceptions import Neo4jError

from conceptatlas_graphdb.errors import GraphConflictError, TableError
from conceptatlas_graphdb.neo4j import statements as cypher
from conceptatlas_graphdb.neo4j.difference import TableChange
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.marker import (
    FORMAT,
    LOCK_MARKER,
    MARKER_LABEL,
    MATCH_MARKER,
    OWNED,
    READ_MARKER,
    Marker,
)
from conceptatlas_graphdb.neo4j.publish_plan import PHASES, SHARED_LABELS, statements_of
from conceptatlas_graphdb.neo4j.shares import Outcome, Share, blocks_of, shared_out, write_share
from conceptatlas_graphdb.neo4j.tables import StoredParts
from conceptatlas_graphdb.neo4j.writing import (
    PATIENCE_SECONDS,
    ChangedByHandError,
    apply,
    read,
    remains_in,
    stopped,
    taken_over,
    write,
    write_one,
)
from conceptatlas_graphdb.parts import GraphParts, WholeTables, all_ids
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from conceptatlas_graphdb.tables import GraphTables

# Stands for a generation's name where the database holds nothing.
EMPTY = ""
_LONGEST_INDEXED_BYTES = 8000
_INDEXED = {
    label: [field.name for field in node.properties if field.indexed and field.kind == "string"]
    for label, node in NODES.items()
}
_MINE = f"{LOCK_MARKER} WHERE m.publisher = $token"
_DELETE_SHARES = f"MATCH (s:{MARKER_LABEL}) WHERE s.id <> 'marker' DELETE s"

# Calls `write_share` for each, anywhere and in any order. It is told which generation the database held, or
# None where that is not known. It gives None for a share that raised `ChangedByHandError`.
Workers = Callable[[Sequence[Share], str | None], Iterable[Outcome | None]]


def publish_change(
    graph: Neo4jGraph, changes: Mapping[str, TableChange], *, atlas_id: str, earlier: str, generation: str
) -> int | None:
    """The number of rows written. None, with nothing written, where the database needs `publish`."""
    for label in NODES.keys() & changes.keys():
        _check_indexed_values(label, changes[label].added)
        _check_indexed_values(label, changes[label].changed)
    connection, token = graph.connection, uuid.uuid4().hex

    def work(remains: list[str], transaction: neo4j.Transaction) -> None:
        found = transaction.run(f"{_MINE} RETURN m.generation, m.rows", token=token).single()
        if found is None:
            raise taken_over(connection)
        if found[0] == earlier:
            apply(transaction, (each for phase in PHASES for each in statements_of(phase, changes, remains)))
            rows = Counter(json.loads(found[1]))
            rows.update({key: len(change.added) - len(change.removed) for key, change in changes.items()})
            move = f"{MATCH_MARKER} SET m.generation = $generation, m.rows = $rows"
            transaction.run(move, generation=generation, rows=json.dumps(rows)).consume()

    # Neo4j shows a commit to readers piece by piece, so they are warned before it and told after it.
    warn = f"""
        {LOCK_MARKER} WHERE m.atlas = $atlas AND m.generation = $earlier AND (m.publishing IS NULL OR m.whole)
        SET m.publishing = $generation, m.whole = true, m.publisher = $token RETURN 1"""
    try:
        if not write_one(
            connection, warn, atlas=atlas_id, earlier=earlier, generation=generation, token=token
        ):
            return None
        try:
            write(connection, partial(work, remains_in(connection)))
        except ChangedByHandError:
            write_one(connection, f"{_MINE} REMOVE m.whole", token=token)
            return None
        write_one(connection, f"{_MINE} REMOVE m.publishing, m.whole", token=token)
    except Neo4jError:  # Such as too little memory for one transaction.
        return None
    return sum(map(len, changes.values()))


def publish(
    graph: Neo4jGraph,
    new: GraphParts | GraphTables,
    *,
    atlas_id: str,
    generation: str,
    previous: Callable[[str], GraphParts | None] = lambda generation: None,
    workers: Workers | None = None,
) -> int:
    """Write a graph that would pass `check_tables`, and return the number of rows that differed.

    `previous` gives an earlier generation, or None if it is gone. With it the difference is found without
    reading the database.
    """
    parts = WholeTables(new) if isinstance(new, Mapping) else new
    publisher = _Publisher(graph, parts, atlas_id, generation, previous, workers)
    try:
        # Rows that are not as they were left send it round again, to compare.
        for _ in range(2):
            if (written := publisher.run()) is not None:
                return written
        raise ChangedByHandError
    except Neo4jError as error:
        publisher.refuse_if_taken_over()  # A read fails when another publisher deletes what it is reading.
        raise stopped(graph.connection, error) from None


def _check_indexed_values(label: str, table: pa.Table) -> None:
    for name in {"id", *_INDEXED[label]}.intersection(table.column_names):
        long = table[name].filter(pc.greater(pc.binary_length(table[name]), _LONGEST_INDEXED_BYTES))
        if len(long):
            raise TableError(
                f"The {label} {name} that starts {long[0].as_py()[:60]!r} is too long for "
                f"Neo4j to index (over {_LONGEST_INDEXED_BYTES:,} bytes). Shorten it in its source."
            )


class _Publisher:
    def __init__(
        self,
        graph: Neo4jGraph,
        new: GraphParts,
        atlas_id: str,
        generation: str,
        previous: Callable[[str], GraphParts | None],
        workers: Workers | None,
    ) -> None:
        self._graph, self._connection = graph, graph.connection
        self._new, self._atlas_id, self._generation = new, atlas_id, generation
        self._previous, self._workers = previous, workers or self._write_here
        self._token: str | None = None

    def run(self) -> int | None:
        if marker := self._graph.marker():
            self._refuse_another_atlas(marker)
            if marker == Marker(self._atlas_id, self._generation, False) and self._has_lost_nothing():
                return 0
        self._refuse_unfit_nodes()
        self._create(cypher.constraints([MARKER_LABEL]))
        held = self._claim().holds
        remains = remains_in(self._connection)
        if not remains and not any(self._counts(NODES).values()):
            held = EMPTY
        elif not (held and self._parts_of(held) and self._has_lost_nothing()):
            held = None
        # An index is made far sooner from finished rows than row by row, so a first load makes each late.
        needed = {
            "nodes": [],
            "documents": [*cypher.constraints(SHARED_LABELS)],
            "edges": [*cypher.constraints(["Document"]), *cypher.indexes()],
        }
        if held != EMPTY:
            needed = {"nodes": needed["documents"] + needed["edges"]}
        self._create(needed.pop("nodes"))
        old = self._parts_of(held) or StoredParts(self._connection, PATIENCE_SECONDS)
        blocks = list(blocks_of(self._new, old))
        written, rows = 0, Counter[str]()
        for phase in PHASES:
            self._create(needed.get(phase, ()))
            shares = [
                Share(f"{self._token} {phase} {number}", phase, group, remains)
                for number, group in enumerate(shared_out(phase, blocks))
            ]
            self._as_owner(
                f"FOREACH (id IN $ids | MERGE (s:{MARKER_LABEL} {{id: id}}) SET s.done = 0)",
                ids=[share.id for share in shares],
            )
            for outcome in self._workers(shares, held):
                if outcome is None:
                    return None
                written += outcome.written
                rows.update(outcome.held)
        self._as_owner(
            f"SET m.generation = $generation, m.rows = $rows REMOVE m.publishing WITH m OPTIONAL {_DELETE_SHARES}",
            generation=self._generation,
            rows=json.dumps(rows),
        )
        return written

    def refuse_if_taken_over(self) -> None:
        with suppress(Neo4jError):
            if self._token and read(self._connection, f"{MATCH_MARKER} RETURN m.publisher") != [
                [self._token]
            ]:
                raise taken_over(self._connection) from None

    def _parts_of(self, generation: str | None) -> GraphParts | None:
        if generation is None:
            return None
        if generation == self._generation:
            return self._new
        return WholeTables({}) if generation == EMPTY else self._previous(generation)

    def _write_here(self, shares: Sequence[Share], held: str | None) -> Iterable[Outcome | None]:
        old = self._parts_of(held)
        try:
            return [write_share(self._connection, share, self._new, old) for share in shares]
        except ChangedByHandError:
            return [None]

    def _refuse_another_atlas(self, marker: Marker) -> None:
        if marker.atlas_id != self._atlas_id:
            raise GraphConflictError(
                f"Neo4j at {self._connection.address} holds another atlas ({marker.atlas_id}). Use another "
                f"server, or let this atlas replace it by running there: MATCH (m:{MARKER_LABEL}) DELETE m"
            )

    def _refuse_unfit_nodes(self) -> None:
        """Ids may be taken by the user's nodes, or by an imported export, which lacks the atlas's flags."""
        for label in NODES:
            for block in self._new.blocks(label):
                nodes = self._new.rows(block, [label])[label] if _INDEXED[label] else pa.table({"id": block})
                _check_indexed_values(label, nodes)
            [[ids]] = read(
                self._connection, f"MATCH (n:{label}) WHERE n.{OWNED} IS NULL RETURN collect(n.id)"
            )
            theirs = {node_id for node_id in ids if isinstance(node_id, str)}
            if theirs and (shared := theirs.intersection(all_ids(self._new, label).to_pylist())):
                raise GraphConflictError(
                    f"Neo4j at {self._connection.address} holds {label} nodes that no publish wrote and that have "
                    f"this atlas's ids ({len(shared):,}, such as {min(shared)!r}). Nothing was written there. Give "
                    "them another id or label, or use an empty database, and run the command again."
                )

    def _create(self, rules: Iterable[str]) -> None:
        if not (statements := list(rules)):
            return

        def work(transaction: neo4j.Transaction) -> None:
            for statement in statements:
                transaction.run(statement).consume()

        try:
            write(self._connection, work)
        except Neo4jError as error:
            # IF NOT EXISTS does not cover a rule that another publisher is making at this moment.
            if "AlreadyExists" not in (error.code or ""):
                raise
            write(self._connection, work)
        read(self._connection, "CALL db.awaitIndexes(86400)")

    def _claim(self) -> Marker:
        """Take over the marker, and return what it said until now."""
        token = uuid.uuid4().hex

        def work(transaction: neo4j.Transaction) -> Marker:
            create = f"MERGE (m:{MARKER_LABEL} {{id: 'marker'}}) ON CREATE SET m.atlas = $atlas, m.format = {FORMAT}"
            transaction.run(create, atlas=self._atlas_id).consume()
            if transaction.run(f"{LOCK_MARKER} RETURN m.format IS NULL").single(strict=True)[0]:
                for statement in (*cypher.make_way_for_format_2(), f"{MATCH_MARKER} SET m.format = {FORMAT}"):
                    transaction.run(statement).consume()
            before = Marker(*transaction.run(READ_MARKER).single(strict=True))
            self._refuse_another_atlas(before)
            claim = (
                f"{MATCH_MARKER} SET m.publishing = $generation, m.publisher = $token REMOVE m.whole, m.step"
            )
            transaction.run(claim, generation=self._generation, token=token).consume()
            transaction.run(_DELETE_SHARES).consume()
            return before

        marker = write(self._connection, work)
        self._token = token
        return marker

    def _as_owner(self, clauses: str, **parameters: object) -> None:
        if not write_one(self._connection, f"{_MINE} {clauses} RETURN 1", token=self._token, **parameters):
            raise taken_over(self._connection)

    def _has_lost_nothing(self) -> bool:
        """False if a user has deleted some of the atlas."""
        [[rows]] = read(self._connection, f"OPTIONAL {MATCH_MARKER} RETURN coalesce(m.rows, '{{}}')")
        expected = Counter[str]()
        for key, count in json.loads(rows).items():
            expected[EDGE_TABLES[key].type.name if key in EDGE_TABLES else key] += count
        found = self._counts(expected)
        return all(found[name] >= count for name, count in expected.items())

    def _counts(self, names: Iterable[str]) -> dict[str, int]:
        """Of labels and types. Neo4j keeps these counts, so they cost nothing."""
        patterns = {name: f"(:{name})" if name in NODES else f"()-[:{name}]->()" for name in names}
        return {
            name: read(self._connection, f"MATCH {pattern} RETURN count(*)")[0][0]
            for name, pattern in patterns.items()
        }
