"""A generation: the artifacts that together are one state of the atlas."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from conceptatlas.store.artifact import Artifact
from conceptatlas.store.files import digest_of

# Raise it when a stored table changes. An atlas of a lower one is derived again from the user's data.
FORMAT_VERSION = 2
# The artifacts that the graph is made of.
GRAPH_SOURCES = ("corpus", "papers", "topics", "concept_relations", "topic_relations", "recent")


@dataclass(frozen=True)
class Shard:
    """Some documents, and what the per-document stages made of them, by stage name."""

    artifacts: Mapping[str, Artifact]
    # Ids that were replaced since. Naming them spares the rest of the shard a second run.
    dropped: tuple[str, ...] = ()

    def adding(self, name: str, artifact: Artifact) -> "Shard":
        return replace(self, artifacts={**self.artifacts, name: artifact})


@dataclass(frozen=True)
class Refresh:
    """The last time that the whole corpus was gone through. What came after it is in the artifact `recent`."""

    # So many of the shards, and these edits, were there.
    shards: int = 0
    edits: tuple[str, ...] = ()
    documents_since: int = 0
    edits_since: int = 0


@dataclass(frozen=True)
class Generation:
    settings: Mapping[str, Any]
    shards: tuple[Shard, ...]
    # The models and the tables over the whole corpus, by stage name.
    artifacts: Mapping[str, Artifact]
    # How many documents the models were learned from, and how many came, changed or went since.
    learned_from: int
    changed_since: int = 0
    # The same count, since the topics were fitted.
    changed_since_topics: int = 0
    refresh: Refresh = field(default_factory=Refresh)
    # Digests of the ids removed since the last build, so that a removal that was cut off can be run again.
    removed: tuple[str, ...] = ()
    # The ids of the papers that `demo` put here. They give way when the user builds from their own.
    examples: tuple[str, ...] = ()
    # The ids of the last papers to come into an atlas that was there already, the latest first.
    arrivals: tuple[str, ...] = ()
    format: int = FORMAT_VERSION
    number: int = field(default=0, compare=False)

    @property
    def has_text_vectors(self) -> bool:
        """Even with no index of them: a change made without the encoder has none, and the next one mends that."""
        return any("text_vectors" in shard.artifacts for shard in self.shards)

    @property
    def graph_digest(self) -> str:
        return digest_of(
            {name: self.artifacts[name].digest for name in GRAPH_SOURCES if name in self.artifacts}
        )

    @property
    def spare_graph(self) -> str:
        """The place of an embedded graph that no stage makes: after a small change, or for a question."""
        return f"derived/embedded_graph-{self.graph_digest}"

    def every_artifact(self) -> Iterator[Artifact]:
        yield from self.artifacts.values()
        for shard in self.shards:
            yield from shard.artifacts.values()

    def to_json(self) -> dict[str, Any]:
        def references(artifacts: Mapping[str, Artifact]) -> dict[str, Any]:
            return {name: artifact.reference for name, artifact in artifacts.items()}

        return {
            "format": self.format,
            "settings": dict(self.settings),
            "learned_from": self.learned_from,
            "changed_since": self.changed_since,
            "changed_since_topics": self.changed_since_topics,
            "refresh": asdict(self.refresh),
            "removed": list(self.removed),
            "examples": list(self.examples),
            "arrivals": list(self.arrivals),
            "artifacts": references(self.artifacts),
            "shards": [
                {"artifacts": references(shard.artifacts), "dropped": list(shard.dropped)}
                for shard in self.shards
            ],
        }

    @classmethod
    def from_json(cls, root: Path, number: int, stored: Mapping[str, Any]) -> "Generation":
        def artifacts(references: Mapping[str, Any]) -> dict[str, Artifact]:
            return {name: Artifact(root, **reference) for name, reference in references.items()}

        shards = tuple(
            Shard(artifacts(shard["artifacts"]), tuple(shard["dropped"])) for shard in stored["shards"]
        )
        refresh = stored.get("refresh", {})
        return cls(
            stored["settings"],
            shards,
            artifacts(stored["artifacts"]),
            stored["learned_from"],
            stored["changed_since"],
            stored.get("changed_since_topics", 0),
            Refresh(**refresh | {"edits": tuple(refresh.get("edits", ()))}),
            removed=tuple(stored.get("removed", ())),
            examples=tuple(stored.get("examples", ())),
            arrivals=tuple(stored.get("arrivals", ())),
            format=stored.get("format", 1),
            number=number,
        )
