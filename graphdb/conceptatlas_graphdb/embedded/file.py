"""The embedded graph's file, and all that Ladybug itself is asked: loads, the catalogue and scans."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakKeyDictionary

import ladybug

from conceptatlas_graphdb.embedded.packing import READ_DICTIONARY, reading_floats, unpacked
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.graph import Parameters, Row
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.values import json_scalar

if TYPE_CHECKING:
    import pyarrow as pa

_MEMORY_FAILURES = ("Buffer manager exception", "bad_alloc")
# What the binding lets through when it meets bytes that it did not write.
_DAMAGE = (RuntimeError, UnicodeDecodeError, IndexError, ValueError, MemoryError)
_DICTIONARIES: WeakKeyDictionary[ladybug.Database, bytes] = WeakKeyDictionary()


def _check_engine() -> None:
    if ladybug.get_pybind_module() is None:  # type: ignore[attr-defined]
        raise GraphFileError(
            "The embedded graph's engine, Ladybug, cannot be loaded. It needs OpenSSL 3: on macOS run "
            "`brew install openssl@3`, on Linux install libssl3 (or openssl-libs), and on Windows put "
            "libssl-3-x64.dll and libcrypto-3-x64.dll beside python.exe."
        )


def _address_space(file_bytes: int) -> int:
    """A power of two that holds the file. The default, 8 TB, fails under any limit on addresses."""
    return 1 << max(file_bytes, 2**26).bit_length()


def open_database(path: Path, buffer_bytes: int | None = None) -> ladybug.Database:
    """The buffer holds both cached pages and queries' working data. Its addresses are reserved at once."""
    _check_engine()
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        raise _damaged(path, "is missing") from None
    except OSError as error:
        raise GraphFileError(f"Cannot open the graph {path}: {error.strerror}.") from None
    # Ladybug would take an empty file for a graph with no tables.
    if not size:
        raise _damaged(path, "is empty")
    buffer_bytes = buffer_bytes or 2**28 + 3 * size
    try:
        return ladybug.Database(
            path, read_only=True, buffer_pool_size=buffer_bytes, max_db_size=_address_space(size)
        )
    except _DAMAGE as error:
        if "Mmap for size" in str(error):
            raise GraphFileError(
                f"There is too little memory to open the graph {path}. Raise `ulimit -v`."
            ) from None
        raise _damaged(path, "is damaged, or from another version") from error


def log_of(path: Path) -> Path:
    """The changes since the file was written, which Ladybug replays when it opens it."""
    return path.with_name(f"{path.name}.wal")


def run_script(path: Path, statements: list[str], buffer_bytes: int, file_bytes: int) -> None:
    """In a process of its own. The statements name files in the same folder, whose path COPY would read as a glob."""
    _check_engine()
    os.chdir(path.parent)
    capacity = _address_space(file_bytes)
    with (
        ladybug.Database(
            path.name, buffer_pool_size=buffer_bytes, max_db_size=capacity, auto_checkpoint=False
        ) as database,
        # One thread keeps the rows in their order, so unordered queries answer alike after every build.
        ladybug.Connection(database, num_threads=1) as connection,
    ):
        for statement in ("CALL force_checkpoint_on_close=false", *statements):
            connection.execute(statement)


def read_rows(connection: ladybug.Connection, query: str, parameters: Parameters) -> list[Row]:
    with _executed(connection, query, parameters) as result:
        columns = result.get_column_names()
        rows: list[list[Any]] = [list(row) for row in result.get_all()]
        for place, kind in enumerate(result.get_column_data_types()):
            if kind not in ("STRING", "INT64", "BOOL"):
                values = [row[place] for row in rows]
                plain = unpacked(values, dictionary_of(connection)) if kind == "BLOB" else map(_plain, values)
                for row, value in zip(rows, plain, strict=True):
                    row[place] = value
        return [dict(zip(columns, row, strict=True)) for row in rows]


def read_table(database: ladybug.Database, query: str) -> "pa.Table":
    import pyarrow as pa

    with (
        ladybug.Connection(database, num_threads=1) as connection,
        _executed(connection, query, {}) as result,
    ):
        table = result.get_as_arrow(2**14)
        for place, field in enumerate(table.schema):
            if field.type == pa.binary():
                pieces = (
                    unpacked(each.to_pylist(), dictionary_of(connection)) for each in table[place].chunks
                )
                texts = pa.chunked_array([pa.array(each, pa.string()) for each in pieces], pa.string())
                table = table.set_column(place, field.name, texts)
        return table


def dictionary_of(connection: ladybug.Connection) -> bytes:
    if connection.database not in _DICTIONARIES:
        with _executed(connection, READ_DICTIONARY, {}) as result:
            _DICTIONARIES[connection.database] = b"".join(cast(bytes, each) for (each,) in result.get_all())
    return _DICTIONARIES[connection.database]


@contextmanager
def _executed(
    connection: ladybug.Connection, query: str, parameters: Parameters
) -> Iterator[ladybug.QueryResult]:
    try:
        result = connection.execute(reading_floats(query), dict(parameters))
        assert not isinstance(result, list)
        with result:
            yield result
    except _DAMAGE as error:
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in _MEMORY_FAILURES):
            raise guard.out_of_memory() from None
        raise _damaged(connection.database.database_path, f"cannot be read ({error})") from None


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return (
        {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else json_scalar(value)
    )


def _damaged(path: Path | str, how: str) -> GraphFileError:
    return GraphFileError(f"The graph {path} {how}. Run `conceptatlas build` to make it again.")
