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
from dataclasses import replace
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from numpy.typing import NDArray

from benchmarks.intervals import RESAMPLES, Interval
from conceptatlas import Atlas
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.evaluation import by_query, judged_queries
from conceptatlas.ask.search.filters import Filters
from conceptatlas.ask.search.finding import find
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.estimation import with_estimates
from conceptatlas_ml.retrieval.expansion import feedback_hits
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import Scores, best
from conceptatlas_ml.retrieval.query import Weighted
from conceptatlas_ml.retrieval.ranking import Index

COLLECTIONS = ("scifact", "cisi", "cranfield")
WHOLE, PEER, MAPS_OFF, WORD_FEEDBACK = "search", "bm25s", "no maps", "no maps, feedback from words"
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


def with_word_feedback(words: WordIndex, scores: Scores) -> Scores:
    """Expanded through all the words of the best hits: what one would do with no maps."""
    terms, weights = words.by_document.sparse_total(*feedback_hits(scores))
    feedback = words.scores(*Weighted(terms, weights * words.idf(terms)).strongest(FEEDBACK_TERMS))
    return np.asarray(scores + FEEDBACK_WEIGHT * feedback / (feedback.max() or 1))


def with_a_sample(index: Index) -> Index:
    """As in a large atlas: one paper in five is encoded, and the other vectors are estimated."""
    assert index.vectors
    encoded = np.arange(index.words.documents) % 5 == 0
    known = (index.vectors.levels[encoded] * index.vectors.step).astype(np.float16)
    return replace(index, vectors=VectorIndex.build(with_estimates(index.words, encoded, known)))


def measure(folder: Path, atlas: Path) -> dict[str, Values]:
    """Each system's nDCG@10 on each query."""
    if not atlas.exists():
        Atlas.build(atlas, folder / "corpus.jsonl.gz").close()
    snapshot = Snapshots(atlas).current()
    if "text_index" not in snapshot.artifacts:
        raise SystemExit(f"{atlas} has no text vectors.")
    queries, judgments = judged_queries(snapshot, folder / "queries.jsonl.gz", folder / "qrels.tsv")
    index, ids = snapshot.load(Engine).index, snapshot.corpus.column("documents", "id")
    systems = {
        WHOLE: index,
        "no vectors": index.without(vectors=True),
        "vectors from a sample": with_a_sample(index),
        "no neighbours": index.without(smoothing=True),
        MAPS_OFF: index.without(maps=True),
    }
    theirs = peer_hits(folder / "corpus.jsonl.gz", queries)
    rankings = {PEER: {query: [document for document, _ in hits] for query, hits in theirs.items()}}
    for query, text in queries.items():
        scores = {name: find(snapshot, text, Filters(), own).ranking.scores for name, own in systems.items()}
        scores[WORD_FEEDBACK] = with_word_feedback(index.words, scores[MAPS_OFF])
        scores["words alone"] = bm25_scores(snapshot, text)
        for name, own in scores.items():
            rankings.setdefault(name, {})[query] = ids.take(best(own, 10)).to_pylist()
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
    print(f"{'':30}{''.join(f'{name:>11}' for name in (*COLLECTIONS, 'mean', 'over bm25s'))}")
    for system, own in values.items():
        means = [*(each.mean() for each in own), mean_of_means(own).value]
        above = means[-1] / mean_of_means(values[PEER]).value - 1
        print(f"{system:30}{''.join(f'{mean:11.3f}' for mean in means)}{above:+11.1%}")
    for other in (PEER, "no neighbours", MAPS_OFF, WORD_FEEDBACK):
        differences = [first - second for first, second in zip(values[WHOLE], values[other], strict=True)]
        print(f"{WHOLE} less {other}: {mean_of_means(differences):+.4f}")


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
