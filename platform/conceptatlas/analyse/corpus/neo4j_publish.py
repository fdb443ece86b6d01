"""Writes one share of a publish to Neo4j. The password comes from this process's environment."""

from contextlib import closing
from dataclasses import asdict
from functools import lru_cache

from neo4j.exceptions import Neo4jError

from conceptatlas.analyse.corpus.graph_parts import ViewParts
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.generation import GRAPH_SOURCES
from conceptatlas.store.graph_access import connect_neo4j, graph_errors
from conceptatlas_graphdb.neo4j.shares import Share, write_share
from conceptatlas_graphdb.neo4j.writing import ChangedByHandError, stopped
from conceptatlas_graphdb.parts import GraphParts, WholeTables


def run(inputs: Inputs, settings: Settings) -> Outputs:
    """The inputs named `earlier.*` are what the database holds, if that is known."""
    new, earlier = (
        tuple((name, inputs.one(prefix + name)) for name in GRAPH_SOURCES if prefix + name in inputs)
        for prefix in ("", "earlier.")
    )
    old: GraphParts | None = WholeTables({}) if settings["is_first"] else _parts(earlier) if earlier else None
    with graph_errors(), closing(connect_neo4j(settings["address"], inputs.one("corpus").root)) as graph:
        try:
            outcome = write_share(graph.connection, Share(**settings["share"]), _parts(new), old)
        except ChangedByHandError:
            return {"outcome.json": None}
        except Neo4jError as error:
            raise stopped(graph.connection, error) from None
    return {"outcome.json": asdict(outcome)}


@lru_cache(maxsize=2)
def _parts(artifacts: tuple[tuple[str, Artifact], ...]) -> ViewParts:
    return ViewParts(GraphView(dict(artifacts)))
