"""The embedded back end: one Ladybug file, written whole and then only read."""

import os
import threading
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from conceptatlas_graphdb.embedded.file import answer, explain, open_database
from conceptatlas_graphdb.embedded.rows import EmbeddedRows, execute
from conceptatlas_graphdb.embedded.sandbox import Sandbox
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.guard.query_text import QueryText
from conceptatlas_graphdb.queries import catalogue_query
from conceptatlas_graphdb.values import plain_parameters

if TYPE_CHECKING:
    from conceptatlas_graphdb.tables import GraphTables

_BUFFER_BYTES = 2 * 2**30


def write_embedded(path: Path, tables: "GraphTables", in_order: bool = True) -> None:
    """Write a new file and rename it into place, so that a kill or an open reader comes to no harm.

    Without `in_order` it loads on every core, and a query with no ORDER BY may list its rows otherwise.
    """
    # Readers of the graph need not wait for Arrow to load.
    from conceptatlas_graphdb.embedded.writer import write_file

    write_file(Path(path), tables, in_order)


class EmbeddedGraph:
    """Read-only, so any number of threads and processes can have the file open.

    The engine's threads do not survive a fork: open the graph in the process that uses it.
    """

    def __init__(self, path: Path) -> None:
        self.path = Path(path).absolute()
        self._database = open_database(self.path, _BUFFER_BYTES)
        self._process_id = os.getpid()
        self._sandbox = Sandbox(self.path)
        weakref.finalize(self, self._sandbox.close)
        self._lock = threading.Lock()
        self._idle: list[ladybug.Connection] = []
        self._users = 0
        self._closed = False

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        query = catalogue_query(name)
        with self._in_use(), self._pooled_connection() as connection:
            converter = EmbeddedRows(connection)
            try:
                with execute(connection, query.text, plain_parameters(parameters)) as result:
                    rows = list(converter.read(result, result.get_column_names()))
                converter.name_ends()
            except RuntimeError as error:
                raise explain(error, QueryText(query.text), None) from None
        return query.finish(rows)

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        values = plain_parameters(parameters)
        checked = guard.check_read_only(query, values)
        # A connection keeps every statement that it has prepared, so a user's query gets its own.
        with self._in_use(), ladybug.Connection(self._database) as connection, ThreadPoolExecutor(1) as pool:
            # Waiting for another thread leaves this one free to hear Ctrl-C.
            outcome = pool.submit(answer, connection, checked, values, None)
            try:
                return outcome.result()
            except KeyboardInterrupt:
                connection.interrupt()
                raise

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        limits = limits or Limits()
        values = plain_parameters(parameters)
        checked = guard.check_guarded(query, values, limits)
        with self._in_use():
            return self._sandbox.answer(checked.text, values, limits)

    def close(self) -> None:
        """Queries that are running finish first; the last of them lets go of the file."""
        with self._lock:
            self._closed = True
            self._release_if_unused()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if os.getpid() != self._process_id:
            raise GraphFileError(f"The graph {self.path} was opened before a fork. Open it again.")
        with self._lock:
            if self._closed:
                raise GraphFileError(f"The graph {self.path} has been closed.")
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                self._release_if_unused()

    def _release_if_unused(self) -> None:
        if self._closed and not self._users and os.getpid() == self._process_id:
            self._sandbox.close()
            while self._idle:
                self._idle.pop().close()
            self._database.close()

    @contextmanager
    def _pooled_connection(self) -> Iterator[ladybug.Connection]:
        with self._lock:
            # The catalogue's queries are small, and a second thread for one costs more than it saves.
            connection = self._idle.pop() if self._idle else ladybug.Connection(self._database, num_threads=1)
        try:
            yield connection
        finally:
            with self._lock:
                self._idle.append(connection)
