"""Search, "more like this", query expansion, and reranking for another engine."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.explaining import hits_of
from conceptatlas.ask.search.filters import Filters
from conceptatlas.ask.search.finding import Found, find
from conceptatlas.ask.search.results import Hit, WeightedConcept
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Scores, best
from conceptatlas_ml.retrieval.ranking import leaning_on_meaning

log = logging.getLogger("conceptatlas")

MAX_HITS = 10_000
# What the other engine's best hit gains over its last, where our own best BM25 hit scores 1.
OTHER_ENGINE_WEIGHT = 0.25
# The strongest concept from the best hits, where one that the query names has 1.
EXPANDED_WEIGHT = 0.5


def search(
    snapshot: Snapshot, query: str, limit: int = 10, until: int | None = None, **filters: Any
) -> list[Hit]:
    _check_limit(limit)
    found = find(snapshot, query, Filters(until, **filters))
    return hits_of(snapshot, found, best(found.ranking.scores, limit))


def similar(
    snapshot: Snapshot, document_id: str, limit: int = 10, until: int | None = None, **filters: Any
) -> list[Hit]:
    _check_limit(limit)
    engine, document = snapshot.load(Engine), snapshot.names.document(document_id)
    allowed = Filters(until, **filters).allowed(snapshot)
    allowed[document] = False
    query = engine.like(document)
    found = Found(query, engine.index.rank(query, allowed))
    return hits_of(snapshot, found, best(found.ranking.scores, limit))


def _check_limit(limit: int) -> None:
    if not isinstance(limit, int | np.integer) or not 1 <= limit <= MAX_HITS:
        raise InputError(f"The limit must be a whole number from 1 to {MAX_HITS:,}, and not {limit!r}.")


def expand_query(snapshot: Snapshot, query: str, limit: int = 10) -> list[WeightedConcept]:
    _check_limit(limit)
    engine = snapshot.load(Engine)
    parsed = leaning_on_meaning(engine.index.words, engine.parse(query))
    expansion = engine.index.rank(parsed).expansion
    own = dict.fromkeys(parsed.concepts.rows.tolist(), 1.0)
    found = zip(expansion.rows.tolist(), expansion.weights.tolist(), strict=True)
    others = {row: weight for row, weight in found if row not in own}
    strongest = max(others.values(), default=1)
    weights = own | {row: round(EXPANDED_WEIGHT * weight / strongest, 4) for row, weight in others.items()}
    rows = [row for row in list(weights)[:limit] if weights[row] > 0]
    named = facts.named_rows(snapshot, "concept", rows)
    return [WeightedConcept(*each, weights[row], row in own) for row, each in zip(rows, named, strict=True)]


def rerank(snapshot: Snapshot, query: str, hits: Sequence[str | tuple[str, float]]) -> list[Hit]:
    """Every hit comes back once. Those that the atlas lacks come last, in their old order, with no title."""
    engine = snapshot.load(Engine)
    parsed, theirs = leaning_on_meaning(engine.index.words, engine.parse(query)), _scored(hits)
    found = {identifier: snapshot.corpus.row_of("documents", identifier) for identifier in theirs}
    known = {identifier: row for identifier, row in found.items() if row is not None}
    rows = np.array(list(known.values()), np.int64)
    allowed = np.zeros(snapshot.corpus.summary["documents"], bool)
    allowed[rows] = True
    ranking = engine.index.rank(parsed, allowed)
    scores = ranking.scores.copy()
    scores[rows] += OTHER_ENGINE_WEIGHT * _from_zero_to_one(np.array([theirs[each] for each in known]))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    reranked = hits_of(snapshot, Found(parsed, replace(ranking, scores=scores)), rows)
    held = {hit.id for hit in reranked}
    if absent := [identifier for identifier in theirs if identifier not in held]:
        log.warning(f"The atlas lacks {len(absent):,} of the hits, such as {absent[0]!r}. They come last.")
    return reranked + [Hit(identifier, "", None, 0.0, (), (), (), "", "") for identifier in absent]


def _scored(hits: Sequence[str | tuple[str, float]]) -> dict[str, float]:
    """A bare id scores by its rank. Of an id that comes twice, the first counts."""
    hits = [hits] if isinstance(hits, str) else list(hits)
    if len(hits) > MAX_HITS:
        raise InputError(f"There are {len(hits):,} hits to rerank, and the limit is {MAX_HITS:,}.")
    scored: dict[str, float] = {}
    for rank, hit in enumerate(hits, 1):
        match hit:
            case str() if isinstance(hits[0], str):
                scored.setdefault(hit, -math.log(rank))
            case (str(identifier), score) if _is_finite(score) and not isinstance(hits[0], str):
                scored.setdefault(identifier, float(score))
            case _:
                raise InputError(f"Hit {rank} is {hit!r}. Give only ids, or only pairs of an id and a score.")
    return scored


def _is_finite(score: object) -> bool:
    return isinstance(score, Real) and math.isfinite(score)


def _from_zero_to_one(scores: Scores) -> Scores:
    spread = np.ptp(scores) if len(scores) else 0
    scaled: Scores = (scores - scores.min()) / spread if spread else np.zeros_like(scores)
    return scaled
