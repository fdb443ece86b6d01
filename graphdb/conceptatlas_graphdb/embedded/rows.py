"""Turns Ladybug's results into the rows that `graph.py` describes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import ladybug

from conceptatlas_graphdb.graph import Parameters, Row
from conceptatlas_graphdb.schema import NODES
from conceptatlas_graphdb.values import json_scalar

_INTERNAL = frozenset({"_ID", "_LABEL", "_SRC", "_DST"})


def execute(connection: ladybug.Connection, query: str, parameters: Parameters) -> ladybug.QueryResult:
    result = connection.execute(query, dict(parameters))
    return result[-1] if isinstance(result, list) else result


class EmbeddedRows:
    """Converts one result. A relationship knows its ends only by number, so `name_ends` looks them up."""

    def __init__(self, connection: ladybug.Connection) -> None:
        self._connection = connection
        self._ends: dict[int, dict[int, Row]] = defaultdict(dict)

    def read(self, result: ladybug.QueryResult, columns: list[str]) -> Iterator[Row]:
        while result.has_next():
            yield dict(zip(columns, map(self._value, result.get_next()), strict=True))

    def name_ends(self) -> None:
        # Tables are numbered in the order that they were made, which is the schema's.
        labels = list(NODES)
        for table, ends in self._ends.items():
            query = (
                f"UNWIND $offsets AS wanted MATCH (n:{labels[table]}) "
                "WITH wanted, offset(id(n)) AS found, n.id AS id WHERE found = wanted RETURN found, id"
            )
            with execute(self._connection, query, {"offsets": list(ends)}) as result:
                for offset, node_id in result.get_all():
                    ends[int(offset)].update(_label=labels[table], id=node_id)

    def _value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(item) for item in value]
        if not isinstance(value, dict):
            return json_scalar(value)
        if value.keys() == {"_NODES", "_RELS"}:
            return self._path(value)
        if "_LABEL" in value and isinstance(value.get("_ID", ""), dict | None):
            return self._element(value)
        return {str(key): self._value(item) for key, item in value.items()}

    def _path(self, value: dict[str, Any]) -> Any:
        nodes, relationships = self._value(value["_NODES"] or []), self._value(value["_RELS"] or [])
        if None in nodes:
            return None
        # The `r` of `-[r*]->` comes with only its inner nodes. On Neo4j it is a list of relationships.
        if len(nodes) <= len(relationships):
            return relationships
        return {"_nodes": nodes, "_relationships": relationships}

    def _element(self, value: dict[str, Any]) -> Row | None:
        if value["_ID"] is None:
            return None
        properties = {
            key: self._value(item) for key, item in value.items() if key not in _INTERNAL and item is not None
        }
        if "_SRC" not in value:
            return {"_label": value["_LABEL"], **properties}
        ends = {"_source": self._end(value["_SRC"]), "_target": self._end(value["_DST"])}
        return {"_type": value["_LABEL"], **ends, **properties}

    def _end(self, internal_id: dict[str, int]) -> Row:
        return self._ends[internal_id["table"]].setdefault(internal_id["offset"], {})
