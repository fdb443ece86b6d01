"""Brings a Neo4j server up to an atlas's current generation. It needs the writer's lock."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property

from conceptatlas.analyse.corpus.graph_changes import changes_between
from conceptatlas.analyse.corpus.graph_parts import ViewParts
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.task import Task
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_graphdb.neo4j.difference import TableChange
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.publish import EMPTY, publish, publish_change
from conceptatlas_graphdb.neo4j.shares import Outcome, Share


class Publication:
    def __init__(self, folder: AtlasFolder, graph: Neo4jGraph) -> None:
        self._folder, self._graph = folder, graph
        self._views = {each.graph_digest: GraphView(each.artifacts) for each in folder.kept_generations()}
        self._generation, self._atlas_id = folder.current().graph_digest, folder.manifest().id
        self._new = self._views[self._generation]
        self._held = marker.holds if (marker := graph.marker()) else None

    @cached_property
    def small_change(self) -> Mapping[str, TableChange] | None:
        """What the server lacks, if it holds another generation of the same refresh."""
        if self._held == self._generation or self._held not in self._views:
            return None
        return changes_between(self._views[self._held], self._new)

    def write(self, scheduler: Scheduler | None) -> int:
        """The number of nodes and edges that were written or deleted. With no scheduler, this process does all."""
        if self._held and self.small_change is not None:
            written = publish_change(
                self._graph,
                self.small_change,
                atlas_id=self._atlas_id,
                earlier=self._held,
                generation=self._generation,
            )
            if written is not None:
                return written

        def on_workers(shares: Sequence[Share], held: str | None) -> list[Outcome | None]:
            assert scheduler is not None
            inputs = {name: [artifact] for name, artifact in self._new.artifacts.items()}
            if held:
                inputs |= {f"earlier.{name}": [each] for name, each in self._views[held].artifacts.items()}
            # A share's id is new in every publish, so no stored result stands in for one.
            settings = {"address": self._graph.address, "is_first": held == EMPTY}
            tasks = [
                Task(self._folder.path, "neo4j_publish", inputs, settings | {"share": asdict(each)})
                for each in shares
            ]
            outcomes = [result.json("outcome") for result in scheduler.run(tasks)]
            return [each and Outcome(**each) for each in outcomes]

        parts = {name: ViewParts(view) for name, view in self._views.items()}
        return publish(
            self._graph,
            parts[self._generation],
            atlas_id=self._atlas_id,
            generation=self._generation,
            previous=parts.get,
            workers=on_workers if scheduler else None,
        )
