"""nDCG@10 of search on SciFact, CISI and Cranfield, beside bm25s and with each part switched off.

    python -m benchmarks.quality.retrieval DATA_FOLDER [--atlases FOLDER]

DATA_FOLDER/retrieval/NAME holds corpus.jsonl.gz, queries.jsonl.gz and qrels.tsv, in BEIR's layout. The
weights were chosen on each collection's first, third, fifth... queries, so the others are shown apart.
"""

import argparse
import gzip
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from numpy.typing import NDArray

from benchmarks.intervals import RESAMPLES, Interval
from conceptatlas import Atlas
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.evaluation import Rankings, by_query, judged_queries, rank_with_each_system
from conceptatlas.ask.search.searching import rerank
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.retrieval.expansion import feedback_hits
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.query import Weighted

COLLECTIONS = ("scifact", "cisi", "cranfield")
WHOLE, PEER, MAPS_OFF, WORD_FEEDBACK = (
    "bm25+vectors+maps",
    "bm25s",
    "bm25+vectors",
    "bm25+vectors+word feedback",
)
FEEDBACK_TERMS, FEEDBACK_WEIGHT = 30, 0.5

Values = NDArray[np.float64]


def peer_hits(corpus: Path, queries: Mapping[str, str]) -> dict[str, list[tuple[str, float]]]:
    """bm25s with its defaults, stemmed and without English stop words."""
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        documents = [json.loads(line) for line in file]
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    texts = [f"{document.get('title', '')} {document.get('text', '')}" for document in documents]
    retriever.index(bm25s.tokenize(texts, **options), show_progress=False)
    rows, scores = retriever.retrieve(
        bm25s.tokenize(list(queries.values()), **options), k=100, show_progress=False
    )
    return {
        query: [(documents[row]["_id"], float(score)) for row, score in zip(own, own_scores, strict=True)]
        for query, own, own_scores in zip(queries, rows, scores, strict=True)
    }


def with_word_feedback(snapshot: Snapshot, text: str) -> list[str]:
    """Search without maps, expanded through all the words of its best hits: what one would do with no maps."""
    engine = snapshot.load(Engine)
    words, scores = engine.index.words, engine.index.without(maps=True).rank(engine.parse(text)).scores
    terms, weights = words.by_document.sparse_total(*feedback_hits(scores))
    added = Weighted(terms, weights * words.idf(terms)).strongest(FEEDBACK_TERMS)
    feedback = words.scores(added.rows, added.weights)
    scores += FEEDBACK_WEIGHT * feedback / (feedback.max() or 1)
    return list(snapshot.corpus.column("documents", "id").take(best(scores, 10)).to_pylist())


def measure(folder: Path, atlas: Path) -> dict[str, Values]:
    """Each system's nDCG@10 on each query."""
    if not atlas.exists():
        Atlas.build(atlas, folder / "corpus.jsonl.gz", text_vectors=True).close()
    snapshot = Snapshots(atlas).current()
    if "text_index" not in snapshot.artifacts:
        raise SystemExit(f"{atlas} has no text vectors.")
    queries, judgments = judged_queries(snapshot, folder / "queries.jsonl.gz", folder / "qrels.tsv")
    theirs = peer_hits(folder / "corpus.jsonl.gz", queries)
    scored: Rankings = {PEER: dict(theirs)}
    scored |= rank_with_each_system(snapshot, queries)
    rankings = {
        system: {query: [document for document, _ in hits] for query, hits in own.items()}
        for system, own in scored.items()
    }
    rankings[WORD_FEEDBACK] = {query: with_word_feedback(snapshot, text) for query, text in queries.items()}
    rankings["bm25s's top 100, reranked"] = {
        query: [hit.id for hit in rerank(snapshot, text, theirs[query])] for query, text in queries.items()
    }
    return {
        system: by_query(own, {query: judgments[query] for query in queries})[:, 0]
        for system, own in rankings.items()
    }


def mean_of_means(collections: Sequence[Values]) -> Interval:
    """Each collection counts the same, and its queries are resampled by themselves."""
    random = np.random.default_rng(0)
    draws = [random.choice(values, (RESAMPLES, len(values))).mean(axis=1) for values in collections]
    low, high = np.percentile(np.mean(draws, axis=0), [2.5, 97.5])
    return Interval(float(np.mean([values.mean() for values in collections])), float(low), float(high))


def report(title: str, results: Sequence[Mapping[str, Values]], chosen: slice) -> None:
    values = {system: [result[system][chosen] for result in results] for system in results[0]}
    print(f"\n{title} ({', '.join(str(len(own)) for own in values[PEER])})")
    print(f"{'':28}{''.join(f'{name:>11}' for name in (*COLLECTIONS, 'mean', 'over bm25s'))}")
    for system, own in values.items():
        means = [*(each.mean() for each in own), mean_of_means(own).value]
        above = means[-1] / mean_of_means(values[PEER]).value - 1
        print(f"{system:28}{''.join(f'{mean:11.3f}' for mean in means)}{above:+11.1%}")
    for ours, other in ((WHOLE, PEER), (WHOLE, MAPS_OFF), (WHOLE, WORD_FEEDBACK), ("bm25+maps", "bm25")):
        differences = [first - second for first, second in zip(values[ours], values[other], strict=True)]
        print(f"{ours} less {other}: {mean_of_means(differences):+.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--atlases", type=Path, help="keep the atlases here, and use those that are there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        atlases = options.atlases or Path(scratch)
        results = [measure(options.data / "retrieval" / name, atlases / name) for name in COLLECTIONS]
    report("All queries", results, slice(None))
    report("Queries not used to choose the weights", results, slice(1, None, 2))


if __name__ == "__main__":
    main()
