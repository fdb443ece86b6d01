"""From a query to its candidates: the search engine finds them, and the ranker says what each is worth."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas_ml.reading.ranker import shipped_ranker
from conceptatlas_ml.reading.signals import Match, candidates, wording
from conceptatlas_ml.reading.standing import Signals, Values
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.query import Query

# A list is not padded. A paper's match, its kinship and the subject's share of its citations must add up to this.
BELONGS = 0.75
# A paper's kinship is by so many terms of so many best hits.
FEEDBACK = 30


@dataclass(frozen=True)
class Ranked:
    """A subject's candidates, in rising order of their rows."""

    rows: Values
    scores: Values
    # How far each is one of the subject's own papers, from 0 to 1; and whether it may stand in its list.
    weights: Values
    belongs: Values
    # The papers on the subject, candidates or not, as a mask.
    members: Values


def rank(library: Library, evidence: Evidence, subject: Subject) -> Ranked:
    match = match_of(library, evidence, subject.query, subject.concept)
    if not match.search.any():
        none = np.zeros(0, bool)
        return Ranked(none.astype(int), none, none, none, match.search > 0)
    rows, signals = signals_for(library, evidence, match)
    weights, cited_by_it = (
        (match.close + match.broad) / 2,
        np.maximum(signals["close_share"], signals["broad_share"]),
    )
    belongs = signals["search"] + signals["kindred"] + cited_by_it >= BELONGS
    members = match.about > 0 if subject.concept is not None else weights >= weights.max() / 10
    return Ranked(rows, shipped_ranker().scores(signals), weights[rows], belongs, members)


def signals_for(library: Library, evidence: Evidence, match: Match) -> tuple[Values, Signals]:
    rows, signals = candidates(evidence.papers, evidence.standing, match, evidence.visible)
    weights, years = (match.close + match.broad)[rows] / 2, evidence.papers.years[rows]
    return rows, signals | wording(library.engine.index.words, rows, weights, years)


def match_of(library: Library, evidence: Evidence, query: Query, concept: int | None) -> Match:
    """`concept` is the one that the whole query names, if any."""
    index, papers, visible = library.engine.index, evidence.papers, evidence.visible
    size, rarities = len(visible), index.words.idf(query.terms.rows)
    search = _scaled(index.rank(query, visible).scores)
    words = _scaled(index.words.scores(*query.terms) * visible)
    holders, _ = index.words.by_term.gather(query.terms.rows, rarities)
    shares = np.repeat(rarities / (rarities.sum() or 1), index.words.by_term.sizes(query.terms.rows))
    coverage = np.bincount(holders, shares, size) * visible
    named = query.concepts.rows if concept is None else np.array([concept])
    weights = np.log1p(size / (papers.by_concept.sizes(named) + 1))
    about = papers.by_concept.total(named, weights / (weights.sum() or 1), size) * visible
    if concept is not None:
        # A paper may have the concept under any of its names.
        search, words, coverage = (
            np.maximum(search, about * 0.8),
            np.maximum(words, about),
            np.maximum(coverage, about > 0),
        )
    top = best(search, FEEDBACK)
    terms, shared = index.words.by_document.sparse_total(top, search[top] ** 4)
    telling = best(shared * index.words.idf(terms), FEEDBACK)
    kindred = _scaled(index.words.scores(terms[telling], shared[telling]) * visible)
    return Match(search, words, coverage, about, kindred, len(rarities), concept is not None)


def _scaled(scores: Values) -> Values:
    return np.asarray(scores / (scores.max(initial=0) or 1))
