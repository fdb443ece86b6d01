"""What makes a list good, and the greedy choice that follows from it.

A list is worth the sum of its papers' scores, plus each want's weight for every paper that meets it, up to the
number wanted, and a little for the first two on each theme, less what its papers
repeat of each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.reading.standing import Values

# The score that a paper loses for being just like one that is chosen; and the likeness of two editions of one.
REPETITION = 0.7
SAME_PAPER = 0.9
# What a paper gains for being the first on the largest theme, or the second on any.
FIRST, SECOND = 0.5, 0.4


@dataclass(frozen=True)
class Want:
    """The list should hold `count` of the papers that `members` marks."""

    members: Values
    count: int
    weight: float


def choose(scores: Values, likeness: Values, wants: Sequence[Want], affinity: Values, size: int) -> list[int]:
    """Places among the candidates. `likeness` has a row for each, and then one for each paper that the reader has.

    `affinity` has a row for each too, and a column for each theme, the largest first.
    """
    repeats, left = likeness[len(scores) :].max(axis=0, initial=0), [want.count for want in wants]
    strength = affinity / (affinity.max(axis=0, initial=0) + 1e-9)
    size_of = np.exp(-np.arange(affinity.shape[1]) / max(size, 1))
    chosen: list[int] = []
    while len(chosen) < size:
        met = sum(want.weight * want.members * (count > 0) for want, count in zip(wants, left, strict=True))
        held = (affinity[chosen] > 0).sum(axis=0)
        met += (strength * np.select([held == 0, held == 1], [FIRST * size_of, SECOND])).max(
            axis=1, initial=0
        )
        gains = np.where(repeats < SAME_PAPER, scores + met - REPETITION * repeats**2, -np.inf)
        gains[chosen] = -np.inf
        if not np.isfinite(gains).any():
            break
        chosen.append(place := int(gains.argmax()))
        repeats = np.maximum(repeats, likeness[place])
        left = [count - int(want.members[place]) for want, count in zip(wants, left, strict=True)]
    return chosen


def themes(affinity: Values, most: int, alone: int) -> Values:
    """For each paper (a row), the column of its theme, or -1.

    A theme has two papers or more. But while over `alone` papers have none, one of the largest may have only one.
    """
    theme, columns = np.full(len(affinity), -1), np.arange(affinity.shape[1])
    # A paper is not put under a theme that is far from its best.
    fitting = affinity * (affinity >= affinity.max(axis=1, initial=0)[:, None] / 3)
    for _ in range(most):
        free = fitting * (theme < 0)[:, None]
        gains = free.sum(axis=0) * ((free > 0).sum(axis=0) > 1)
        if not gains.any() and (theme < 0).sum() > alone:
            gains = free.sum(axis=0) / (columns + most) * (columns < 4 * most)
        if not gains.any():
            break
        theme[free[:, gains.argmax()] > 0] = gains.argmax()
    return theme
