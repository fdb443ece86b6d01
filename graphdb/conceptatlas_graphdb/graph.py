"""What both back ends offer, and the shape of what they return.

Rows hold only JSON values. The graph's own values come out alike on both back ends:

- a node is its properties and its label: `{"_label": "Concept", "id": "bert", "name": "BERT"}`;
- a relationship is its properties, its type and its ends: `{"_type": "DEPENDS_ON", "weight": 0.9,
  "_source": {"_label": "Concept", "id": "bert"}, "_target": {"_label": "Concept", "id": "transformer"}}`;
- a path is `{"_nodes": [...], "_relationships": [...]}`.

Null properties are left out. Dates and times are ISO 8601 text. NaN and infinity are null.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

Row: TypeAlias = dict[str, Any]
Parameters: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[Row]
    warnings: list[str]
    # The query had more rows than `Limits.rows`, and only the first are here.
    truncated: bool = False


@dataclass(frozen=True)
class Limits:
    """What a query from a stranger may cost."""

    seconds: float = 10.0
    rows: int = 10_000
    memory_mb: int = 1024
    # The size of the rows as JSON.
    result_mb: int = 16
    query_characters: int = 20_000


class Graph(Protocol):
    """A graph to read. One object serves any number of threads."""

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """The rows of the catalogue's query of that name."""

    def cypher(self, query: str, parameters: Parameters | None = None) -> QueryResult:
        """Answer the atlas owner's own query. It cannot write, and it has no limits."""

    def guarded(
        self, query: str, parameters: Parameters | None = None, limits: Limits | None = None
    ) -> QueryResult:
        """Answer a stranger's query. It cannot write, touch a file or the network, or pass `limits`."""

    def close(self) -> None: ...
