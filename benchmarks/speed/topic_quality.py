"""Coherence and diversity of any program's topics, from their terms as strings and the raw texts alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

TOP = 10
_stem = cache(Stemmer.Stemmer("english").stemWord)


@dataclass(frozen=True)
class Quality:
    coherences: list[float]  # for each topic, the mean NPMI of its leading terms, from -1 to 1
    diversity: float  # the share of all the leading terms that are distinct


class Reference:
    """A text holds a term if it has the term's stems in a row."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [f" {_stems(text)} " for text in texts]
        self._with_stem: dict[str, set[int]] = {}
        for number, text in enumerate(self._texts):
            for stem in text.split():
                self._with_stem.setdefault(stem, set()).add(number)

    def of_terms(self, topics: Sequence[Sequence[str]]) -> Quality:
        """The terms as each program shows them. Phrases are rarer than words, and more pairs never meet."""
        return self._quality([[_stems(term) for term in topic] for topic in topics])

    def of_words(self, topics: Sequence[Sequence[str]]) -> Quality:
        """The terms split into words, less stop words. The words of one phrase meet, which helps phrases."""
        words = [_words(" ".join(topic)) for topic in topics]
        return self._quality([[_stem(w) for w in own if w not in ENGLISH_STOP_WORDS] for own in words])

    def _quality(self, topics: Sequence[Sequence[str]]) -> Quality:
        # "parser" beside "parsers" is one term, and not a pair that always meets.
        leading = [list(dict.fromkeys(filter(None, topic)))[:TOP] for topic in topics]
        holders = [[self._holding(term) for term in topic] for topic in leading if len(topic) > 1]
        coherences = [float(np.mean([self._npmi(*pair) for pair in combinations(own, 2)])) for own in holders]
        terms = [term for topic in leading for term in topic]
        return Quality(coherences, len(set(terms)) / max(len(terms), 1))

    def _holding(self, term: str) -> set[int]:
        possible = set.intersection(*(self._with_stem.get(stem, set()) for stem in term.split()))
        return {text for text in possible if f" {term} " in self._texts[text]} if " " in term else possible

    def _npmi(self, one: set[int], other: set[int]) -> float:
        first, second, both = (len(texts) / len(self._texts) for texts in (one, other, one & other))
        if both in (0, 1):
            return 2 * both - 1
        return float(np.log(both / (first * second)) / -np.log(both))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _stems(text: str) -> str:
    return " ".join(map(_stem, _words(text)))
