"""What makes a list good, and the greedy choice that follows from it.

A list is worth the sum of its papers' scores, plus each want's weight for every paper that meets it, up to the
number wanted, less what its papers repeat of each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.reading.standing import Values

# The score that a paper loses for being just like one that is chosen; and the likeness of two editions of one.
REPETITION = 0.7
SAME_PAPER = 0.9


@dataclass(frozen=True)
class Want:
    """The list should hold `count` of the papers that `members` marks."""

    members: Values
    count: int
    weight: float


def choose(scores: Values, likeness: Values, wants: Sequence[Want], size: int) -> list[int]:
    """Places among the candidates. `likeness` has a row for each, and then one for each paper that the reader has."""
    repeats, left = likeness[len(scores) :].max(axis=0, initial=0), [want.count for want in wants]
    chosen: list[int] = []
    while len(chosen) < size:
        met = sum(want.weight * want.members * (count > 0) for want, count in zip(wants, left, strict=True))
        gains = np.where(repeats < SAME_PAPER, scores + met - REPETITION * repeats**2, -np.inf)
        gains[chosen] = -np.inf
        if not np.isfinite(gains).any():
            break
        chosen.append(place := int(gains.argmax()))
        repeats = np.maximum(repeats, likeness[place])
        left = [count - int(want.members[place]) for want, count in zip(wants, left, strict=True)]
    return chosen


def themes(affinity: Values, most: int) -> Values:
    """For each paper (a row), the column of its theme, or -1. A theme has two papers or more."""
    theme, held = np.full(len(affinity), -1), np.zeros(len(affinity))
    for _ in range(most):
        gains = np.maximum(affinity - held[:, None], 0)
        gains *= ((gains > 0) & (theme < 0)[:, None]).sum(axis=0) >= 2
        if not gains.any():
            break
        column = gains.sum(axis=0).argmax()
        theme[gains[:, column] > 0], held = column, np.maximum(held, affinity[:, column])
    return np.where(np.bincount(theme + 1)[theme + 1] >= 2, theme, -1)
