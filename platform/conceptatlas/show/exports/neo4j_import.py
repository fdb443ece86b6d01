"""CSV for `neo4j-admin database import full`, and the arguments that go with it.

The database must get each title as it is, so no apostrophe can guard one that starts with `=`. The files
are therefore gzipped: the importer reads that, and no spreadsheet opens it.
"""

import gzip
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from conceptatlas.show.exports.selection import Subgraph
from conceptatlas_graphdb.schema import NODES, Property

ARGUMENTS = "import.args"

_TYPES = {
    "string": "string",
    "strings": "string[]",
    "integer": "long",
    "float": "double",
    "boolean": "boolean",
}
# The importer has no escape for the separator of a list, and keywords hold semicolons.
_LIST_SEPARATOR = "\x1f"
_OPTIONS = ("--multiline-fields=true", f"--array-delimiter=U+{ord(_LIST_SEPARATOR):04X}", "--id-type=string")


def write_neo4j_import(graph: Subgraph, folder: Path) -> None:
    arguments = list(_OPTIONS)
    for label, table in graph.nodes.items():
        headings = [f"id:ID({label})", *_headings(NODES[label].properties[1:])]
        arguments.append(f"--nodes={label}={_write(table, headings, folder, label)}")
    for edges, table in graph.edge_tables():
        headings = [
            f":START_ID({edges.source})",
            f":END_ID({edges.target})",
            *_headings(edges.type.properties),
        ]
        arguments.append(f"--relationships={edges.type.name}={_write(table, headings, folder, edges.key)}")
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")


def _headings(properties: Sequence[Property]) -> list[str]:
    return [f"{field.name}:{_TYPES[field.kind]}" for field in properties]


def _write(table: pa.Table, headings: list[str], folder: Path, key: str) -> str:
    name = f"{key}.csv.gz"
    flat = pa.table([_flat(column) for column in table.columns], headings)
    with gzip.GzipFile(folder / name, "wb", compresslevel=3, mtime=0) as file:
        file.write(f"{','.join(headings)}\n".encode())
        pyarrow.csv.write_csv(flat, file, pyarrow.csv.WriteOptions(include_header=False))
    return name


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join(column, _LIST_SEPARATOR) if pa.types.is_list(column.type) else column
