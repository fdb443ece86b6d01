"""Reads one generation from a Neo4j that a publish may be changing, or may not have reached yet."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from conceptatlas_graphdb.errors import GraphConflictError, GraphUnavailableError, QueryError
from conceptatlas_graphdb.graph import Graph, Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.neo4j.marker import Marker

if TYPE_CHECKING:
    from conceptatlas_graphdb.neo4j.graph import Neo4jGraph

Answer = TypeVar("Answer")

# A small change is published well within this.
CATALOGUE_WAIT_SECONDS = 5.0
_CYPHER_WAIT_SECONDS = 600.0
_PAUSE_SECONDS = 0.05


class OneGeneration:
    """Neo4j has no snapshots, so an answer counts only if the marker is the same before it and after it.

    A query waits while `is_coming` says that a publish of this generation is running. When that takes long, or
    none is, the catalogue is read from the embedded graph. A user's query is refused then, since it may ask for
    what only the server has.
    """

    def __init__(
        self,
        server: "Neo4jGraph",
        atlas_id: str,
        generation: str,
        open_embedded: Callable[[], Graph],
        is_coming: Callable[[], bool],
    ) -> None:
        self._server, self._open_embedded, self._is_coming = server, open_embedded, is_coming
        self._wanted = Marker(atlas_id, generation, unfinished=False)
        self._last_seen: Marker | None = None
        self._embedded: Graph | None = None
        self._opening = threading.Lock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        seconds = 0 if self._embedded else CATALOGUE_WAIT_SECONDS
        try:
            return self._waiting(lambda: self._server.run(name, **parameters), seconds)
        except GraphConflictError:
            with self._opening:
                self._embedded = self._embedded or self._open_embedded()
            return self._embedded.run(name, **parameters)

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        return self._waiting(lambda: self._server.cypher(query, parameters), _CYPHER_WAIT_SECONDS)

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        seconds = (limits or Limits()).seconds
        return self._waiting(lambda: self._server.guarded(query, parameters, limits), seconds)

    def close(self) -> None:
        if self._embedded is not None:
            self._embedded.close()

    def _waiting(self, ask: Callable[[], Answer], seconds: float) -> Answer:
        deadline, was_coming = time.monotonic() + seconds, None
        while True:
            try:
                return self._whole(ask)
            except (GraphConflictError, GraphUnavailableError):  # A removal restarts the local server.
                # The publish may have ended since the try, so only a try after its end is the last.
                if was_coming is False:
                    raise
                was_coming = self._is_coming()
                if was_coming and time.monotonic() >= deadline:
                    raise self._behind() from None
            time.sleep(_PAUSE_SECONDS if was_coming else 0)

    def _whole(self, ask: Callable[[], Answer]) -> Answer:
        before = self._last_seen
        if before != self._wanted:
            before = self._look()
        while before == self._wanted:
            try:
                answer = ask()
                if _same(before, after := self._look()):
                    return answer
            except QueryError:  # A read fails when a publish deletes what it is reading.
                if _same(before, after := self._look()):
                    raise
            before = after
        raise self._behind()

    def _behind(self) -> GraphConflictError:
        return GraphConflictError(
            f"Neo4j at {self._server.address} does not hold the atlas as it is now. "
            "If a publish is running, try again when it has ended. Else run `conceptatlas publish`."
        )

    def _look(self) -> Marker | None:
        marker = self._last_seen = self._server.marker()
        return marker


def _same(before: Marker | None, after: Marker | None) -> bool:
    return before is not None and after is not None and vars(before) == vars(after)
