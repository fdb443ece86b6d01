"""Brings a Neo4j database up to one generation. The password comes from this process's environment."""

from contextlib import closing

from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.graph_access import connect_neo4j, graph_errors
from conceptatlas_graphdb.neo4j.publish import publish


def run(inputs: Inputs, settings: Settings) -> Outputs:
    folder = AtlasFolder(settings["folder"])
    newest, kept = folder.current(), {each.graph_digest: each for each in folder.kept_generations()}
    with graph_errors(), closing(connect_neo4j(settings["address"], folder.path)) as graph:
        written = publish(
            graph,
            GraphView(newest.artifacts).tables(),
            atlas_id=folder.manifest().id,
            generation=newest.graph_digest,
            previous=lambda old: GraphView(kept[old].artifacts).tables() if old in kept else None,
            progress=inputs.report,
        )
    return {"published.json": {"rows": written}}
