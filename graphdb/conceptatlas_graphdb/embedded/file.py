"""Opens the embedded graph's file for reading, and answers one user's query from it."""

from pathlib import Path

import ladybug

from conceptatlas_graphdb.embedded.dialect_errors import explain_failure
from conceptatlas_graphdb.embedded.dialect_warnings import dialect_warnings
from conceptatlas_graphdb.embedded.rows import EmbeddedRows, execute
from conceptatlas_graphdb.errors import GraphError, GraphFileError, QueryRefusedError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.guard.query_text import QueryText

_MEMORY_FAILURES = ("Buffer manager exception", "bad_alloc")
_FILE_FAILURES = ("IO exception", "Storage exception")


def address_space(file_bytes: int) -> int:
    """A power of two that holds the file. The default, 8 TB, lets a process open only a few graphs."""
    return 1 << max(2 * file_bytes, 2**29).bit_length()


def open_database(path: Path, buffer_bytes: int) -> ladybug.Database:
    """The buffer holds both cached pages and queries' working data, and fills only as it is needed."""
    try:
        # Ladybug would take an empty file for a graph with no tables.
        if not (size := path.stat().st_size):
            raise GraphFileError(f"The graph {path} is damaged: the file is empty.")
        capacity = address_space(size)
        return ladybug.Database(path, read_only=True, buffer_pool_size=buffer_bytes, max_db_size=capacity)
    except OSError as error:
        raise GraphFileError(f"Cannot open the graph {path}: {error.strerror}.") from None
    except (RuntimeError, UnicodeDecodeError, IndexError, MemoryError) as error:
        raise GraphFileError(f"The graph {path} is damaged, or from another version: {error}") from None


def answer(
    connection: ladybug.Connection, query: QueryText, parameters: Parameters, limits: Limits | None
) -> QueryResult:
    converter = EmbeddedRows(connection)
    used = {token.name: parameters[token.name] for token in query.tokens if token.kind == "parameter"}
    try:
        with execute(connection, query.uncommented, used) as result:
            columns = _column_names(query, result.get_column_names())
            rows, truncated = guard.take_rows(converter.read(result, columns), limits)
        converter.name_ends()
    except GraphError:
        raise
    # Besides its own errors, the binding lets through those of converting a value, such as a far date.
    except (RuntimeError, MemoryError, ValueError, TypeError, IndexError, OverflowError) as error:
        raise explain(error, query, limits) from None
    return QueryResult(columns, rows, dialect_warnings(query), truncated)


def explain(error: Exception, query: QueryText, limits: Limits | None) -> GraphError:
    message = str(error)
    if isinstance(error, MemoryError) or any(sign in message for sign in _MEMORY_FAILURES):
        return guard.out_of_memory()
    if limits and message.startswith("Interrupted"):
        return guard.out_of_time(limits)
    if "read-only database" in message:
        return QueryRefusedError("Queries only read the graph, and this one would change something.")
    if message.startswith(_FILE_FAILURES):
        return GraphFileError(f"Cannot read the graph: {message}")
    return explain_failure(query, message)


def _column_names(query: QueryText, engine_names: list[str]) -> list[str]:
    """A column is named as the query spells it, as on Neo4j: `count(*)`, and not `COUNT_STAR()`."""
    if query.asks_for_plan:
        return ["plan"]
    items = query.returned()
    if len(items) != len(engine_names) or any(item[-1].code == "*" for item in items):
        names = engine_names
    else:
        names = [
            item[-1].name
            if item[-1].is_name and (len(item) == 1 or item[-2].code == "AS")
            else query.source(item)
            for item in items
        ]
    for name in names:
        if names.count(name) > 1:
            raise query.error(f"Two columns are named {name}. Rename one with AS.", None)
    return names
