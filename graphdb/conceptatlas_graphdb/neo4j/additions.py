"""What a user has added to a published atlas, read from one database to be written to a fresh copy of it."""

from dataclasses import dataclass
from typing import Any

import neo4j

from conceptatlas_graphdb.neo4j.connection import Neo4jConnection
from conceptatlas_graphdb.neo4j.marker import MARKER_LABEL, OWNED
from conceptatlas_graphdb.schema import EDGES, NODES

_BATCH_ROWS = 5000
_OURS = {name: [OWNED, *(field.name for field in kind.properties)] for name, kind in (NODES | EDGES).items()}
_PARALLEL_BY = [edge.parallel_by for edge in EDGES.values() if edge.parallel_by]

_READ_EDGES = f"""
    MATCH (a)-[r]->(b) WHERE r.{OWNED} IS NULL OR any(key IN keys(r) WHERE NOT key IN $ours[type(r)])
    RETURN {{source: elementId(a), target: elementId(b), type: type(r), values: properties(r)}}"""
_READ_NODES = f"""
    MATCH (n) WHERE NOT n:{MARKER_LABEL} AND (n.{OWNED} IS NULL OR size(labels(n)) <> 1 OR elementId(n) IN $ends
        OR any(key IN keys(n) WHERE NOT key IN $ours[labels(n)[0]]))
    RETURN {{was: elementId(n), labels: labels(n), values: properties(n)}}"""
_READ_RULES = (
    "SHOW CONSTRAINTS YIELD * WHERE NOT name STARTS WITH 'conceptatlas_' RETURN createStatement",
    "SHOW INDEXES YIELD * WHERE NOT name STARTS WITH 'conceptatlas_' AND type <> 'LOOKUP' "
    "AND owningConstraint IS NULL RETURN createStatement",
)
_SET_NODE = "SET n += row.values, n:$(row.labels) RETURN row.was, elementId(n)"
_ENDS = "MATCH (a) WHERE elementId(a) = row.source MATCH (b) WHERE elementId(b) = row.target WITH a, b, row"
_NEW_EDGE = f"{_ENDS} CREATE (a)-[r:$(row.type)]->(b) SET r = row.values"
_ATLAS_EDGE = f"""
    {_ENDS} MATCH (a)-[r]->(b) WHERE type(r) = row.type AND r.{OWNED}
        AND all(key IN {_PARALLEL_BY} WHERE coalesce(r[key] = row.values[key], true))
    SET r += row.values"""


@dataclass(frozen=True)
class Additions:
    """The user's nodes, edges, constraints and indexes, and the atlas's nodes and edges that they touch."""

    nodes: list[dict[str, Any]]
    edges: list[dict[str, Any]]
    rules: list[str]

    def __bool__(self) -> bool:
        return bool(self.nodes or self.rules)


def read_additions(connection: Neo4jConnection) -> Additions:
    edges = [edge for (edge,) in connection.read(_READ_EDGES, ours=_OURS)]
    ends = list({edge[end] for edge in edges for end in ("source", "target")})
    nodes = [node for (node,) in connection.read(_READ_NODES, ours=_OURS, ends=ends)]
    return Additions(nodes, edges, [rule for query in _READ_RULES for (rule,) in connection.read(query)])


def write_additions(connection: Neo4jConnection, additions: Additions) -> None:
    """The database holds the same generation as the one that they were read from, and nothing else."""

    def work(session: neo4j.Session) -> None:
        def for_each(rows: list[dict[str, Any]], clauses: str) -> list[Any]:
            batches = (rows[start : start + _BATCH_ROWS] for start in range(0, len(rows), _BATCH_ROWS))
            query = f"UNWIND $rows AS row {clauses}"
            return [record for batch in batches for record in session.run(query, rows=batch).values()]

        now: dict[str, str] = {}
        for label in NODES:
            ours = [node for node in additions.nodes if OWNED in node["values"] and label in node["labels"]]
            now.update(for_each(ours, f"MATCH (n:{label} {{id: row.values.id}}) {_SET_NODE}"))
        now.update(
            for_each([node for node in additions.nodes if node["was"] not in now], f"CREATE (n) {_SET_NODE}")
        )
        edges = [edge | {end: now[edge[end]] for end in ("source", "target")} for edge in additions.edges]
        for_each([edge for edge in edges if OWNED in edge["values"]], _ATLAS_EDGE)
        for_each([edge for edge in edges if OWNED not in edge["values"]], _NEW_EDGE)
        for rule in additions.rules:
            session.run(rule).consume()

    connection.attempt(work, write=True, patience=0)
