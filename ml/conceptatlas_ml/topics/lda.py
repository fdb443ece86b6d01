"""Latent Dirichlet allocation (Blei et al. 2003), fitted to bags of phrase numbers."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from conceptatlas_ml.topics.bags import sample_rows
from conceptatlas_ml.topics.seeds import seed_topics

Bag = Sequence[int]

MOST_TOPICS = 250
ETA = 0.01
SEED_WEIGHT = 5.0
# A small corpus is cheap to sample and has poor local optima, so it gets more sweeps, and then restarts.
LEAST_DRAWS = 10_000_000
LEAST_SWEEPS, MOST_SWEEPS = 80, 250
MOST_RESTARTS = 8


@dataclass(frozen=True)
class TopicCounts:
    """All that is kept of a fit. The libraries' own files are pickles."""

    counts: csr_array  # topics by phrases: how many tokens of each phrase went to each topic
    alpha: NDArray[np.float64]  # the prior over topics


def topics_for(documents: int) -> int:
    """The square root of the corpus's size: 14 topics for 200 papers, 100 for 10,000."""
    return max(1, min(MOST_TOPICS, round(math.sqrt(documents))))


def fit_topics(documents: csr_array, topics: int, seed: int, library: str) -> TopicCounts:
    """From documents by phrases. Topics come largest first, and any that got no token is left out.

    A phrase counts once in a document: papers repeat their own subject, and LDA would spend topics on that.
    """
    rows = sample_rows(np.diff(documents.indptr).astype(np.int64), seed)
    bags = [documents.indices[documents.indptr[row] : documents.indptr[row + 1]].tolist() for row in rows]
    topics = min(topics, len(bags))
    if library == "gensim":
        fitted = _fit_gensim(bags, documents.shape[1], topics, seed)
    else:
        fitted = _fit_gibbs(bags, documents.shape[1], topics, seed, seed_topics(documents, topics))
    sizes = fitted.counts.sum(axis=1)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return TopicCounts(csr_array(fitted.counts[order]), fitted.alpha[order])


def _fit_gibbs(
    bags: Sequence[Bag], phrases: int, topics: int, seed: int, starts: dict[int, int]
) -> TopicCounts:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        import tomotopy

    alpha = min(0.1, 5 / topics)
    sweeps = max(LEAST_SWEEPS, LEAST_DRAWS // sum(map(len, bags)))
    best = None
    for restart in range(min(MOST_RESTARTS, max(1, sweeps // MOST_SWEEPS))):
        model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=ETA, seed=seed * MOST_RESTARTS + restart)
        model.optim_interval = 0  # Learning alpha takes longer than the sampling does.
        for bag in bags:
            model.add_doc([str(phrase) for phrase in bag])
        for phrase, topic in starts.items():
            model.set_word_prior(
                str(phrase), [SEED_WEIGHT if each == topic else ETA for each in range(topics)]
            )
        model.train(min(sweeps, MOST_SWEEPS), workers=1)  # With more workers its result does not repeat.
        if best is None or model.ll_per_word > best.ll_per_word:
            best = model
    assert best is not None
    phrase_of = np.array([int(word) for word in best.used_vocabs])
    words = phrase_of[np.concatenate([document.words for document in best.docs])]
    assigned = np.concatenate([document.topics for document in best.docs])
    counts = coo_array((np.ones(len(words)), (assigned, words)), shape=(topics, phrases))
    return TopicCounts(counts.tocsr(), np.full(topics, alpha))


def _fit_gensim(bags: Sequence[Bag], phrases: int, topics: int, seed: int) -> TopicCounts:
    from gensim.models import LdaModel

    model = LdaModel(
        [[(phrase, 1) for phrase in bag] for bag in bags],
        num_topics=topics,
        id2word={phrase: str(phrase) for phrase in range(phrases)},
        passes=max(5, min(50, 20_000 // len(bags))),
        eval_every=None,
        random_state=seed,
    )
    expected = model.state.sstats.astype(np.float64)
    return TopicCounts(csr_array(np.where(expected >= 0.25, expected, 0)), model.alpha.astype(np.float64))
