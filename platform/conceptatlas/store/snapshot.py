"""One generation, opened for questions; and the means to always have the newest."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from conceptatlas.errors import StoreError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.edits.choices import Choices
from conceptatlas.store.folder import AtlasFolder, Manifest
from conceptatlas.store.generation import Generation
from conceptatlas.store.graph_access import GraphAccess, MakeEmbedded, graph_errors
from conceptatlas.store.layers import Layers
from conceptatlas.store.names import Names
from conceptatlas_graphdb.graph import Graph

Loaded = TypeVar("Loaded")
# By name: what was last made, and what it was made from.
Carried = dict[str, tuple[object, Any]]


class Snapshot:
    """Everything is loaded on first use. Threads may share one."""

    def __init__(
        self, folder: AtlasFolder, generation: Generation, access: GraphAccess, carried: Carried
    ) -> None:
        self.folder = folder
        self.generation = generation
        self.corpus = Corpus.of(generation.artifacts)
        self._access, self._carried = access, carried
        self._choices = Choices(folder.path, self.corpus)
        self._loaded: dict[Hashable, Any] = {}
        # One for each loader, so that a slow one holds up only the questions that need it.
        self._locks: dict[Hashable, threading.Lock] = {}

    @property
    def artifacts(self) -> Mapping[str, Artifact]:
        """By the name of the stage that made each."""
        return self.generation.artifacts

    def layers(self, stage: str) -> Layers:
        """A stage's tables, with the small changes."""
        return Layers(stage, self.artifacts[stage], self.corpus.layers.patches)

    @cached_property
    def names(self) -> Names:
        return Names(self.corpus)

    @cached_property
    def topic_ids(self) -> list[str]:
        """By the topics' numbers in the papers' mixtures. No small change alters them."""
        return list(self.artifacts["topics"].table("topics", ["id"])["id"].to_pylist())

    def choices(self, concept_id: str) -> tuple[list[str], set[str]]:
        """The ids of the papers pinned to a concept, in order, and of those banned from it, as of now."""
        return self._choices.of(concept_id)

    @property
    def graph(self) -> Graph:
        """Call it inside `graph_errors()`, which turns its errors into the product's."""
        return self.load(Snapshot._open_graph)

    def rows(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """The answer to a query of the catalogue."""
        with graph_errors():
            return self.graph.run(query, **parameters)

    def load(self, loader: Callable[["Snapshot"], Loaded]) -> Loaded:
        """`loader(self)`, made once for this generation: an index, a model."""
        if loader not in self._loaded:
            with self._locks.setdefault(loader, threading.Lock()):
                if loader not in self._loaded:
                    self._loaded[loader] = loader(self)
        loaded: Loaded = self._loaded[loader]
        return loaded

    def carry(self, name: str, sources: object, make: Callable[[], Loaded]) -> Loaded:
        """For a loader: `make()`, unless an earlier generation made it from equal sources. It must hold no snapshot."""
        kept = self._carried.get(name)
        if kept is None or kept[0] != sources:
            kept = self._carried[name] = sources, make()
        made: Loaded = kept[1]
        return made

    def close(self) -> None:
        """Lets go of the graph's file now, and not when memory is next collected."""
        with self._locks.setdefault(Snapshot._open_graph, threading.Lock()):
            graph = self._loaded.pop(Snapshot._open_graph, None)
        if graph is not None:
            graph.close()

    def _open_graph(self) -> Graph:
        return self._access.open(self.folder, self.generation)


class Snapshots:
    """Follows an atlas folder from one generation to the next."""

    def __init__(
        self, path: str | Path, graph: str | None = None, make_embedded: MakeEmbedded | None = None
    ) -> None:
        self.folder = AtlasFolder(path)
        self._carried: Carried = {}
        self._access = GraphAccess(graph, make_embedded)
        self._switching = threading.Lock()
        self._newest: Snapshot | None = None
        self._manifest: Manifest | None = None
        # The earlier ones whose graph is still open, and how many questions that began at each number still run.
        self._earlier: list[Snapshot] = []
        self._asking = Counter[int]()

    def current(self) -> Snapshot:
        with self._switching:
            manifest = self.folder.manifest()
            if self._newest is None or manifest != self._manifest:
                newest = Snapshot(self.folder, self.folder.current(), self._access, self._carried)
                self._earlier += filter(None, [self._newest])
                self._newest, self._manifest = newest, manifest
            newest = self._newest
        self._close_unasked()
        return newest

    def persist(self, question: Callable[[], Loaded]) -> Loaded:
        """Asks again if the generation went meanwhile: a removal deletes it under its readers."""
        while True:
            before = self.folder.manifest()
            with self._switching:
                self._asking[before.generation] += 1
            try:
                return question()
            except StoreError:
                if self.folder.manifest() == before:
                    raise
            finally:
                with self._switching:
                    self._asking -= Counter([before.generation])
                self._close_unasked()

    def _close_unasked(self) -> None:
        """Else a server would hold two graphs in memory after each change."""
        with self._switching:
            oldest = min(self._asking, default=math.inf)
            unasked = [each for each in self._earlier if each.generation.number < oldest]
            self._earlier = [each for each in self._earlier if each not in unasked]
        for snapshot in unasked:
            snapshot.close()

    def close(self) -> None:
        with self._switching:
            held = [*self._earlier, self._newest]
            self._earlier, self._newest, self._carried = [], None, {}
        for snapshot in filter(None, held):
            snapshot.close()
        self._access.close()
