"""The graph as Arrow tables: what the pipeline hands to either back end.

Node tables are keyed by label. Edge tables have the columns `source` and `target` (node ids) and the
properties. They are keyed by type ("MENTIONS"), or by "TYPE.Label" where the type joins either two topics
or two concepts ("DEPENDS_ON.Concept"); the citations of works are "CITES.Work".
A missing table is empty, and a missing property is null.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb.errors import TableError
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES, Property
from conceptatlas_graphdb.values import FLOAT_DIGITS

GraphTables: TypeAlias = Mapping[str, pa.Table]

# Neo4j has only 64-bit numbers, so narrower ones would read back differently on the two back ends.
_ARROW_TYPES = {
    "string": pa.string(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "boolean": pa.bool_(),
    "strings": pa.list_(pa.string()),
}


def _arrow_schema(ends: Sequence[str], properties: Sequence[Property]) -> pa.Schema:
    columns = dict.fromkeys(ends, pa.string())
    return pa.schema(columns | {field.name: _ARROW_TYPES[field.kind] for field in properties})


TABLE_SCHEMAS: Mapping[str, pa.Schema] = {
    **{label: _arrow_schema((), node.properties) for label, node in NODES.items()},
    **{key: _arrow_schema(("source", "target"), edges.type.properties) for key, edges in EDGE_TABLES.items()},
}


def conform(tables: GraphTables) -> dict[str, pa.Table]:
    """Every table of the schema, with all its columns, in the declared order and types, and floats rounded."""
    for key in tables:
        if key not in TABLE_SCHEMAS:
            raise TableError(f"The schema has no table {key} (it has: {', '.join(TABLE_SCHEMAS)}).")
    return {
        key: _conform_table(key, tables[key]) if key in tables else _empty_table(key) for key in TABLE_SCHEMAS
    }


@cache
def _empty_table(key: str) -> pa.Table:
    return TABLE_SCHEMAS[key].empty_table()


def _conform_table(key: str, table: pa.Table) -> pa.Table:
    schema = TABLE_SCHEMAS[key]
    for name in table.column_names:
        if name not in schema.names:
            raise TableError(f"{key}: the schema has no column {name} (it has: {', '.join(schema.names)}).")
    columns = []
    for field in schema:
        if field.name not in table.column_names:
            columns.append(pa.nulls(table.num_rows, field.type))
            continue
        try:
            column = table[field.name].cast(field.type)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
            raise TableError(f"{key}.{field.name} must be {field.type}: {error}") from error
        columns.append(pc.round(column, FLOAT_DIGITS) if field.type == pa.float64() else column)
    return pa.table(columns, schema=schema)


def check_tables(tables: GraphTables) -> None:
    """Raise `TableError` for a repeated or missing id, a dangling or repeated edge, or a bad weight."""
    full = conform(tables)
    for label in NODES:
        _check_unique(label, full[label], ("id",))
    for key, edges in EDGE_TABLES.items():
        table = full[key]
        if table.num_rows == 0:
            continue
        _check_unique(key, table, edges.identity)
        references = {"source": edges.source, "target": edges.target}
        if edges.type.parallel_by == "document":
            references["document"] = "Document"
        for column, label in references.items():
            known = pc.is_in(table[column], value_set=full[label]["id"].combine_chunks())
            _refuse(key, table, pc.invert(known), f"its {column} is no {label}")
        if "weight" in table.column_names:
            in_range = pc.and_(pc.greater(table["weight"], 0), pc.less_equal(table["weight"], 1))
            _refuse(key, table, pc.invert(pc.fill_null(in_range, False)), "its weight is not in (0, 1]")


def _check_unique(key: str, table: pa.Table, columns: Sequence[str]) -> None:
    for column in columns:
        _refuse(key, table, pc.is_null(table[column]), f"it has no {column}")
    counts = table.group_by(list(columns), use_threads=False).aggregate([([], "count_all")])
    _refuse(key, counts.select(list(columns)), pc.greater(counts["count_all"], 1), "it is there twice")


def _refuse(key: str, table: pa.Table, faulty: pa.ChunkedArray, cause: str) -> None:
    if pc.any(faulty).as_py():
        rows = table.filter(faulty)
        raise TableError(f"{key}: {rows.slice(0, 1).to_pylist()[0]}: {cause} ({rows.num_rows:,} such rows).")
