"""How well each part of search does on a user's own queries and judgments."""

import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.filters import Filters
from conceptatlas.ask.search.finding import find
from conceptatlas.ask.search.trec_files import Ranking, read_judgments, read_queries, run_text
from conceptatlas.errors import InputError
from conceptatlas.store.destination import check_outside, new_folder
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Scores, best

log = logging.getLogger("conceptatlas")

RUN_DEPTH = 100
_RESAMPLES = 2000
Judgments = Mapping[str, Mapping[str, float]]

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
    systems = {"bm25": engine.index.without(maps=True, vectors=True, smoothing=True)}
    systems["bm25+maps"] = engine.index.without(vectors=True)
    if engine.encoder:
        systems |= {"bm25+vectors": engine.index.without(maps=True), "bm25+vectors+maps": engine.index}
    rankings: Rankings = {}
    ids = snapshot.corpus.column("documents", "id")
    for identifier, text in queries.items():
        for system, index in systems.items():
            scores = find(snapshot, text, Filters(), index).ranking.scores
            rows = best(scores, RUN_DEPTH)
            ranking = zip(ids.take(rows).to_pylist(), scores[rows].tolist(), strict=True)
            rankings.setdefault(system, {})[identifier] = list(ranking)
    return rankings


def by_query(rankings: Mapping[str, Sequence[str]], judgments: Judgments) -> NDArray[np.float64]:
    """Queries, in the order of `judgments`, by nDCG@10, recall@100 and MRR@10, as trec_eval defines them."""
    from ir_measures import RR, R, iter_calc, nDCG

    # trec_eval takes whole grades. Scaling them changes none of these measures.
    grades = {
        query: {
            document: max(math.ceil(1000 * grade / max(own.values())), 0) for document, grade in own.items()
        }
        for query, own in judgments.items()
    }
    # It would break ties between scores by the documents' ids.
    run = {
        query: {document: -float(rank) for rank, document in enumerate(own)}
        for query, own in rankings.items()
    }
    measures = [nDCG @ 10, R @ 100, RR @ 10]
    found = {(each.query_id, each.measure): each.value for each in iter_calc(measures, grades, run)}
    return np.array([[found.get((query, measure), 0.0) for measure in measures] for query in judgments])


def _measure(rankings: Rankings, judgments: Judgments) -> Evaluation:
    judgments = dict(sorted(judgments.items()))
    values = {
        system: by_query(
            {query: [document for document, _ in hits] for query, hits in own.items()}, judgments
        )
        for system, own in rankings.items()
    }
    *partial, whole = values
    return Evaluation(
        len(judgments),
        tuple(Measures(system, *own.mean(axis=0).tolist()) for system, own in values.items()),
        tuple(_gain(system, values[whole][:, 0] - values[system][:, 0]) for system in partial),
    )


def _gain(over: str, differences: Scores) -> Gain:
    random = np.random.default_rng(0)
    means = [random.choice(differences, len(differences)).mean() for _ in range(_RESAMPLES)]
    return Gain(over, float(differences.mean()), *np.percentile(means, [2.5, 97.5]).tolist())
