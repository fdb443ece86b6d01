"""nDCG@10 of search on SciFact, CISI and Cranfield, beside bm25s and with each part switched off.

    python -m benchmarks.quality.retrieval DATA_FOLDER [--atlases FOLDER] [--tuning]

DATA_FOLDER/retrieval/NAME holds corpus.jsonl.gz, queries.jsonl.gz and qrels.tsv, in BEIR's layout. The
weights were chosen on each collection's first, third, fifth... queries, which `--tuning` scores in place of the others.
"""

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from numpy.typing import NDArray

from benchmarks.files import json_lines
from benchmarks.intervals import RESAMPLES, Interval
from benchmarks.record import record
from conceptatlas import Atlas
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.evaluation import by_query, judged_queries
from conceptatlas.ask.search.filters import Filters
from conceptatlas.ask.search.finding import find
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.estimation import with_estimates
from conceptatlas_ml.retrieval.expansion import feedback_hits
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import Scores, best
from conceptatlas_ml.retrieval.query import Weighted
from conceptatlas_ml.retrieval.ranking import Index

COLLECTIONS = ("scifact", "cisi", "cranfield")
WHOLE, PEER, MAPS_OFF, WORD_FEEDBACK = "Search", "`bm25s`, stemmed", "No maps", "No maps, feedback from words"
FEEDBACK_TERMS, FEEDBACK_WEIGHT = 30, 0.5

Values = NDArray[np.float64]


def peer_hits(corpus: Path, queries: Mapping[str, str]) -> dict[str, list[str]]:
    """bm25s with its defaults, stemmed and without English stop words."""
    documents = json_lines(corpus)
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    texts = [f"{document.get('title', '')} {document.get('text', '')}" for document in documents]
    retriever.index(bm25s.tokenize(texts, **options), show_progress=False)
    rows, _ = retriever.retrieve(bm25s.tokenize(list(queries.values()), **options), k=10, show_progress=False)
    return {query: [documents[row]["_id"] for row in own] for query, own in zip(queries, rows, strict=True)}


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


def measure(folder: Path, atlas: Path, half: slice) -> dict[str, Values]:
    """Each system's nDCG@10 on each query."""
    if not atlas.exists():
        Atlas.build(atlas, folder / "corpus.jsonl.gz").close()
    snapshot = Snapshots(atlas).current()
    if "text_index" not in snapshot.artifacts:
        raise SystemExit(f"{atlas} has no text vectors.")
    queries, judgments = judged_queries(snapshot, folder / "queries.jsonl.gz", folder / "qrels.tsv")
    queries = dict(list(queries.items())[half])
    index, ids = snapshot.load(Engine).index, snapshot.corpus.column("documents", "id")
    systems = {
        WHOLE: index,
        "Vectors estimated, as in a large atlas": with_a_sample(index),
        "No vectors": index.without(vectors=True),
        MAPS_OFF: index.without(maps=True),
    }
    rankings: dict[str, dict[str, list[str]]] = {}
    for query, text in queries.items():
        scores = {name: find(snapshot, text, Filters(), own).ranking.scores for name, own in systems.items()}
        scores[WORD_FEEDBACK] = with_word_feedback(index.words, scores[MAPS_OFF])
        for name, own in scores.items():
            rankings.setdefault(name, {})[query] = ids.take(best(own, 10)).to_pylist()
    rankings[PEER] = peer_hits(folder / "corpus.jsonl.gz", queries)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--atlases", type=Path, help="keep the atlases here, and use those that are there")
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    half = slice(0 if given.tuning else 1, None, 2)
    with tempfile.TemporaryDirectory() as scratch:
        atlases = given.atlases or Path(scratch)
        results = [measure(given.data / "retrieval" / name, atlases / name, half) for name in COLLECTIONS]
    record(
        "retrieval",
        title="Search",
        method="nDCG@10 on SciFact (Wadden et al. 2020), CISI (Fox 1983) and Cranfield (Cleverdon 1967). The weights "
        f"were chosen on every other query; these are the remaining {sum(len(each[PEER]) for each in results)}.",
        columns={
            "System": "",
            "SciFact": ".3f",
            "CISI": ".3f",
            "Cranfield": ".3f",
            "Mean gain on `bm25s`": "+.3f",
        },
        rows=[
            [
                system,
                *(each[system].mean() for each in results),
                None if system == PEER else mean_of_means([each[system] - each[PEER] for each in results]),
            ]
            for system in results[0]
        ],
        seen_in_tuning="no",
        trial=given.tuning,
    )


if __name__ == "__main__":
    main()
