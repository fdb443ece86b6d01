"""How well each part of search does on a user's own queries and judgments."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.trec_files import Ranking, read_judgments, read_queries, run_text
from conceptatlas.errors import InputError
from conceptatlas.store.destination import check_outside, new_folder
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval import measures
from conceptatlas_ml.retrieval.postings import best

log = logging.getLogger("conceptatlas")

RUN_DEPTH = 100

Rankings = dict[str, dict[str, Ranking]]


@dataclass(frozen=True)
class Measures:
    """Means over the queries."""

    system: str
    ndcg_at_10: float
    recall_at_100: float
    mrr_at_10: float


@dataclass(frozen=True)
class Gain:
    """The whole search's nDCG@10 less another system's, with a paired 95% bootstrap interval."""

    over: str
    ndcg_at_10: float
    low: float
    high: float


@dataclass(frozen=True)
class Evaluation:
    """The last system is the one that `search` uses."""

    queries: int
    systems: tuple[Measures, ...]
    gains: tuple[Gain, ...]


def evaluate(
    snapshot: Snapshot,
    queries: str | Path,
    qrels: str | Path,
    *,
    runs: str | Path | None = None,
    overwrite: bool = False,
) -> Evaluation:
    texts, judgments = judged_queries(snapshot, queries, qrels)
    if runs is None:
        return _measure(rank_with_each_system(snapshot, texts), judgments)
    with new_folder(check_outside(snapshot.folder.path, runs), overwrite) as folder:
        rankings = rank_with_each_system(snapshot, texts)
        for system, own in rankings.items():
            (folder / f"{system}.run").write_text(run_text(own, system), encoding="utf-8", newline="\n")
    return _measure(rankings, judgments)


def judged_queries(
    snapshot: Snapshot, queries: str | Path, qrels: str | Path
) -> tuple[dict[str, str], dict[str, dict[str, float]]]:
    """The queries that have a relevant document, and their judgments."""
    texts, judgments = read_queries(queries), read_judgments(qrels)
    relevant = {query: [key for key, grade in own.items() if grade > 0] for query, own in judgments.items()}
    kept = {query: text for query, text in texts.items() if relevant.get(query)}
    if not kept:
        raise InputError(f"No query of {queries} has a relevant document in {qrels}. Do their ids agree?")
    wanted = {document for query in kept for document in relevant[query]}
    absent = sorted(document for document in wanted if snapshot.corpus.row_of("documents", document) is None)
    if len(absent) == len(wanted):
        raise InputError(f"The atlas holds none of the relevant documents of {qrels}, such as {absent[0]!r}.")
    for left_out, what in (
        (sorted(texts.keys() - kept.keys()), "Queries left out, as they have no relevant document"),
        (sorted(judgments.keys() - texts.keys()), f"Judged queries left out, as {queries} lacks them"),
        (absent, "Relevant documents that count as missed, as the atlas lacks them"),
    ):
        if left_out:
            log.warning(f"{what}: {len(left_out):,}, such as {left_out[0]!r}.")
    return kept, {query: judgments[query] for query in kept}


def rank_with_each_system(snapshot: Snapshot, queries: Mapping[str, str]) -> Rankings:
    """Each system is the same search with some of its parts switched off."""
    engine = snapshot.load(Engine)
    systems = {"bm25": engine.index.without(maps=True, vectors=True)}
    systems["bm25+maps"] = engine.index.without(vectors=True)
    if engine.encoder:
        systems |= {"bm25+vectors": engine.index.without(maps=True), "bm25+vectors+maps": engine.index}
    rankings: Rankings = {}
    ids = snapshot.corpus.column("documents", "id")
    for identifier, text in queries.items():
        query = engine.parse(text)
        for system, index in systems.items():
            scores = index.rank(query).scores
            rows = best(scores, RUN_DEPTH)
            ranking = zip(ids.take(rows).to_pylist(), scores[rows].tolist(), strict=True)
            rankings.setdefault(system, {})[identifier] = list(ranking)
    return rankings


def _measure(rankings: Rankings, judgments: Mapping[str, measures.Grades]) -> Evaluation:
    values = {
        system: np.array([_of_one_query(own[query], grades) for query, grades in sorted(judgments.items())])
        for system, own in rankings.items()
    }
    *partial, whole = values
    differences = {system: values[whole][:, 0] - values[system][:, 0] for system in partial}
    return Evaluation(
        len(judgments),
        tuple(Measures(system, *own.mean(axis=0).tolist()) for system, own in values.items()),
        tuple(
            Gain(system, float(own.mean()), *measures.mean_interval(own))
            for system, own in differences.items()
        ),
    )


def _of_one_query(ranking: Ranking, grades: measures.Grades) -> tuple[float, float, float]:
    ids = [document for document, _ in ranking]
    return (
        measures.ndcg(ids, grades, 10),
        measures.recall(ids, grades, 100),
        measures.reciprocal_rank(ids, grades, 10),
    )
