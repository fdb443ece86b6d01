"""CSV for `neo4j-admin database import full`, and the arguments that go with it.

The database must get each title as it is, so no apostrophe can guard one that starts with `=`. The files
are therefore gzipped: the importer reads that, and no spreadsheet opens it.
"""

import gzip
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from conceptatlas_graphdb.neo4j.marker import FORMAT, MARKER_LABEL, OWNED
from conceptatlas_graphdb.parts import GraphParts
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import GraphTables

ARGUMENTS = "import.args"

_TYPES = {
    pa.string(): "string",
    pa.list_(pa.string()): "string[]",
    pa.int64(): "long",
    pa.float64(): "double",
    pa.bool_(): "boolean",
}
# The importer has no escape for the separator of a list, and keywords hold semicolons.
_LIST_SEPARATOR = "\x1f"
_OPTIONS = ("--multiline-fields=true", f"--array-delimiter=U+{ord(_LIST_SEPARATOR):04X}", "--id-type=string")


def write_import(graph: GraphTables | Iterable[GraphTables], folder: Path) -> Path:
    """From tables, whole or in parts. Gives the file of arguments."""
    arguments = list(_OPTIONS)
    files: dict[str, gzip.GzipFile] = {}
    with ExitStack() as stack:
        for part in [graph] if isinstance(graph, Mapping) else graph:
            for key, table in part.items():
                if key not in files:
                    flag, headings = _described(key, table.schema)
                    arguments.append(f"--{flag}={key}.csv.gz")
                    file = gzip.GzipFile(folder / f"{key}.csv.gz", "wb", compresslevel=1, mtime=0)
                    files[key] = stack.enter_context(file)
                    file.write(f"{','.join(headings)}\n".encode())
                flat = pa.table([_flat(column) for column in table.columns], table.column_names)
                pyarrow.csv.write_csv(flat, files[key], pyarrow.csv.WriteOptions(include_header=False))
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
    return folder / ARGUMENTS


def write_published(parts: Iterable[GraphTables], folder: Path, atlas_id: str) -> Path:
    """With the flags and the marker of a publish, so that one can go on from `AsImported`."""
    flagged = (
        {key: table.append_column(OWNED, pa.repeat(True, len(table))) for key, table in part.items()}
        for part in parts
    )
    marker = {"id": "marker", "atlas": atlas_id, "generation": "imported", "format": FORMAT}
    return write_import(chain(flagged, [{MARKER_LABEL: pa.Table.from_pylist([marker])}]), folder)


class AsImported:
    """The importer takes an empty list for no value."""

    def __init__(self, graph: GraphParts) -> None:
        self._graph = graph

    def blocks(self, label: str) -> list[pa.Array]:
        return self._graph.blocks(label)

    def rows(self, ids: pa.Array, keys: Sequence[str]) -> GraphTables:
        imported = dict(self._graph.rows(ids, keys))
        for key in keys:
            for place, field in enumerate(imported[key].schema):
                if pa.types.is_list(field.type):
                    lists = imported[key][place]
                    kept = pc.if_else(pc.equal(_flat(lists), ""), pa.scalar(None, field.type), lists)
                    imported[key] = imported[key].set_column(place, field, kept)
        return imported


def _described(key: str, schema: pa.Schema) -> tuple[str, list[str]]:
    """The table's flag, and its headings."""
    flag, ids = f"nodes={key}", [f"id:ID({key})"]
    if edges := EDGE_TABLES.get(key):
        flag = f"relationships={edges.type.name}"
        ids = [f":START_ID({edges.source})", f":END_ID({edges.target})"]
    return flag, [*ids, *(f"{field.name}:{_TYPES[field.type]}" for field in list(schema)[len(ids) :])]


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join(column, _LIST_SEPARATOR) if pa.types.is_list(column.type) else column
