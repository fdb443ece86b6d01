"""Brings the Neo4j servers that hold an atlas up to its current generation."""

import uuid

from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.task import Task
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.graph_access import note_publish


def publish(folder: AtlasFolder, graph: str | None, scheduler: Scheduler) -> int:
    """The number of nodes and edges that were written or deleted at `graph`."""
    if (folder.path / "neo4j").exists():
        from conceptatlas.analyse.local_neo4j import LocalNeo4j

        LocalNeo4j(folder).keep_up()
    if not graph:
        return 0
    note_publish(folder, graph)
    # The result lies outside the folder, so a stored one proves nothing: every run is a new task.
    settings = {"address": graph, "folder": str(folder.path), "run": uuid.uuid4().hex}
    (result,) = scheduler.run([Task(folder.path, "neo4j_publish", {}, settings)])
    return int(result.json("published")["rows"])
