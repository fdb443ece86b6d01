"""CSV for `neo4j-admin database import full`, and the arguments that go with it.

The database must get each title as it is, so no apostrophe can guard one that starts with `=`. The files
are therefore gzipped: the importer reads that, and no spreadsheet opens it.
"""

import gzip
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from conceptatlas_graphdb.neo4j.marker import FORMAT, MARKER_LABEL, OWNED
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from conceptatlas_graphdb.tables import GraphTables, conform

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


def write_import(tables: GraphTables, folder: Path) -> Path:
    """The file of arguments."""
    arguments = list(_OPTIONS)
    for key, table in tables.items():
        if edges := EDGE_TABLES.get(key):
            flag, ids = (
                f"relationships={edges.type.name}",
                [f":START_ID({edges.source})", f":END_ID({edges.target})"],
            )
        else:
            flag, ids = f"nodes={key}", [f"id:ID({key})"]
        headings = [*ids, *(f"{field.name}:{_TYPES[field.type]}" for field in list(table.schema)[len(ids) :])]
        arguments.append(f"--{flag}={_write(table, headings, folder, key)}")
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
    return folder / ARGUMENTS


def write_published(tables: GraphTables, folder: Path, atlas_id: str) -> Path:
    """With the flags and the marker of a publish, so that one can go on from `as_imported(tables)`."""
    flagged = {
        key: table.append_column(OWNED, pa.repeat(True, len(table))) for key, table in conform(tables).items()
    }
    marker = {"id": "marker", "atlas": atlas_id, "generation": "imported", "format": FORMAT}
    return write_import(flagged | {MARKER_LABEL: pa.Table.from_pylist([marker])}, folder)


def as_imported(tables: GraphTables) -> GraphTables:
    """The importer takes an empty list for no value."""
    imported = conform(tables)
    for label in NODES:
        for place, field in enumerate(imported[label].schema):
            if pa.types.is_list(field.type):
                lists = imported[label][place]
                kept = pc.if_else(pc.equal(_flat(lists), ""), pa.scalar(None, field.type), lists)
                imported[label] = imported[label].set_column(place, field, kept)
    return imported


def _write(table: pa.Table, headings: list[str], folder: Path, key: str) -> str:
    name = f"{key}.csv.gz"
    flat = pa.table([_flat(column) for column in table.columns], headings)
    with gzip.GzipFile(folder / name, "wb", compresslevel=3, mtime=0) as file:
        file.write(f"{','.join(headings)}\n".encode())
        pyarrow.csv.write_csv(flat, file, pyarrow.csv.WriteOptions(include_header=False))
    return name


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join(column, _LIST_SEPARATOR) if pa.types.is_list(column.type) else column
