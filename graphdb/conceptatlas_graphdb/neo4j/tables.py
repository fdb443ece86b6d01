"""Reads back what the atlas has written to Neo4j, as graph tables."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from conceptatlas_graphdb.neo4j.connection import Neo4jConnection
from conceptatlas_graphdb.neo4j.marker import OWNED
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES, EdgeTable
from conceptatlas_graphdb.tables import TABLE_SCHEMAS

_PAGE_NODES = 2000


def read_tables(connection: Neo4jConnection, patience: float) -> dict[str, pa.Table]:
    """Goes through each label in pages of ids, and takes the edges that leave each page's nodes."""
    pages = {key: [schema.empty_table()] for key, schema in TABLE_SCHEMAS.items()}
    for label in NODES:
        first = ""
        while True:
            [[last, rows]] = connection.read(_node_page(label), patience, first=first)
            if last is None:
                break
            pages[label].append(_to_table(rows, TABLE_SCHEMAS[label]))
            for key, edges in EDGE_TABLES.items():
                if edges.source == label:
                    [[rows]] = connection.read(_edge_page(edges), patience, first=first, last=last)
                    pages[key].append(_to_table(rows, TABLE_SCHEMAS[key]))
            first = last + "\0"
    return {key: pa.concat_tables(tables) for key, tables in pages.items()}


def _node_page(label: str) -> str:
    values = ", ".join(f"n.`{name}`" for name in TABLE_SCHEMAS[label].names)
    return f"""
        MATCH (n:{label}) USING INDEX n:{label}(id) WHERE n.id >= $first
        WITH n ORDER BY n.id LIMIT {_PAGE_NODES}
        RETURN max(n.id), collect(CASE WHEN n.{OWNED} THEN [{values}] END)"""


def _edge_page(edges: EdgeTable) -> str:
    values = "".join(f", r.`{field.name}`" for field in edges.type.properties)
    return f"""
        MATCH (a:{edges.source}) USING INDEX a:{edges.source}(id) WHERE $first <= a.id <= $last
        WITH a MATCH (a)-[r:{edges.type.name}]->(b:{edges.target}) WHERE r.{OWNED}
        RETURN collect([a.id, b.id{values}])"""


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
