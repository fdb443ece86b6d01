"""Loads graph tables into a new Ladybug file, and writes a small change as a log beside an earlier one."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import ladybug
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from conceptatlas_graphdb.child import Child, ChildEndedError
from conceptatlas_graphdb.embedded.file import dictionary_of, log_of, open_database, run_script
from conceptatlas_graphdb.embedded.packing import CREATE_DICTIONARY, FLOAT_SCALE, dictionary_for, packed
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.neo4j.difference import TableChange
from conceptatlas_graphdb.schema import EDGE_TABLES, EDGE_TYPES, NODE_TYPES, NODES, Property
from conceptatlas_graphdb.tables import TABLE_SCHEMAS, GraphTables, conform

_TYPES = {"string": "STRING", "integer": "INT64", "float": "INT64", "boolean": "BOOL", "strings": "STRING[]"}
_DRAFT = "graph"
_BUFFER_BYTES = 2**30
_SAMPLES = 5000
# Every reader replays the log, at about 12 MB a second. A larger file takes longer to load, and gets a longer one.
_LOG_BYTES, _LOG_SHARE, _LOG_BYTES_A_ROW = 8_000_000, 1 / 32, 300


def write_file(path: Path, parts: Iterable[GraphTables]) -> None:
    with _drafting(path) as (draft, child):
        sizes = _spool(parts, draft.parent)
        copies = [_copy(key) for key in ("Packing", *TABLE_SCHEMAS) if key in sizes]
        # COPY holds all of a table's edges at once.
        buffer = max(_BUFFER_BYTES, *(5 * sizes.get(key, 0) // 2 for key in EDGE_TABLES))
        script = [*_definitions(), *copies, "CHECKPOINT"]
        child.call(run_script, draft, script, buffer, 2**28 + 2 * sum(sizes.values()))
        _move(draft, path)


def fits_in_log(earlier: Path, changes: Mapping[str, TableChange]) -> bool:
    logged = log_of(earlier).stat().st_size if log_of(earlier).exists() else 0
    room = max(_LOG_BYTES, _LOG_SHARE * earlier.stat().st_size)
    return logged + _LOG_BYTES_A_ROW * sum(map(len, changes.values())) <= room


def write_log(path: Path, earlier: Path, changes: Mapping[str, TableChange]) -> None:
    """Write the log that, beside a link to the earlier graph's file, makes that graph with these changes.

    With no checkpoint Ladybug writes nothing to the file itself, so its readers and a kill do no harm.
    """
    with _drafting(path) as (draft, child):
        link(earlier, draft)
        script, dictionary = [], b""
        for number, (rows, clauses) in enumerate(_statements(changes)):
            if len(rows):
                if "abstract" in rows.column_names:
                    dictionary = dictionary or _dictionary_in(draft)
                pq.write_table(_packed(rows, dictionary), draft.with_name(f"{number}.parquet"))
                script.append(f"LOAD FROM '{number}.parquet' {clauses}")
        if log_of(earlier).exists():  # Not before now, or reading the dictionary would replay it.
            shutil.copyfile(log_of(earlier), log_of(draft))
        size = earlier.stat().st_size
        child.call(run_script, draft, ["BEGIN TRANSACTION", *script, "COMMIT"], 2**28 + 3 * size, size)
        log_of(draft).touch()
        _move(log_of(draft), path)


def link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some file systems have no links.
        shutil.copyfile(source, target)


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, Child]]:
    """Ladybug reserves gigabytes of addresses. In a child they do not come on top of the models'."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as folder,
            closing(Child({**os.environ, "MALLOC_ARENA_MAX": "2"}, [run_script.__module__])) as child,
        ):
            try:
                yield Path(folder).absolute() / _DRAFT, child
            except RuntimeError:
                # Ladybug reports a full disk as a short read. One more write brings out the real cause.
                Path(folder, "probe").write_bytes(bytes(2**20))
                raise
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


