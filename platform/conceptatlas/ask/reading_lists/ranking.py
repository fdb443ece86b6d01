"""From a query to its candidates: the search engine finds them, and the ranker says what each is worth."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas.ask.reading_lists.themes import themes_of
from conceptatlas_ml.reading.ranker import shipped_ranker
from conceptatlas_ml.reading.signals import Match, candidates, meaning, wording
from conceptatlas_ml.reading.standing import Signals, Values
from conceptatlas_ml.retrieval.postings import best, scaled
from conceptatlas_ml.retrieval.query import Query

# A list is not padded. A paper's match, its kinship and the subject's share of its citations must add up to this.
BELONGS = 0.6
# A paper's kinship is by so many terms of so many best hits.
FEEDBACK = 30
LEADING = 20
# From about so many papers that have a concept, its words alone are a poor sign of it.
ESTABLISHED = 8


@dataclass(frozen=True)
class Ranked:
    """A subject's candidates, in rising order of their rows."""

    rows: Values
    scores: Values
    # How far each is one of the subject's own papers, from 0 to 1; and whether it may stand in its list.
    weights: Values
    belongs: Values
    # The concepts that are its sub-themes, the largest first, and how far each candidate is on each.
    themes: Values
    affinity: Values
    # Marks the papers on the subject, candidates or not.
    members: Values


def rank(library: Library, evidence: Evidence, subject: Subject) -> Ranked:
    match = match_of(library, evidence, subject.query, subject.concept)
    if not match.search.any():
        none = np.zeros(0, int)
        return Ranked(none, none, none, none > 0, none, np.zeros((0, 0)), match.search > 0)
    rows, signals = signals_for(library, evidence, match)
    scores, weights = shipped_ranker().scores(signals), match.weights
    belongs = (
        signals["search"] + signals["kindred"] + np.maximum(signals["close_share"], signals["broad_share"])
        >= BELONGS
    )
    if subject.paper is not None:
        cited = np.isin(rows, evidence.papers.cited[evidence.papers.citing == subject.paper])
        scores, belongs = scores + 2 * cited, belongs | cited
    members = match.about > 0 if subject.concept is not None else weights >= weights.max() / 10
    leading = rows[best(np.exp(scores - scores.max()) * belongs, LEADING)]
    themes = themes_of(library, evidence, subject.query, rows, leading, members)
    return Ranked(rows, scores, weights[rows], belongs, *themes, members)


def signals_for(library: Library, evidence: Evidence, match: Match) -> tuple[Values, Signals]:
    rows, signals = candidates(evidence.papers, evidence.standing, match, evidence.visible)
    weights, years = match.weights[rows], evidence.papers.years[rows]
    signals |= meaning(library.engine.index.vectors, match.vector, rows, weights)
    return rows, signals | wording(library.engine.index.words, rows, weights, years)


def match_of(library: Library, evidence: Evidence, query: Query, concept: int | None) -> Match:
    """`concept` is the one that the whole query names, if any."""
    index, papers, visible = library.engine.index, evidence.papers, evidence.visible
    size, asked = len(visible), len(query.terms.rows)
    search = scaled(index.rank(query, visible).scores)
    words = scaled(index.words.scores(*query.terms) * visible)
    coverage = index.words.coverage(query.terms.rows) * visible
    named = query.concepts.rows if concept is None else np.array([concept])
    weights = np.log1p(size / (papers.by_concept.sizes(named) + 1))
    about = papers.by_concept.total(named, weights / (weights.sum() or 1), size) * visible
    if concept is not None:
        # A paper may have the concept under any of its names. The more that do, the less its mere words count.
        loose = np.where(about > 0, 1, 1 - 0.4 * np.tanh(np.count_nonzero(about) / ESTABLISHED))
        search, words = (np.maximum(each * loose, about) for each in (search, words))
        coverage = np.maximum(coverage, about > 0)
    top = best(search, FEEDBACK)
    terms, shared = index.words.by_document.sparse_total(top, search[top] ** 4)
    telling = best(shared * index.words.idf(terms), FEEDBACK)
    kindred = scaled(index.words.scores(terms[telling], shared[telling]) * visible)
    return Match(search, words, coverage, about, kindred, asked, concept is not None, query.vector)
