"""A segment for each index: the documents that changed, and the rows that they take."""

from typing import Any

import numpy as np

from conceptatlas.analyse.corpus.joining.rows import numbers
from conceptatlas.analyse.corpus.joining.shards import Shards
from conceptatlas.analyse.corpus.paper_terms import about
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.reading_index import papers_in
from conceptatlas.analyse.corpus.search_index import live_counts, map_index
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.vectors.encoder import same_model


def segments(draft: Draft, arrivals: Shards | None = None) -> dict[str, Any]:
    """With no arrivals, only those that an edit can change."""
    corpus, words = draft.corpus(), WordIndex.load(draft.artifacts["search_index"].array)
    found: dict[str, dict[str, Any]] = {}
    if arrivals:
        counts = list(live_counts(arrivals.inputs.each("words"), list(arrivals.live.values())))
        found["words"] = WordIndex.build(lambda: counts, words).arrays() | {"rows": arrivals.in_shard_order}
        if "text_index" in draft.artifacts:
            found["vectors"] = _vectors(draft, arrivals).arrays() | {"rows": arrivals.in_shard_order}
    if arrivals or "arrivals" in draft.artifacts:
        newer = found.get("words") or draft.artifacts["arrivals"].arrays("words")
        words = words.with_segment(newer["rows"], WordIndex.load(newer.__getitem__))
    if len(rows := corpus.layers.changed("uses")):
        part, new = corpus.part(rows), corpus.column("concepts", "id")[draft.base.summary["concepts"] :]
        found["maps"] = map_index(part, new, words).arrays() | {"rows": rows}
        roles = numbers(draft.table("papers.roles", ["role"], rows), "role")
        papers = papers_in(part, roles, about(part), draft.artifacts["reading_index"].json("codes"))
        found["papers"] = papers.arrays() | {"rows": rows}
    return {f"{index}.safetensors": arrays for index, arrays in found.items()}


def _vectors(draft: Draft, arrivals: Shards) -> VectorIndex:
    """A paper that the index's encoder has not read is near to nothing, until the next refresh."""
    stored, vectors = draft.artifacts["text_index"], []
    index = VectorIndex.load(stored.array)
    for shard, rows in arrivals.live.items():
        own = np.zeros((len(rows), len(index.step)), np.float16)
        encoded = arrivals.inputs.each("text_vectors")[shard] if "text_vectors" in arrivals.inputs else None
        if encoded and same_model(stored.array("signature"), encoded.array("signature")):
            has_one = encoded.array("encoded")
            own[has_one[rows]] = encoded.array("vectors")[(np.cumsum(has_one) - 1)[rows[has_one[rows]]]]
        vectors.append(own)
    return index.segment(np.concatenate(vectors))
