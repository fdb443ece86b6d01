"""What an atlas holds, at a glance."""

from typing import Any

from conceptatlas.ask.results import Topic
from conceptatlas.store.snapshot import Snapshot


def topics(snapshot: Snapshot) -> list[Topic]:
    return [Topic(phrases=tuple(row.pop("phrases") or ()), **row) for row in snapshot.rows("topics")]


def info(snapshot: Snapshot) -> dict[str, Any]:
    nodes = {row["label"]: row["count"] for row in snapshot.rows("node_counts")}
    summary = snapshot.corpus.summary
    return {
        "path": str(snapshot.folder.path),
        "format": snapshot.generation.format,
        "generation": snapshot.generation.number,
        "documents": nodes["Document"],
        "concepts": nodes["Concept"],
        "topics": nodes["Topic"],
        **{name: summary[name] for name in ("title_only", "first_year", "last_year")},
        "languages": dict(sorted(summary["languages"].items(), key=lambda counted: -counted[1])),
        "text_vectors": "text_index" in snapshot.artifacts,
        "changed_since_build": snapshot.generation.changed_since,
        # What the figures over the whole corpus do not count yet.
        "documents_since_refresh": snapshot.generation.refresh.documents_since,
        "edits_since_refresh": snapshot.generation.refresh.edits_since,
        "settings": dict(snapshot.generation.settings),
        "nodes": nodes,
        "edges": {row["type"]: row["count"] for row in snapshot.rows("edge_counts")},
    }
