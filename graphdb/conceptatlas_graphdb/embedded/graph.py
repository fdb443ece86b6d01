"""The embedded back end: one Ladybug file, written whole and then only read, and a log of small changes."""

import marshal
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from conceptatlas_graphdb.embedded.file import open_database, read_rows, read_table
from conceptatlas_graphdb.embedded.sandbox import Sandbox
from conceptatlas_graphdb.errors import GraphFileError, QueryError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.queries import catalogue_query
from conceptatlas_graphdb.values import plain_parameters

# Questions that need only the catalogue do not wait for Arrow and the parser to load.
if TYPE_CHECKING:
    from conceptatlas_graphdb.embedded.cypher.store import Store
    from conceptatlas_graphdb.tables import GraphTables

_ANSWERS_KEPT, _ROWS_KEPT, _BYTES_KEPT = 10_000, 50, 2_000
_ALL_OF_CYPHER = "For all of Cypher, `conceptatlas neo4j start` runs a Neo4j that holds this atlas."


def write_embedded(path: Path, graph: "GraphTables | Iterable[GraphTables]") -> None:
    """From tables, whole or in parts. The file is renamed into place, so a kill or a reader comes to no harm."""
    from conceptatlas_graphdb.embedded.writer import write_file

    write_file(Path(path), [graph] if isinstance(graph, Mapping) else graph)


class EmbeddedGraph:
    """Read-only, so any number of threads and processes can have the file open.

    The engine's threads do not survive a fork: open the graph in the process that uses it.
    """

    def __init__(self, path: Path, sandbox: Sandbox | None = None) -> None:
        """A `sandbox` may serve one graph after another, and is the caller's to close."""
        self.path = Path(path).absolute()
        self._database = open_database(self.path)
        self._process_id = os.getpid()
        self._store: Store | None = None
        self._sandbox, self._has_own_sandbox = sandbox or Sandbox(), sandbox is None
        self._lock = threading.Lock()
        self._idle: list[ladybug.Connection] = []
        # The file never changes, and planning even the smallest query takes a millisecond. Callers get copies.
        self._answers: dict[str, bytes] = {}
        self._users = 0
        self._closed = False

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        query, values = catalogue_query(name), plain_parameters(parameters)
        key = name + repr(values)
        with self._in_use():
            if known := self._answers.get(key):
                return list(marshal.loads(known))
            with self._pooled_connection() as connection:
                rows = query.finish(read_rows(connection, query.ladybug_text, values))
        if len(rows) <= _ROWS_KEPT and len(key) + len(kept := marshal.dumps(rows)) <= _BYTES_KEPT:
            if len(self._answers) >= _ANSWERS_KEPT:
                self._answers.clear()
            self._answers[key] = kept
        return rows

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        from conceptatlas_graphdb.embedded.cypher.answering import answer
        from conceptatlas_graphdb.embedded.cypher.store import Store

        with self._in_use(), _pointing_to_neo4j():
            with self._lock:
                store = self._store = self._store or Store(partial(read_table, self._database))
            values = plain_parameters(parameters)
            return answer(store, guard.check_read_only(query, values), values, None)

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        limits = limits or Limits()
        with self._in_use(), _pointing_to_neo4j():
            values = plain_parameters(parameters)
            return self._sandbox.answer(
                self.path, guard.check_guarded(query, values, limits).text, values, limits
            )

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
            self._store = None
            if self._has_own_sandbox:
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


@contextmanager
def _pointing_to_neo4j() -> Iterator[None]:
    try:
        yield
    except QueryError as error:
        raise type(error)(f"{error}\n{_ALL_OF_CYPHER}", error.line, error.column) from None
