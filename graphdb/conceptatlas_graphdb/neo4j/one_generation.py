"""Reads one generation from a Neo4j that a publish may be changing, or may not have reached yet."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from conceptatlas_graphdb.errors import GraphConflictError, QueryError
from conceptatlas_graphdb.graph import Graph, Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.neo4j.marker import Marker

if TYPE_CHECKING:
    from conceptatlas_graphdb.neo4j.graph import Neo4jGraph

Answer = TypeVar("Answer")


class OneGeneration:
    """Neo4j has no snapshots, so an answer counts only if the marker is the same before it and after it.

    While the server holds anything else, the catalogue is read from the generation's embedded graph. A user's
    query is refused then, since it may ask for what only the server has.
    """

    def __init__(
        self, server: "Neo4jGraph", atlas_id: str, generation: str, open_embedded: Callable[[], Graph]
    ) -> None:
        self._server, self._open_embedded = server, open_embedded
        self._wanted = Marker(atlas_id, generation, unfinished=False)
        self._last_seen: Marker | None = None
        self._embedded: Graph | None = None
        self._opening = threading.Lock()

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        try:
            return self._whole(lambda: self._server.run(name, **parameters))
        except GraphConflictError:
            with self._opening:
                self._embedded = self._embedded or self._open_embedded()
            return self._embedded.run(name, **parameters)

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        return self._whole(lambda: self._server.cypher(query, parameters))

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        return self._whole(lambda: self._server.guarded(query, parameters, limits))

    def close(self) -> None:
        if self._embedded is not None:
            self._embedded.close()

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
        raise GraphConflictError(
            f"Neo4j at {self._server.address} does not hold the atlas as it is now. "
            "If a publish is running, try again when it has ended. Else run `conceptatlas publish`."
        )

    def _look(self) -> Marker | None:
        marker = self._last_seen = self._server.marker()
        return marker


def _same(before: Marker | None, after: Marker | None) -> bool:
    return before is not None and after is not None and vars(before) == vars(after)
