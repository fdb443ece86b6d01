"""The embedded back end: one Ladybug file, written whole and then only read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, LifoQueue
from typing import TYPE_CHECKING, Any

import ladybug

from conceptatlas_graphdb.embedded_rows import EmbeddedRows, execute
from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.graph import Parameters, QueryResult, Row
from conceptatlas_graphdb.queries import catalogue_query
from conceptatlas_graphdb.values import plain_parameters

if TYPE_CHECKING:
    from conceptatlas_graphdb.tables import GraphTables


def write_embedded(path: Path, tables: "GraphTables") -> None:
    """Write a new file and rename it into place, so that a kill or an open reader comes to no harm."""
    # Readers of the graph need not wait for Arrow to load.
    from conceptatlas_graphdb.embedded_writer import write_file

    write_file(path, tables)


class EmbeddedGraph:
    def __init__(self, path: Path) -> None:
        self._database = ladybug.Database(path, read_only=True, buffer_pool_size=2**31, max_db_size=2**34)
        self._idle: LifoQueue[ladybug.Connection] = LifoQueue()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        query = catalogue_query(name)
        return query.finish(self.cypher(query.text, parameters).rows)

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        try:
            with (
                self._connection() as connection,
                execute(connection, query, plain_parameters(parameters)) as result,
            ):
                converter = EmbeddedRows(connection)
                rows = list(converter.read(result, result.get_column_names()))
                converter.name_ends()
                return QueryResult(result.get_column_names(), rows, [])
        except RuntimeError as error:
            raise QueryError(str(error)) from None

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _connection(self) -> Iterator[ladybug.Connection]:
        try:
            connection = self._idle.get_nowait()
        except Empty:
            connection = ladybug.Connection(self._database)
        try:
            yield connection
        finally:
            self._idle.put(connection)
