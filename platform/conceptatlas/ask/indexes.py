"""A generation's indexes: those of the last refresh, each with its segment. Get one through `snapshot.load`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol, Self, TypeVar

from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.standing import Papers, Signals, with_newcomers
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex


class _Index(Protocol):
    def with_segment(self, rows: Any, segment: Self) -> Self: ...


Index = TypeVar("Index", bound=_Index)


def words(snapshot: Snapshot) -> WordIndex:
    return _loaded(snapshot, WordIndex.load, "search_index", "words")


def maps(snapshot: Snapshot) -> MapIndex:
    return _loaded(snapshot, MapIndex.load, "search_index", "maps")


def vectors(snapshot: Snapshot) -> VectorIndex | None:
    return (
        _loaded(snapshot, VectorIndex.load, "text_index", "vectors")
        if "text_index" in snapshot.artifacts
        else None
    )


def papers(snapshot: Snapshot) -> Papers:
    citing, cited = (snapshot.corpus.array("citations", end) for end in ("source", "target"))
    return replace(_loaded(snapshot, Papers.load, "reading_index", "papers"), citing=citing, cited=cited)


def standing_today(snapshot: Snapshot) -> Signals:
    stored, every = snapshot.artifacts["reading_index"], snapshot.load(papers)
    signals = dict(zip(stored.json("signals"), stored.array("standing"), strict=True))
    return signals if len(signals["age"]) == len(every.years) else with_newcomers(every, signals)


def _loaded(snapshot: Snapshot, load: Callable[[Any], Index], stage: str, name: str) -> Index:
    base, recent = snapshot.artifacts[stage], snapshot.artifacts.get("recent")
    digest = recent and recent.json("checksums").get(f"{name}.safetensors")

    def joined() -> Index:
        if recent is None or not digest:
            return load(base.array)
        segment = recent.arrays(name)
        return load(base.array).with_segment(segment["rows"], load(segment.__getitem__))

    return snapshot.carry(name, (base, digest), joined)
