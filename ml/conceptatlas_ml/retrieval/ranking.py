"""One score from words, text vectors and concept maps.

The first pass adds up BM25, the cosine of the text vectors, and how well a paper's map matches the query.
The second lets alike hits share their scores, and expands the query through the maps of the best.
"""

from dataclasses import dataclass, replace

import numpy as np

from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.expansion import expand
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import SHORTLIST, VectorIndex
from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores, best, scaled, spans
from conceptatlas_ml.retrieval.query import Query, Weighted
from conceptatlas_ml.retrieval.smoothing import neighbours_scores

# Each is relative to BM25, whose best hit scores 1.
VECTOR_WEIGHT = 2.0
CONCEPT_WEIGHT = 0.1
LINK_WEIGHT = 0.1
EXPANDED_TERM_WEIGHT = 0.5

# This share of the score of each of so many best hits comes from its neighbours among them.
NEIGHBOURS_SHARE, SMOOTHED = 0.35, 100

# A paper that the query surely names passes the best other hit by at least this much.
NAMED_PAPER_LEAD = 0.1

# The maps reorder only so many hits, so that their work does not grow with the atlas.
LEADERS = 300
# Every vector is nearest to something, so a paper with none of the query's words must be this near.
LEAST_COSINE = 0.35

# BM25 is trusted in full once its best hit has this share of the most that the words could score, or this many
# times what chance gives in so many documents. Short of both, the vector counts up to so many times more.
COVERED, BEYOND_CHANCE, MOST_BOOST = 0.8, 1.15, 4.0


@dataclass(frozen=True)
class Ranking:
    """A score for each document, which is 0 unless it matches, and the concepts that expanded the query."""

    scores: Scores
    expansion: Weighted


@dataclass(frozen=True)
class Index:
    words: WordIndex
    maps: MapIndex | None = None
    vectors: VectorIndex | None = None
    smooths: bool = True

    def without(self, *, maps: bool = False, vectors: bool = False, smoothing: bool = False) -> "Index":
        return Index(
            self.words,
            None if maps else self.maps,
            None if vectors else self.vectors,
            self.smooths and not smoothing,
        )

    def rank(self, query: Query, allowed: Mask | None = None) -> Ranking:
        allowed = np.ones(self.words.documents, bool) if allowed is None else allowed
        scores = scaled(self.words.scores(*query.terms) * allowed)
        if self.maps:
            scores += CONCEPT_WEIGHT * scaled(self.maps.scores(*query.concepts) * allowed)
        if self.vectors and query.vector is not None:
            scores += (
                VECTOR_WEIGHT * query.vector_boost * _cosines(self.vectors, query.vector, scores, allowed)
            )
        expansion = self._reorder(query, scores)
        # Last, or its map alone would expand the query, and "BERT" would find "deep bidirectional" models.
        named, certainty = query.papers
        scores[named] += certainty * allowed[named] * (scores.max(initial=0) + NAMED_PAPER_LEAD)
        return Ranking(scores, expansion)

    def _reorder(self, query: Query, scores: Scores) -> Weighted:
        """Changes the leaders' scores, and gives the concepts that expanded the query."""
        leaders = best(scores, LEADERS)
        expansion = expand(self.words, self.maps, scores) if self.maps else None
        if self.smooths:
            hits = leaders[:SMOOTHED]
            shared = neighbours_scores(self.words, self.vectors, hits, scores[hits])
            scores[hits] += NEIGHBOURS_SHARE * (shared - scores[hits])
        if not self.maps or not expansion:
            return Weighted()
        scores[leaders] += LINK_WEIGHT * link_coverage(self.words, self.maps, query.terms.rows, leaders)
        scores[leaders] += EXPANDED_TERM_WEIGHT * scaled(self.words.scores_of(leaders, *expansion.terms))
        return expansion.concepts


def leaning_on_meaning(words: WordIndex, query: Query) -> Query:
    """A question in everyday words is not worded like any paper, so its best match by words is an accident."""
    top = float(words.scores(*query.terms).max(initial=0))
    if not top:
        return query
    most, chance = words.idf(query.terms.rows) @ query.terms.weights, np.log1p(words.documents)
    trust = max(top / (COVERED * most), top / (BEYOND_CHANCE * chance))
    return replace(query, vector_boost=float(np.clip(trust**-3, 1, MOST_BOOST)))


def _cosines(vectors: VectorIndex, query: Scores, lexical: Scores, allowed: Mask) -> Scores:
    """Only for the nearest vectors and the best lexical hits: no other document comes out on top."""
    rows = np.union1d(vectors.shortlist(query, allowed), best(lexical, SHORTLIST // 2))
    near = vectors.cosines(query, rows)
    cosines = np.zeros_like(lexical)
    cosines[rows] = np.where(near >= np.where(lexical[rows] > 0, 0, LEAST_COSINE), near, 0)
    return cosines


def link_coverage(words: WordIndex, maps: MapIndex, terms: Rows, documents: Rows) -> Scores:
    """For each document, the share of the terms in its best link, where each end has a term of its own."""
    links, owners = spans(maps.link_starts, documents)
    rarities = words.idf(terms)
    source, target = (maps.holds(ends[links], terms) for ends in (maps.link_sources, maps.link_targets))
    joins = (source & ~target).any(axis=1) & (target & ~source).any(axis=1)
    coverage = np.zeros(len(documents))
    np.maximum.at(coverage, owners[joins], (source | target)[joins] @ rarities / (rarities.sum() or 1))
    return coverage
