"""Latent Dirichlet allocation (Blei et al. 2003), fitted to bags of phrase numbers."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

Bag = Sequence[int]

MOST_TOPICS = 300  # what Gordon et al. chose for the Anthology
ITERATIONS = 250
# A small corpus has poor local optima and is cheap to fit, so it is fitted several times over.
RESTART_TOKENS = 100_000
MOST_RESTARTS = 12


@dataclass(frozen=True)
class TopicCounts:
    """All that is kept of a fit. The libraries' own files are pickles."""

    counts: csr_array  # topics by phrases: how many tokens of each phrase went to each topic
    alpha: NDArray[np.float64]  # the prior over topics


def topics_for(documents: int) -> int:
    """The square root of the corpus's size: 14 topics for 200 papers, 100 for 10,000."""
    return max(1, min(MOST_TOPICS, round(math.sqrt(documents))))


def fit_topics(bags: Sequence[Bag], phrases: int, topics: int, seed: int, library: str) -> TopicCounts:
    """Topics come largest first. Any that got no token is left out."""
    fit = _fit_gensim if library == "gensim" else _fit_gibbs
    fitted = fit(bags, phrases, min(topics, len(bags)), seed)
    sizes = fitted.counts.sum(axis=1)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return TopicCounts(csr_array(fitted.counts[order]), fitted.alpha[order])


def _fit_gibbs(bags: Sequence[Bag], phrases: int, topics: int, seed: int) -> TopicCounts:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        import tomotopy

    restarts = min(MOST_RESTARTS, max(1, RESTART_TOKENS // sum(map(len, bags))))
    best = None
    for restart in range(restarts):
        model = tomotopy.LDAModel(
            k=topics, alpha=min(0.1, 5 / topics), eta=0.01, seed=seed * MOST_RESTARTS + restart
        )
        model.burn_in, model.optim_interval = 100, 25
        for bag in bags:
            model.add_doc([str(phrase) for phrase in bag])
        model.train(ITERATIONS, workers=1)  # With more workers its result does not repeat.
        if best is None or model.ll_per_word > best.ll_per_word:
            best = model
    assert best is not None
    phrase_of = np.array([int(word) for word in best.used_vocabs])
    words = phrase_of[np.concatenate([document.words for document in best.docs])]
    assigned = np.concatenate([document.topics for document in best.docs])
    counts = coo_array((np.ones(len(words)), (assigned, words)), shape=(topics, phrases))
    return TopicCounts(counts.tocsr(), np.nan_to_num(np.asarray(best.alpha, dtype=np.float64), nan=0.1))


def _fit_gensim(bags: Sequence[Bag], phrases: int, topics: int, seed: int) -> TopicCounts:
    from collections import Counter

    from gensim.models import LdaModel

    model = LdaModel(
        [sorted(Counter(bag).items()) for bag in bags],
        num_topics=topics,
        id2word={phrase: str(phrase) for phrase in range(phrases)},
        passes=max(5, min(50, 20_000 // len(bags))),
        eval_every=None,
        random_state=seed,
    )
    expected = model.state.sstats.astype(np.float64)
    return TopicCounts(csr_array(np.where(expected >= 0.25, expected, 0)), model.alpha.astype(np.float64))
