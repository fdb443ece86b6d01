"""Loads graph tables into a new Ladybug file."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq

from conceptatlas_graphdb.child import Child, ChildEndedError
from conceptatlas_graphdb.embedded.file import run_script
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.schema import EDGE_TABLES, EDGE_TYPES, NODE_TYPES, Property
from conceptatlas_graphdb.tables import GraphTables, conform

_TYPES = {"string": "STRING", "integer": "INT64", "float": "DOUBLE", "boolean": "BOOL", "strings": "STRING[]"}


def write_file(path: Path, tables: GraphTables, in_order: bool) -> None:
    full = conform(tables)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as folder:
            draft = Path(folder) / "graph"
            try:
                _load(draft, full, in_order)
            except RuntimeError:
                # Ladybug reports a full disk as a short read. One more write brings out the real cause.
                with draft.open("ab") as file:
                    file.write(bytes(2**20))
                raise
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise GraphFileError(
            f"Cannot write the graph to {path}: {cause}. Mend this and try again."
        ) from error
    except ChildEndedError as error:
        cause = f"its process ended with status {error}. Is memory short?"
        raise GraphFileError(f"Cannot write the graph to {path}: {cause}") from None
    except RuntimeError as error:
        raise GraphFileError(f"Cannot write the graph to {path}: {error}") from error


def _load(path: Path, tables: GraphTables, in_order: bool) -> None:
    """Ladybug reserves gigabytes of addresses. In a child they do not come on top of the models'."""
    with (
        # COPY reads its path as a glob, so the files go where the user did not choose the name.
        tempfile.TemporaryDirectory(prefix="conceptatlas-") as folder,
        closing(Child({**os.environ, "MALLOC_ARENA_MAX": "2"}, [run_script.__module__])) as child,
    ):
        statements = ["\n".join(_definitions())]
        for key, table in tables.items():
            if table.num_rows:
                source = Path(folder) / f"{key}.parquet"
                pq.write_table(table, source, compression="none", use_dictionary=False, row_group_size=2**15)
                statements.append(_copy(key, source))
        size = sum(table.nbytes for table in tables.values())
        # One thread keeps the rows in their order, so unordered queries answer alike after every build.
        child.call(run_script, path, [*statements, "CHECKPOINT"], size, 1 if in_order else 0)


def _definitions() -> Iterator[str]:
    for node in NODE_TYPES:
        yield f"CREATE NODE TABLE {node.label}({', '.join(_columns(node.properties))}, PRIMARY KEY(id));"
    for edge in EDGE_TYPES:
        ends = [f"FROM {source} TO {target}" for source, target in edge.ends]
        yield f"CREATE REL TABLE {edge.name}({', '.join(ends + _columns(edge.properties))});"


def _columns(properties: Sequence[Property]) -> list[str]:
    return [f"`{field.name}` {_TYPES[field.kind]}" for field in properties]


def _copy(key: str, source: Path) -> str:
    quoted = source.as_posix().replace("\\", "\\\\").replace("'", "\\'")
    if key not in EDGE_TABLES:
        return f"COPY {key} FROM '{quoted}'"
    edges = EDGE_TABLES[key]
    return f"COPY {edges.type.name} FROM '{quoted}' (from='{edges.source}', to='{edges.target}')"
