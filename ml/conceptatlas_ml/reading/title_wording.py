"""Whether a title is about a term in general, or only puts it to some use."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.inflection import stem
from conceptatlas_ml.retrieval.terms import query_words

_AS_MEANS = re.compile(
    r"\b(?:using|via|with|without|by|from|through|as|based on|evaluat\w+|metrics?)\b[^:]*$", re.IGNORECASE
)
_APPLIED = re.compile(r" (?:for|in|of|to|on)\b", re.IGNORECASE)


def title_wording(titles: Sequence[str], term: str) -> dict[str, NDArray[Any]]:
    """Signals for each of the titles of one subject's papers.

    `means`: "tagging with TERM", or "evaluating TERM". `applied`: "TERM for tagging".
    `side_words`: the log of the number of its other words. `bare`: it has at most one.
    `odd_word`: how much rarer among these titles its rarest word is than most titles' rarest.
    """
    # The ends of words are left off, since a title may inflect them.
    starts = (re.escape(word[: max(3, len(word) - 3)]) for word in re.split("[ -]", term))
    pattern = re.compile(r"\b" + r"\w*[ -]".join(starts) + r"\w*", re.IGNORECASE)
    found = [pattern.search(title) for title in titles]

    own = stems(term)
    words = [stems(title) - own for title in titles]
    counts = Counter(word for each in words for word in each)
    rarest = np.array([min((counts[word] for word in each), default=len(titles)) for each in words], float)
    oddness = -np.log(rarest - 0.7)
    return {
        "means": np.array([bool(at and _AS_MEANS.search(at.string, 0, at.start())) for at in found], bool),
        "applied": np.array([bool(at and _APPLIED.match(at.string, at.end())) for at in found], bool),
        "bare": np.array([len(each) <= 1 for each in words], bool),
        "side_words": np.log1p([max(len(each), 2) for each in words]),
        "odd_word": np.maximum(oddness - np.median(oddness), -1.5) if len(titles) else oddness,
    }


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, query_words(text)))
