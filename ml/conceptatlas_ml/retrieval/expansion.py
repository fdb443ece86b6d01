"""A relevance model (Lavrenko and Croft 2001) over the maps of the best hits, and not their whole texts."""

from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.postings import Rows, Scores, best
from conceptatlas_ml.retrieval.query import Weighted

FEEDBACK_HITS = 10
# A hit that scores this much less than the best has 1/e of its say.
FEEDBACK_SOFTNESS = 0.25
EXPANDED_CONCEPTS, EXPANDED_TERMS = 30, 100


@dataclass(frozen=True)
class Expansion:
    """Each is strongest first."""

    concepts: Weighted
    # The terms of the concepts' names.
    terms: Weighted


def feedback_hits(scores: Scores) -> tuple[Rows, Scores]:
    """The best hits, and the say of each."""
    hits = best(scores, FEEDBACK_HITS)
    return hits, np.exp((scores[hits] - scores.max(initial=0)) / FEEDBACK_SOFTNESS)


def expand(words: WordIndex, maps: MapIndex, scores: Scores) -> Expansion:
    concepts, weights = maps.maps.sparse_total(*feedback_hits(scores))
    terms, term_weights = maps.terms_of(concepts, weights)
    # A concept that only one paper uses leads to no other.
    telling = weights * maps.idf(concepts) * (maps.users.sizes(concepts) > 1)
    return Expansion(
        Weighted(concepts, telling).strongest(EXPANDED_CONCEPTS),
        Weighted(terms, term_weights * words.idf(terms)).strongest(EXPANDED_TERMS),
    )
