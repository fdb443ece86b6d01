"""The graph with one space of node ids and one set of attributes, as Gephi and NetworkX want it."""

from collections.abc import Iterable, Iterator
from typing import Any

from conceptatlas.show.exports.selection import Subgraph, rows_of
from conceptatlas_graphdb.schema import NODES, Kind, Property

Attributes = dict[str, Any]

# Graph tools keep `id` for the node's key, and `label` for the text that they draw. `kind` is the node's label.
_RENAMED = {"id": "atlas_id", "label": "class_label", "kind": "concept_kind"}


def node_kinds(graph: Subgraph) -> dict[str, Kind]:
    return _kinds(field for label in graph.nodes for field in NODES[label].properties)


def edge_kinds(graph: Subgraph) -> dict[str, Kind]:
    return _kinds(field for edges, _ in graph.edge_tables() for field in edges.type.properties)


def _kinds(properties: Iterable[Property]) -> dict[str, Kind]:
    common: dict[str, Kind] = {"label": "string", "kind": "string"}
    return common | {_RENAMED.get(field.name, field.name): field.kind for field in properties}


def flat_nodes(graph: Subgraph) -> Iterator[tuple[str, Attributes]]:
    for label, table in graph.nodes.items():
        for row in rows_of(table):
            shown = row.get("title") or row.get("name") or row["id"]
            yield f"{label}:{row['id']}", {"label": shown, "kind": label} | _present(row)


def flat_edges(graph: Subgraph) -> Iterator[tuple[str, str, Attributes]]:
    for edges, table in graph.edge_tables():
        common = {"label": edges.type.name, "kind": edges.type.name}
        for row in rows_of(table):
            source, target = f"{edges.source}:{row.pop('source')}", f"{edges.target}:{row.pop('target')}"
            yield source, target, common | _present(row)


def _present(row: Attributes) -> Attributes:
    return {_RENAMED.get(name, name): value for name, value in row.items() if value is not None}
