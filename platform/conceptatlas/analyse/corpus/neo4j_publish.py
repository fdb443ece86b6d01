"""Brings a Neo4j database up to one generation. The password comes from this process's environment."""

from contextlib import closing

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.graph_access import connect_neo4j, graph_errors
from conceptatlas_graphdb.neo4j.publish import publish
from conceptatlas_graphdb.tables import GraphTables


def run(inputs: Inputs, settings: Settings) -> Outputs:
    newest, *_ = kept = inputs.each("graph_tables")

    def previous(digest: str) -> GraphTables | None:
        return next((artifact.tables() for artifact in kept if artifact.digest == digest), None)

    with graph_errors(), closing(connect_neo4j(settings["address"], newest.root)) as graph:
        written = publish(
            graph,
            newest.tables(),
            atlas_id=settings["atlas_id"],
            generation=newest.digest,
            previous=previous,
            progress=inputs.report,
        )
    return {"published.json": {"rows": written}}
