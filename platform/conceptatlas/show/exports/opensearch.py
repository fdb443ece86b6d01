"""Bulk files and a mapping for Elasticsearch and OpenSearch, and a query that uses their fields."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from conceptatlas.ask.search.kinds import KINDS
from conceptatlas.ask.search.results import WeightedConcept
from conceptatlas.show.exports.map_records import Record, json_line, map_records
from conceptatlas.show.exports.selection import rows_of
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.files import json_text
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.terms import query_words

# Both engines refuse a request over 100 MB, and an `_id` over 512 bytes.
MAX_FILE_BYTES = 20_000_000
_MAX_ID_BYTES = 512

_KEYWORD = {"type": "keyword", "ignore_above": 1024}
_ENGLISH = {"type": "text", "analyzer": "english"}
MAPPING = {
    "mappings": {
        "dynamic": "strict",
        "properties": {
            "id": _KEYWORD,
            "title": _ENGLISH,
            "text": _ENGLISH,
            "year": {"type": "integer"},
            "authors": _KEYWORD,
            "venue": _KEYWORD,
            "url": _KEYWORD,
            "book": _KEYWORD,
            "position": {"type": "integer"},
            "concepts": _ENGLISH | {"fields": {"keyword": _KEYWORD}},
            **dict.fromkeys(KINDS, _KEYWORD),
            "concept_weights": {"type": "rank_features"},
            "link_weights": {"type": "rank_features"},
        },
    }
}


def write_bulk_files(snapshot: Snapshot, folder: Path) -> None:
    (folder / "mapping.json").write_text(json_text(MAPPING), encoding="utf-8")
    for number, content in enumerate(_filled_files(_actions(snapshot.corpus)), 1):
        (folder / f"bulk-{number:04}.ndjson").write_bytes(content)


def _filled_files(actions: Iterator[bytes]) -> Iterator[bytearray]:
    content = bytearray()
    for action in actions:
        if content and len(content) + len(action) > MAX_FILE_BYTES:
            yield content
            content = bytearray()
        content += action
    yield content


def _actions(corpus: Corpus) -> Iterator[bytes]:
    texts = (text for _, part in corpus.parts() for text in rows_of(part.texts().select(["text"])))
    for record, text, used in zip(map_records(corpus), texts, _used_by_kind(corpus), strict=True):
        record |= used
        concepts, links = record.pop("concepts"), record.pop("links")
        record["text"] = text["text"].partition("\n")[2]
        record["concepts"] = [concept["name"] for concept in concepts]
        record["concept_weights"] = {_feature(concept["id"]): concept["weight"] for concept in concepts}
        record["link_weights"] = {_feature(link["source"], link["target"]): link["weight"] for link in links}
        yield json_line({"index": {"_id": _engine_id(record["id"])}}) + json_line(record)


def _used_by_kind(corpus: Corpus) -> Iterator[Record]:
    """For each document, the names of the tasks, methods, data and metrics in its text."""
    concepts = corpus.table("concepts", ["name", "kind", "listed"]).to_pylist()
    starts = np.searchsorted(corpus.array("uses", "document"), np.arange(1, corpus.summary["documents"]))
    for rows in np.split(corpus.array("uses", "concept"), starts):
        used = [concepts[row] for row in rows.tolist() if concepts[row]["listed"]]
        yield {kind: [each["name"] for each in used if each["kind"] == kind] for kind in KINDS}


def _engine_id(identifier: str) -> str:
    encoded = identifier.encode()
    return identifier if len(encoded) <= _MAX_ID_BYTES else hashlib.sha256(encoded).hexdigest()


def _feature(*concept_ids: str) -> str:
    """A dot would be read as a path into an object."""
    return "|".join(sorted(concept_ids)).replace(".", "_")


def query_body(query: str, concepts: Sequence[WeightedConcept]) -> Record:
    """A request for `_search`: the query's words, a bonus for each concept that a map holds, and counts by kind."""
    words = {"multi_match": {"query": query, "fields": ["title", "text", "concepts"], "type": "most_fields"}}
    # The words' score grows with their number, so the bonuses have to as well.
    scale = len(query_words(query)) / 2
    bonuses = [
        {
            "rank_feature": {
                "field": f"concept_weights.{_feature(concept.id)}",
                "boost": scale * concept.weight,
            }
        }
        for concept in concepts
    ]
    counts = {kind: {"terms": {"field": kind}} for kind in KINDS}
    return {"query": {"bool": {"should": [words, *bonuses]}}, "aggs": counts}
