"""The Cypher examples of docs/graph.md and the web console, one to a file in `example_queries/`.

A file's comment gives its title, and then any remark as further sentences. Its text runs on both back ends.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from conceptatlas_graphdb.graph import Parameters
from conceptatlas_graphdb.queries import read_query

_FOLDER = Path(__file__).parent / "example_queries"


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    remark: str
    query: str
    parameters: Parameters = field(default_factory=dict)


@cache
def examples() -> tuple[Example, ...]:
    found = []
    for path in sorted(_FOLDER.glob("*.cypher")):
        query = read_query(path)
        title, _, remark = query.description.partition(". ")
        name = query.name.partition("-")[2]
        found.append(Example(name, title.removesuffix("."), remark, query.text, *query.examples))
    return tuple(found)
