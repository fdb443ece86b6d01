"""Which pairs of topics are put to the judges (Gordon et al. 2016, section 5.1)."""

import random
from collections.abc import Mapping, Sequence
from itertools import combinations, zip_longest

# (topic, prerequisite) where it is an edge; the two ids in sorted order where it is a pair.
Pair = tuple[str, str]

WORD_SIMILARITY = "word-similarity"
_BASELINES = (WORD_SIMILARITY, "hierarchy", "citation", "random")
_TOP, _EXTREMES, _PROPOSED, _DRAWN = 20, 50, 100, 50


def unordered(first: str, second: str) -> Pair:
    return (first, second) if first <= second else (second, first)


def sample_pairs(topics: Sequence[str], ranked: Mapping[str, Sequence[Pair]]) -> list[Pair]:
    """Each method's strongest edges, a draw from the most and least alike pairs, and one from deeper down.

    `ranked` has each method's edges, strongest first. The order takes from each source in turn, so a judge who
    stops early has still judged every method, and it is the same for all judges, so that they overlap.
    """
    chance = random.Random(0)
    pairs = {method: _distinct(edges) for method, edges in sorted(ranked.items())}
    alike = pairs.get(WORD_SIMILARITY, [])
    unlike = sorted(set(combinations(sorted(topics), 2)) - set(alike))
    extremes = alike[:_EXTREMES] + (_draw(chance, unlike, _EXTREMES) + alike[::-1])[:_EXTREMES]
    proposed = [pair for method, own in pairs.items() if method not in _BASELINES for pair in own[:_PROPOSED]]
    sources = [_draw(chance, own[:_TOP], _TOP) for own in pairs.values()]
    sources += [_draw(chance, _distinct(extremes), _DRAWN), _draw(chance, _distinct(proposed), _DRAWN)]
    turns = [_draw(chance, [pair for pair in turn if pair], len(turn)) for turn in zip_longest(*sources)]
    chosen = _distinct([pair for turn in turns for pair in turn])
    # Which topic is shown first must say nothing about the direction that a method proposes.
    return [(first, second) if chance.random() < 0.5 else (second, first) for first, second in chosen]


def _distinct(edges: Sequence[Pair]) -> list[Pair]:
    return list(dict.fromkeys(unordered(*edge) for edge in edges))


def _draw(chance: random.Random, pairs: Sequence[Pair], most: int) -> list[Pair]:
    return chance.sample(pairs, min(most, len(pairs)))
