"""The stored map of a document."""

from conceptatlas.ask import facts
from conceptatlas.ask.maps.results import ConceptMap, MapConcept, MapLink, Prediction
from conceptatlas.store.snapshot import Snapshot


def concept_map(snapshot: Snapshot, document_id: str) -> ConceptMap:
    document = snapshot.names.document(document_id)
    paper = next(iter(snapshot.rows("documents", ids=[document_id])), {})
    title = str(paper["title"] or document_id) if paper else ""
    stored = facts.text_of(snapshot, document, str(paper.get("abstract") or ""))
    starts, ends = stored["sentence_starts"], stored["sentence_ends"]

    def sentence_text(number: int | None) -> str:
        if number is None or number >= len(starts):
            return ""
        return " ".join(stored["text"][starts[number] : ends[number]].split())

    concepts = [
        MapConcept(row["id"], row["name"], row["weight"], row["kind"])
        for row in snapshot.rows("map_concepts", id=document_id)
    ]
    links = [
        MapLink(
            row["source"],
            row["target"],
            row["weight"],
            row["sentence"],
            sentence_text(row["sentence"]),
            row["phrase"] or "",
            row["relation"],
        )
        for row in snapshot.rows("map_links", id=document_id)
    ]
    return ConceptMap(document_id, title, tuple(concepts), tuple(links), _prediction(snapshot, document))


def _prediction(snapshot: Snapshot, document: int) -> Prediction | None:
    if not snapshot.artifacts["map_model"].json("model")["labels"]:
        return None
    shard, row = (snapshot.corpus.column("origins", name)[document].as_py() for name in ("shard", "row"))
    (predicted,) = (
        snapshot.generation.shards[shard].artifacts["maps"].table("predictions").slice(row, 1).to_pylist()
    )
    return None if predicted["label"] is None else Prediction(**predicted)
