"""Reads back what the atlas has written to Neo4j, as graph tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from conceptatlas_graphdb.neo4j.connection import Neo4jConnection
from conceptatlas_graphdb.neo4j.marker import OWNED
from conceptatlas_graphdb.neo4j.statements import links_of
from conceptatlas_graphdb.parts import OWNERS, each_part, in_blocks
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import TABLE_SCHEMAS, GraphTables

_PAGE_NODES = 100_000


@dataclass(frozen=True)
class StoredParts:
    connection: Neo4jConnection
    patience: float

    def blocks(self, label: str) -> list[pa.Array]:
        query = f"""
            MATCH (n:{label}) USING INDEX n:{label}(id) WHERE n.id >= $first
            WITH n ORDER BY n.id LIMIT {_PAGE_NODES}
            RETURN max(n.id), collect(CASE WHEN n.{OWNED} THEN n.id END)"""
        blocks: list[pa.Array] = []
        first = ""
        while True:
            [[last, ids]] = self.connection.read(query, self.patience, first=first)
            if last is None:
                return blocks
            blocks += in_blocks(label, pa.array(ids, pa.string()))
            first = last + "\0"

    def rows(self, ids: pa.Array, keys: Sequence[str]) -> GraphTables:
        wanted = ids.to_pylist()
        answers = {key: self.connection.read(_rows_query(key), self.patience, ids=wanted) for key in keys}
        return {key: _to_table(rows, TABLE_SCHEMAS[key]) for key, [[rows]] in answers.items()}


def read_tables(connection: Neo4jConnection, patience: float) -> dict[str, pa.Table]:
    parts = list(each_part(StoredParts(connection, patience)))
    return {
        key: pa.concat_tables([schema.empty_table(), *(part[key] for part in parts if key in part)])
        for key, schema in TABLE_SCHEMAS.items()
    }


def _rows_query(key: str) -> str:
    label, names = OWNERS[key][0], TABLE_SCHEMAS[key].names
    find = f"MATCH (a:{label} {{id: id}}) USING INDEX a:{label}(id)"
    if edges := EDGE_TABLES.get(key):
        leaving = f"{find} WITH a MATCH (a)-[r:{edges.type.name}]->(b:{edges.target})"
        find = f"{links_of('id') if key == 'LINKED' else leaving} WHERE r.{OWNED}"
        values = ["a.id", "b.id", *(f"r.`{name}`" for name in names[2:])]
    else:
        find, values = f"{find} WHERE a.{OWNED}", [f"a.`{name}`" for name in names]
    return f"UNWIND $ids AS id {find} RETURN collect([{', '.join(values)}])"


def _to_table(rows: list[list[Any]], schema: pa.Schema) -> pa.Table:
    if not rows:
        return schema.empty_table()
    columns = zip(zip(*rows, strict=True), schema.types, strict=True)
    return pa.table([_to_array(values, kind) for values, kind in columns], schema=schema)


def _to_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """A value that a user has overwritten with another type reads as null, so it is written again."""
    try:
        return pa.array(values, kind)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        if len(values) == 1:
            return pa.nulls(1, kind)
        return pa.concat_arrays([_to_array([value], kind) for value in values])
