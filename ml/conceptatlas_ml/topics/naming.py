"""A readable name for each topic, made from its own phrases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# A second phrase joins the name when it goes with the first, and stands for the topic nearly as well.
SECOND_PHRASE = 0.7
LONGER_PHRASE = 0.3


@dataclass(frozen=True)
class Feature:
    name: str
    weight: float  # its share of the topic
    exclusivity: float  # the topic's share of it
    title_rate: float  # how often the papers that use it have it in their title
    standalone: float  # how often it is a whole phrase, and not a piece of one
    companions: frozenset[str] = frozenset()  # the topic's phrases that papers clearly use with it

    @property
    def fitness(self) -> float:
        """People name a subject as they title a paper: by a phrase that is common there and rare elsewhere."""
        length = 1.0 if len(_words(self.name)) > 1 else 0.6
        return float(
            self.weight * (self.exclusivity * (self.title_rate + 0.03) * self.standalone) ** 0.5 * length
        )


def name_topics(topics: Sequence[Sequence[Feature]]) -> list[str]:
    """No two are equal. Earlier topics choose first, so give the largest first."""
    names: list[str] = []
    for number, features in enumerate(topics):
        ranked = _distinct(sorted(features, key=lambda feature: -feature.fitness))
        phrases = [feature.name for feature in ranked]
        close = len(ranked) > 1 and ranked[1].fitness >= SECOND_PHRASE * ranked[0].fitness
        close = close and ranked[1].name in ranked[0].companions
        options = [_listed(phrases[:count]) for count in range(1 + close, min(len(phrases), 4) + 1)]
        fallback = f"{_listed(phrases[:1]) or 'topic'} ({number + 1})"
        names.append(next((option for option in options if option not in names), fallback))
    return names


def _distinct(ranked: Sequence[Feature]) -> list[Feature]:
    """Phrases that share no word. A short one gives way to a longer one around it that is not far behind."""
    chosen: list[Feature] = []
    for feature in ranked:
        words = _words(feature.name)
        clashes = [place for place, other in enumerate(chosen) if words & _words(other.name)]
        if not clashes:
            chosen.append(feature)
            continue
        other = chosen[clashes[0]]
        lone_word = len(_words(other.name)) == 1 and len(words) > 1
        if len(clashes) == 1 and lone_word and feature.fitness >= LONGER_PHRASE * other.fitness:
            chosen[clashes[0]] = feature
    return chosen


def _words(name: str) -> frozenset[str]:
    """Cut short, so that "parser" and "parsing" count as one word."""
    return frozenset(word[:4] for word in re.findall(r"\w+", name.lower()))


def _listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
