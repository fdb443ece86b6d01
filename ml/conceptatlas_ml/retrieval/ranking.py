"""One score from words, text vectors and concept maps.

The first pass adds up BM25, the cosine of the text vectors, and the query's own concepts and links. The
second expands the query through the maps of the first pass's best hits, as a relevance model does through
their words (Lavrenko and Croft 2001).
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import SHORTLIST, VectorIndex
from conceptatlas_ml.retrieval.postings import Rows, Scores, best, spans

# Each is relative to BM25, whose best hit scores 1.
VECTOR_WEIGHT = 2.0
CONCEPT_WEIGHT = 0.1
LINK_WEIGHT = 0.1
EXPANSION_CONCEPT_WEIGHT = 0.25
EXPANSION_WORD_WEIGHT = 0.25

FEEDBACK_HITS = 20
# A hit that scores this much less than the best has 1/e of its say in the expansion.
FEEDBACK_SOFTNESS = 0.25
EXPANSION_SIZE = 30
LINKED_HITS = 200
# Every vector is nearest to something, so a paper with none of the query's words must be this near.
LEAST_COSINE = 0.35


@dataclass(frozen=True)
class Weighted:
    """Terms or concepts, with their weights."""

    rows: Rows = field(default_factory=lambda: np.zeros(0, np.int64))
    weights: Scores = field(default_factory=lambda: np.zeros(0, np.float32))

    def strongest(self, count: int) -> "Weighted":
        kept = best(self.weights, count)
        return Weighted(self.rows[kept], self.weights[kept])


@dataclass(frozen=True)
class Query:
    terms: Weighted
    concepts: Weighted
    vector: Scores | None = None


@dataclass(frozen=True)
class Ranking:
    """A score for each document, which is 0 unless it matches, and the concepts that expanded the query."""

    scores: Scores
    expansion: Weighted = field(default_factory=Weighted)


@dataclass(frozen=True)
class Index:
    words: WordIndex
    maps: MapIndex | None = None
    vectors: VectorIndex | None = None

    def without(self, *, maps: bool = False, vectors: bool = False) -> "Index":
        return replace(self, maps=None if maps else self.maps, vectors=None if vectors else self.vectors)

    def rank(self, query: Query, allowed: NDArray[np.bool_] | None = None) -> Ranking:
        allowed = np.ones(self.words.documents, bool) if allowed is None else allowed
        scores = _scaled(self.words.scores(query.terms.rows, query.terms.weights), allowed)
        if self.maps:
            scores += CONCEPT_WEIGHT * _scaled(
                self.maps.scores(query.concepts.rows, query.concepts.weights), allowed
            )
        if self.vectors and query.vector is not None:
            scores += VECTOR_WEIGHT * _cosines(self.vectors, query.vector, scores, allowed)
        if not self.maps:
            return Ranking(scores)
        leaders = best(scores, LINKED_HITS)
        scores[leaders] += LINK_WEIGHT * link_coverage(self.words, self.maps, query, leaders)
        concepts, terms = _expansion(self.words, self.maps, scores)
        matching = scores > 0
        scores += EXPANSION_CONCEPT_WEIGHT * _scaled(
            self.maps.scores(concepts.rows, concepts.weights), matching
        )
        scores += EXPANSION_WORD_WEIGHT * _scaled(self.words.scores(terms.rows, terms.weights), matching)
        return Ranking(scores, concepts)


def _scaled(scores: Scores, allowed: NDArray[np.bool_]) -> Scores:
    """The best allowed document scores 1, and those that are not allowed 0."""
    scores *= allowed
    scores /= scores.max(initial=0) or 1
    return scores


def _cosines(vectors: VectorIndex, query: Scores, lexical: Scores, allowed: NDArray[np.bool_]) -> Scores:
    """Only for the nearest vectors and the best lexical hits: no other document can come out on top."""
    rows = np.union1d(vectors.shortlist(query, allowed), best(lexical, SHORTLIST // 2))
    near = vectors.cosines(query, rows)
    cosines = np.zeros_like(lexical)
    cosines[rows] = np.where(near >= np.where(lexical[rows] > 0, 0, LEAST_COSINE), near, 0)
    return cosines


def link_coverage(words: WordIndex, maps: MapIndex, query: Query, documents: Rows) -> Scores:
    """For each document, how much of the query its best link holds, where each end holds a part of its own."""
    links, owners = spans(maps.link_starts, documents)
    rarities = words.idf(query.terms.rows)
    ends = [
        maps.holds(concepts[links], query.terms.rows) for concepts in (maps.link_sources, maps.link_targets)
    ]
    joins = (ends[0] & ~ends[1]).any(axis=1) & (ends[1] & ~ends[0]).any(axis=1)
    coverage = np.zeros(len(documents), np.float32)
    np.maximum.at(coverage, owners, joins * ((ends[0] | ends[1]) @ rarities) / (rarities.sum() or 1))
    return coverage


def _expansion(words: WordIndex, maps: MapIndex, scores: Scores) -> tuple[Weighted, Weighted]:
    """The concepts that stand out in the best hits' maps, and the terms of their names."""
    hits = best(scores, FEEDBACK_HITS)
    say = np.exp((scores[hits] - scores.max(initial=0)) / FEEDBACK_SOFTNESS)
    concepts, weights = maps.maps.sparse_total(hits, say)
    terms = Weighted(*maps.terms.sparse_total(concepts, weights))
    return Weighted(concepts, weights * maps.idf(concepts)).strongest(EXPANSION_SIZE), terms.strongest(
        EXPANSION_SIZE
    )
