"""Turns the Neo4j driver's records into the rows that `graph.py` describes."""

from collections.abc import Iterator
from typing import Any

import neo4j
from neo4j.graph import Entity, Node, Path, Relationship

from conceptatlas_graphdb.graph import Row
from conceptatlas_graphdb.neo4j.marker import OWNED
from conceptatlas_graphdb.schema import NODES
from conceptatlas_graphdb.values import json_scalar

_ENDS = "MATCH (n) WHERE elementId(n) IN $ids RETURN elementId(n), labels(n), n.id"


class Neo4jRows:
    """Converts one result. A relationship knows its ends only by number, so `name_ends` looks them up."""

    def __init__(self) -> None:
        self._ends: dict[str, Row] = {}

    def read(self, result: neo4j.Result) -> Iterator[Row]:
        columns = result.keys()
        for record in result:
            yield dict(zip(columns, map(self._value, record), strict=True))

    def name_ends(self, session: neo4j.Session) -> None:
        if self._ends:
            for element_id, labels, node_id in session.run(_ENDS, ids=list(self._ends)):
                self._ends[element_id].update(_label=_main_label(labels), id=self._value(node_id))

    def _value(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, Node):
            return {"_label": _main_label(list(value.labels)), **self._properties(value)}
        if isinstance(value, Relationship):
            ends = {"_source": self._end(value.start_node), "_target": self._end(value.end_node)}
            return {"_type": value.type, **ends, **self._properties(value)}
        if isinstance(value, Path):
            return {"_nodes": self._value(value.nodes), "_relationships": self._value(value.relationships)}
        # Before the tuples, since a duration is one.
        if hasattr(value, "iso_format"):
            return value.iso_format()
        if isinstance(value, list | tuple):
            return [self._value(item) for item in value]
        if isinstance(value, dict):
            return {key: self._value(item) for key, item in value.items() if key != OWNED}
        return json_scalar(value)

    def _properties(self, element: Entity) -> Row:
        return {key: self._value(value) for key, value in element.items() if key != OWNED}

    def _end(self, node: Node | None) -> Row:
        return (
            self._ends.setdefault(node.element_id, {"_label": None, "id": None}) if node is not None else {}
        )


def _main_label(labels: list[str]) -> str | None:
    """The schema's label, where a user has added others."""
    return min(labels, key=lambda label: (label not in NODES, label), default=None)
