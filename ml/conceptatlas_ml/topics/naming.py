"""A name for each topic: those of its phrases that its typical papers are about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.inflection import root

# A second phrase joins the name if it does this well against the first, on the papers that the first leaves out.
SECOND_PHRASE = 0.5
MOST_PHRASES = 3


@dataclass(frozen=True)
class Candidates:
    names: Sequence[str]
    # Phrases by the topic's typical papers: how far each paper is about the phrase, from 0 to 1.
    about: NDArray[np.float64]
    # For each phrase: how well it would serve as a name, if every paper were about it.
    merit: NDArray[np.float64]

    def ranked(self) -> tuple[list[int], list[float]]:
        """Phrases with their gains. Each adds a word, and says most about the papers that are left."""
        words = [frozenset(map(root, concept_id(name).split("-"))) for name in self.names]
        merit, left = self.merit.copy(), np.ones(self.about.shape[1])
        order, gains = list[int](), list[float]()
        while len(order) < MOST_PHRASES and merit.any():
            gain = merit * (self.about @ left + 1e-6)
            best = int(gain.argmax())
            order.append(best)
            gains.append(float(gain[best]))
            left = left * (1 - 0.8 * np.sqrt(self.about[best]))
            merit[[own <= words[best] or words[best] <= own for own in words]] = 0
        return order, gains


def name_topics(topics: Sequence[Candidates]) -> list[tuple[str, int | None]]:
    """Each name, and the place of its first phrase. No two are equal: a phrase alone names the topic it fits best."""
    rankings = [topic.ranked() for topic in topics]
    names: dict[int, str] = {}
    # The less a topic has to add to its first phrase, the sooner it chooses.
    for number in sorted(
        range(len(topics)), key=lambda n: sum(rankings[n][1][1:2]) / sum(rankings[n][1][:1], 1e-9)
    ):
        order, gains = rankings[number]
        phrases = [topics[number].names[place] for place in order]
        least = 2 if len(gains) > 1 and gains[1] >= SECOND_PHRASE * gains[0] else 1
        options = (_listed(phrases[:count]) for count in range(least, len(phrases) + 1))
        fallback = f"{_listed(phrases[:1]) or 'topic'} ({number + 1})"
        names[number] = next((option for option in options if option not in names.values()), fallback)
    return [(names[number], next(iter(order), None)) for number, (order, _) in enumerate(rankings)]


def _listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
