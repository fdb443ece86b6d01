"""Search."""

from conceptatlas.search.lexical import bm25_scores
from conceptatlas.search.results import Hit
from conceptatlas.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import best


def search(snapshot: Snapshot, query: str, limit: int = 10, until: int | None = None) -> list[Hit]:
    scores = bm25_scores(snapshot, query)
    if until is not None:
        scores[snapshot.corpus.array("documents", "year") > until] = 0
    rows = best(scores, limit)
    papers = snapshot.corpus.table("documents", ["id", "title", "year", "authors", "venue", "url"]).take(rows)
    return [
        Hit(**paper | {"authors": tuple(paper["authors"])}, score=float(score), concepts=(), links=())
        for paper, score in zip(papers.to_pylist(), scores[rows], strict=True)
    ]
