"""The Neo4j back end, for reading. `publish.py` writes it."""

import re
import threading
import time
from concurrent.futures import Future
from typing import Any

import neo4j
from neo4j.exceptions import ClientError, Neo4jError

from conceptatlas_graphdb.errors import GraphError, GraphUnavailableError, QueryRefusedError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.guard import near_names
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.guard.query_text import QueryText
from conceptatlas_graphdb.neo4j.address import parse_login
from conceptatlas_graphdb.neo4j.connection import MEMORY_ERRORS, Neo4jConnection
from conceptatlas_graphdb.neo4j.guard import check_expressions, check_plan
from conceptatlas_graphdb.neo4j.marker import READ_MARKER, Marker
from conceptatlas_graphdb.neo4j.rows import Neo4jRows
from conceptatlas_graphdb.queries import catalogue_query
from conceptatlas_graphdb.schema import EDGES, NODES
from conceptatlas_graphdb.values import plain_parameters

_GUARDED_AT_ONCE = 4
# The server looks for timed-out transactions only now and then.
_GRACE_SECONDS = 1.0
_PLACE = re.compile(r" \(line (\d+), column (\d+) \(offset: \d+\)\).*", re.DOTALL)


class Neo4jGraph:
    """Connects at its first query. `address` is the server's, with any password taken out."""

    def __init__(self, address: str, username: str | None = None, password: str | None = None) -> None:
        self.connection = Neo4jConnection(parse_login(address, username, password))
        self.address = self.connection.address
        self._guarded_slots = threading.BoundedSemaphore(_GUARDED_AT_ONCE)

    def marker(self) -> Marker | None:
        """Which atlas and generation the database holds; None if nothing was ever published to it."""
        try:
            records = self.connection.read(READ_MARKER)
        except Neo4jError as error:
            raise self._failure(error) from None
        return Marker(*records[0]) if records else None

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        query = catalogue_query(name)
        values = plain_parameters(parameters)

        def work(session: neo4j.Session) -> list[Row]:
            converter = Neo4jRows()
            rows = list(converter.read(session.run(query.text, values)))
            converter.name_ends(session)
            return rows

        try:
            return query.finish(self.connection.attempt(work, fetch_size=-1))
        except Neo4jError as error:
            raise self._explain(error, QueryText(query.text), None) from None

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        values = plain_parameters(parameters)
        return self._answer(guard.check_read_only(query, values), values, None)

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        limits = limits or Limits()
        values = plain_parameters(parameters)
        checked = guard.check_guarded(query, values, limits)
        check_expressions(checked, values)
        # A slot is held until the server lets go of the query, so slow queries cannot pile up there.
        if not self._guarded_slots.acquire(timeout=limits.seconds):
            raise guard.too_busy()
        outcome: Future[QueryResult] = Future()

        def answer() -> None:
            try:
                outcome.set_result(self._answer(checked, values, limits))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                self._guarded_slots.release()

        threading.Thread(target=answer, daemon=True).start()
        try:
            return outcome.result(timeout=limits.seconds + _GRACE_SECONDS)
        except TimeoutError:
            raise guard.out_of_time(limits) from None

    def close(self) -> None:
        self.connection.close()

    def _answer(self, query: QueryText, parameters: dict[str, Any], limits: Limits | None) -> QueryResult:
        started = time.monotonic()

        def work(session: neo4j.Session) -> QueryResult:
            if limits and time.monotonic() - started > limits.seconds:
                raise guard.out_of_time(limits)
            converter = Neo4jRows()
            transaction = session.begin_transaction(timeout=limits.seconds if limits else None)
            # A query's warnings come after its last row, which we may never read, but with its plan too.
            summary = None if query.asks_for_plan else _explain_plan(transaction, query, parameters)
            if limits and summary:
                check_plan(summary)
            result = transaction.run(query.uncommented, parameters)
            columns = list(result.keys())
            rows, truncated = guard.take_rows(converter.read(result), limits)
            if query.asks_for_plan:
                plan = result.consume().plan or result.consume().profile or {}
                columns, rows = ["plan"], [{"plan": plan.get("args", {}).get("string-representation")}]
            transaction.close()
            converter.name_ends(session)
            return QueryResult(columns, rows, _warnings(summary, query) if summary else [], truncated)

        try:
            return self.connection.attempt(work, notifications_min_severity="WARNING")
        except Neo4jError as error:
            raise self._explain(error, query, limits) from None

    def _explain(self, error: Neo4jError, query: QueryText, limits: Limits | None) -> GraphError:
        code, message = error.code or "", error.message or ""
        if code.endswith(MEMORY_ERRORS):
            return guard.out_of_memory()
        if limits and "TransactionTimedOut" in code:
            return guard.out_of_time(limits)
        if code.endswith(("AccessMode", "Forbidden")):
            return QueryRefusedError("Queries only read the graph, and this one would change something.")
        if not isinstance(error, ClientError) and ".Statement." not in code:
            return self._failure(error)
        if place := _PLACE.search(message):
            # The server counts the line that our EXPLAIN stands on.
            line = max(1, int(place[1]) - (not query.asks_for_plan))
            return query.error(message[: place.start()], query.offset(line, int(place[2])))
        return query.error(message, None)

    def _failure(self, error: Neo4jError) -> GraphUnavailableError:
        return GraphUnavailableError(f"Neo4j at {self.address} failed: {error.message}")


def _explain_plan(
    transaction: neo4j.Transaction, query: QueryText, parameters: dict[str, Any]
) -> neo4j.ResultSummary:
    return transaction.run("EXPLAIN\n" + query.uncommented, parameters).consume()


def _warnings(summary: neo4j.ResultSummary, query: QueryText) -> list[str]:
    """Neo4j takes any name, as users may add their own, and only notes those that it has never seen."""
    warnings = []
    for status in summary.gql_status_objects:
        if not status.is_notification or status.position is None:
            continue
        offset = query.offset(status.position.line - 1, status.position.column)
        index = next((i for i, token in enumerate(query.tokens) if token.start >= offset), -1)
        name = query.at(index).name
        if status.gql_status == "01N50" and name not in NODES:
            warnings.append(query.warning(near_names.unknown_label(name), offset))
        elif status.gql_status == "01N51" and name not in EDGES:
            warnings.append(query.warning(near_names.unknown_type(name), offset))
        elif status.gql_status == "01N52" and name not in near_names.ALL_PROPERTIES:
            owner = near_names.owner_of(query, query.at(index - 2).name)
            warnings.append(query.warning(near_names.unknown_property(name, owner), offset))
    return warnings
