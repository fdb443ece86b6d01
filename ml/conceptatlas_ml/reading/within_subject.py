"""Where a paper stands among the other papers on one subject.

`rows` are the subject's papers, the most relevant first, and `relevance` goes with them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.reading.timeline import UNDATED
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.postings import Postings, best, spans

Values = NDArray[Any]

_FOLLOWERS = 300
_VOCABULARY = 800


def closeness(papers: Values, rows: Values, relevance: Values, topics: Postings) -> Values:
    """The cosine of each of `papers`' topics with the subject's: 0 for a use in another field."""
    places, paper = spans(topics.starts, papers)
    topic, weight = topics.members[places], topics.weights[places]
    subject = np.bincount(*topics.gather(rows, relevance**4), topic.max(initial=0) + 1)
    norms = np.sqrt(np.bincount(paper, weight**2, len(papers)) * (subject**2).sum())
    return np.asarray(np.bincount(paper, weight * subject[topic], len(papers)) / np.maximum(norms, 1e-9))


def expertise(rows: Values, relevance: Values, authors: Postings) -> Values:
    """The log of how much else a paper's authors wrote on the subject: the mean for the best and for all."""
    places, paper = spans(authors.starts, rows)
    author, own = authors.members[places], np.where(relevance > 0.4, relevance**4, 0)[paper]
    others = np.log1p(4 * np.maximum(np.bincount(author, own)[author] - own, 0))
    most = np.zeros(len(rows))
    np.maximum.at(most, paper, others)
    return np.asarray((most + np.bincount(paper, others, len(rows)) / np.maximum(authors.sizes(rows), 1)) / 2)


def earliness(rows: Values, relevance: Values, years: Values) -> Values:
    """The log of the ratio of the subject's newer papers to its older ones, or 0 if they are fewer."""
    year, is_core = years[rows], relevance > 0.55
    core = np.sort(year[is_core & (year != UNDATED)])
    older, newer = np.searchsorted(core, year, "left"), len(core) - np.searchsorted(core, year, "right")
    # The additions keep a stray first use from counting for more than the papers that founded the subject.
    return np.asarray(is_core * np.maximum(np.log((newer + 10) / (older + 10 + len(core) / 50)), 0))


def following(papers: Values, rows: Values, relevance: Values, years: Values, words: WordIndex) -> Values:
    """The log of how much the subject's later papers resemble each of `papers`: a stand-in for citations."""
    close = np.flatnonzero((relevance >= 0.6 * relevance.max(initial=0)) & (years[rows] != UNDATED))
    # An even sample stands for a large subject.
    step = max(1, len(close) // _FOLLOWERS)
    sample = close[::step][: 2 * _FOLLOWERS] if step > 1 else np.arange(min(len(rows), _FOLLOWERS))
    followers = rows[sample]
    theirs, ours = _unit_vectors(followers, words), _unit_vectors(papers, words)
    vocabulary = best(np.bincount(theirs[1], theirs[2] ** 2), _VOCABULARY)
    column = np.full(len(words.by_term), len(vocabulary))
    column[vocabulary] = np.arange(len(vocabulary))

    def dense(vectors: tuple[Values, Values, Values], count: int) -> Values:
        matrix = np.zeros((count, len(vocabulary) + 1), np.float32)
        matrix[vectors[0], column[vectors[1]]] = vectors[2]
        return matrix[:, :-1]

    cosines = dense(ours, len(papers)) @ dense(theirs, len(followers)).T
    later = (years[followers] > years[papers, None]) & (years[followers] != UNDATED)
    return np.asarray(np.log1p(10 * (cosines**2 * later) @ relevance[sample] ** 2).round(3))


def _unit_vectors(rows: Values, words: WordIndex) -> tuple[Values, Values, Values]:
    """TF-IDF vectors, as the paper's place in `rows`, the term and the weight."""
    places, paper = spans(words.by_document.starts, rows)
    terms = words.by_document.members[places]
    weights = words.by_document.weights[places] * words.idf(terms)
    return paper, terms, weights / np.sqrt(np.bincount(paper, weights**2))[paper]
