"""Writes the parts of the docs that come from the code: python -m conceptatlas_graphdb.reference docs"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from conceptatlas_graphdb.examples import examples
from conceptatlas_graphdb.schema import EDGE_TYPES, NODE_TYPES, Property

_BEGIN = "<!-- Made from the code by: python -m conceptatlas_graphdb.reference docs -->"
_END = "<!-- End of the part made from the code. -->"
# Said once for all the edges that have it.
_WEIGHT = Property("weight", "float", "its strength, in (0, 1]")


def _schema_blocks() -> Iterator[str]:
    yield "## Nodes"
    for node in NODE_TYPES:
        yield from (f"### {node.label}", node.meaning, "\n".join(_lines(node.properties)))
    yield "## Edges"
    bare = ", ".join(f"`{edge.name}`" for edge in EDGE_TYPES if _WEIGHT not in edge.properties)
    yield f"A `weight` is a float: {_WEIGHT.meaning}. Every edge has one, but for {bare}."
    for edge in EDGE_TYPES:
        patterns = " or ".join(f"`(:{source})-[:{edge.name}]->(:{target})`" for source, target in edge.ends)
        parallel = f" Two nodes share one for each `{edge.parallel_by}`." if edge.parallel_by else ""
        yield f"{patterns}\\\n{edge.meaning}{parallel}"
        if own := [field for field in edge.properties if field != _WEIGHT]:
            yield "\n".join(_lines(own))


def _lines(properties: Sequence[Property]) -> Iterator[str]:
    for field in properties:
        kind = {"string": "", "strings": " (list)"}.get(field.kind, f" ({field.kind})")
        yield f"- `{field.name}`{kind}: {field.meaning}"


def _example_blocks() -> Iterator[str]:
    for example in examples():
        yield f"### {example.title}"
        if example.remark:
            yield example.remark
        yield f"```cypher\n{example.query}\n```"


PAGES = {"schema.md": _schema_blocks, "graph.md": _example_blocks}


def refreshed(page: Path) -> str:
    before, _, rest = page.read_text(encoding="utf-8").partition(_BEGIN)
    return before + "\n\n".join([_BEGIN, *PAGES[page.name](), _END]) + rest.partition(_END)[2]


if __name__ == "__main__":
    for name in PAGES:
        path = Path(sys.argv[1]) / name
        path.write_text(refreshed(path), encoding="utf-8")
