"""GraphML and GEXF, streamed: a library that builds the tree first needs gigabytes for a large atlas."""

from collections.abc import Iterator
from pathlib import Path

from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.show.exports.flat_graph import Attributes, edge_kinds, flat_edges, flat_nodes, node_kinds
from conceptatlas.show.exports.selection import Subgraph

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_TYPES = {"string": "string", "strings": "string", "integer": "long", "float": "double", "boolean": "boolean"}


def write_graphml(graph: Subgraph, path: Path) -> None:
    _write_lines(_graphml(graph), path)


def write_gexf(graph: Subgraph, path: Path) -> None:
    _write_lines(_gexf(graph), path)


def _write_lines(lines: Iterator[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _value(value: object) -> str:
    if isinstance(value, str):
        return xml_text(value)
    if isinstance(value, list):
        return xml_text("; ".join(value))
    return str(value).lower()


def _ends(source: str, target: str) -> str:
    return f'source="{xml_text(source)}" target="{xml_text(target)}"'


def _graphml(graph: Subgraph) -> Iterator[str]:
    yield _DECLARATION
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, kinds in (("node", node_kinds(graph)), ("edge", edge_kinds(graph))):
        for name, kind in kinds.items():
            yield f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{_TYPES[kind]}"/>'
    yield '<graph edgedefault="directed">'
    for key, attributes in flat_nodes(graph):
        yield f'<node id="{xml_text(key)}">{_data("node", attributes)}</node>'
    for number, (source, target, attributes) in enumerate(flat_edges(graph)):
        # Gephi merges parallel edges unless this `label` differs.
        own = f'id="e{number}" {_ends(source, target)} label="{attributes["kind"]}"'
        yield f"<edge {own}>{_data('edge', attributes)}</edge>"
    yield "</graph></graphml>"


def _data(owner: str, attributes: Attributes) -> str:
    return "".join(f'<data key="{owner}_{name}">{_value(value)}</data>' for name, value in attributes.items())


def _gexf(graph: Subgraph) -> Iterator[str]:
    yield _DECLARATION
    yield '<gexf xmlns="http://gexf.net/1.3" version="1.3">'
    yield "<meta><creator>conceptatlas</creator></meta>"
    yield '<graph defaultedgetype="directed" mode="static">'
    for owner, kinds in (("node", node_kinds(graph)), ("edge", edge_kinds(graph))):
        yield f'<attributes class="{owner}">'
        for name, kind in kinds.items():
            if name not in ("label", "weight"):
                yield f'<attribute id="{owner}_{name}" title="{name}" type="{_TYPES[kind]}"/>'
        yield "</attributes>"
    yield "<nodes>"
    for key, attributes in flat_nodes(graph):
        label = xml_text(attributes.pop("label"))
        yield f'<node id="{xml_text(key)}" label="{label}">{_attvalues("node", attributes)}</node>'
    yield "</nodes><edges>"
    for number, (source, target, attributes) in enumerate(flat_edges(graph)):
        kind, weight = attributes.pop("label"), attributes.pop("weight", 1.0)
        # Gephi merges parallel edges unless their `kind` differs.
        own = f'id="e{number}" {_ends(source, target)} label="{kind}" kind="{kind}" weight="{weight}"'
        yield f"<edge {own}>{_attvalues('edge', attributes)}</edge>"
    yield "</edges></graph></gexf>"


def _attvalues(owner: str, attributes: Attributes) -> str:
    values = (
        f'<attvalue for="{owner}_{name}" value="{_value(value)}"/>' for name, value in attributes.items()
    )
    return f"<attvalues>{''.join(values)}</attvalues>"