def _move(draft: Path, path: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def _spool(parts: Iterable[GraphTables], folder: Path) -> dict[str, int]:
    """One file for each table, since a second COPY into a table is slow. Gives their sizes in memory."""
    sizes: dict[str, int] = {}
    writers: dict[str, pq.ParquetWriter] = {}
    dictionary = b""
    with ExitStack() as stack:

        def append(key: str, table: pa.Table) -> None:
            if key not in writers:
                options = {"compression": "none", "use_dictionary": False, "write_statistics": False}
                writer = pq.ParquetWriter(folder / f"{key}.parquet", table.schema, **options)
                writers[key] = stack.enter_context(writer)
            writers[key].write_table(table, row_group_size=2**15)
            sizes[key] = sizes.get(key, 0) + table.nbytes

        for part in parts:
            for key, table in conform(part).items():
                if key == "Document" and not dictionary:
                    dictionary = dictionary_for(table["abstract"].drop_null()[:_SAMPLES].to_pylist())
                if len(table):
                    append(key, _packed(table, dictionary))
        if dictionary:
            append("Packing", pa.table({"id": [0], "dictionary": [dictionary]}))
    return sizes


def _packed(table: pa.Table, dictionary: bytes) -> pa.Table:
    columns = dict(zip(table.column_names, table.columns, strict=True))
    for name, column in columns.items():
        if name == "abstract":
            columns[name] = pa.array(packed(column.to_pylist(), dictionary), pa.binary())
        elif column.type == pa.float64():
            scaled = pc.round(pc.multiply(column, FLOAT_SCALE))
            columns[name] = pc.if_else(pc.is_finite(scaled), scaled, None).cast(pa.int64())
    return pa.table(columns)


def _dictionary_in(path: Path) -> bytes:
    with open_database(path) as database, ladybug.Connection(database, num_threads=1) as connection:
        return dictionary_of(connection)


def _definitions() -> Iterator[str]:
    # A tree index would save a fifth of the file, but a log that adds one node makes every reader load all of it.
    for node in NODE_TYPES:
        yield f"CREATE NODE TABLE {node.label}({', '.join(_columns(node.properties))}, PRIMARY KEY(id))"
    for edge in EDGE_TYPES:
        ends = [f"FROM {source} TO {target}" for source, target in edge.ends]
        # Each direction is a copy of the table, and the catalogue follows a map's links only forwards.
        stored = " WITH (storage_direction='fwd')" if edge.name == "LINKED" else ""
        yield f"CREATE REL TABLE {edge.name}({', '.join(ends + _columns(edge.properties))}){stored}"
    yield from ("CALL enable_default_hash_index=false", CREATE_DICTIONARY)


def _columns(properties: Sequence[Property]) -> list[str]:
    return [
        f"`{each.name}` {'BLOB' if each.name == 'abstract' else _TYPES[each.kind]}" for each in properties
    ]


def _copy(key: str) -> str:
    if edges := EDGE_TABLES.get(key):
        return f"COPY {edges.type.name} FROM '{key}.parquet' (from='{edges.source}', to='{edges.target}')"
    return f"COPY {key} FROM '{key}.parquet'"


def _statements(changes: Mapping[str, TableChange]) -> Iterator[tuple[pa.Table, str]]:
    """Rows, and the clauses that take their columns as variables."""

    def new(rows: pa.Table, first: int) -> str:
        return "{" + ", ".join(f"`{name}`: `{name}`" for name in rows.column_names[first:]) + "}"

    def assignments(rows: pa.Table, first: int) -> str:
        return ", ".join(f"x.`{name}` = `{name}`" for name in rows.column_names[first:])

    labels = [label for label in NODES if label in changes]
    for label in labels:
        added, changed = changes[label].added, changes[label].changed
        yield added, f"CREATE (:{label} {new(added, 0)})"
        yield changed, f"MATCH (x:{label} {{id: id}}) SET {assignments(changed, 1)}"
    for key, edges in EDGE_TABLES.items():
        if change := changes.get(key):
            # With WITH between them, each end is looked up. In one pattern they would be a product of two scans.
            ends = f"MATCH (a:{edges.source} {{id: source}}) WITH * MATCH (b:{edges.target} {{id: target}})"
            parallel = "".join(f" WITH * WHERE x.`{name}` = `{name}`" for name in edges.identity[2:])
            # And without OPTIONAL, all the table's edges would be read.
            found = f"{ends} WITH * OPTIONAL MATCH (a)-[x:{edges.type.name}]->(b){parallel}"
            yield change.removed, f"{found} DELETE x"
            yield change.changed, f"{found} SET {assignments(change.changed, len(edges.identity))}"
            yield change.added, f"{ends} CREATE (a)-[:{edges.type.name} {new(change.added, 2)}]->(b)"
    for label in labels:  # Their edges have gone, but a plain DELETE would look for links backwards.
        yield changes[label].removed, f"MATCH (x:{label} {{id: id}}) DETACH DELETE x"
