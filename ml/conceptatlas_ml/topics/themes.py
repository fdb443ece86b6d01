"""A few broad topics as themes, with every other topic under one of them."""

import math

import numpy as np
from numpy.typing import NDArray

# Few topics have little in common, so up to this share of them stay themes.
MOST_THEMES, SHARE_OF_THEMES = 12, 0.65


def themes_of(covers: NDArray[np.float64], sizes: NDArray[np.float64]) -> NDArray[np.int64]:
    """For each topic, its theme, or itself. `covers[b, a]` says how well b stands for a, from 0 to 1.

    Facility location: the themes that stand best for all the papers, found greedily and then improved by swaps.
    """
    used = np.flatnonzero(sizes)
    near, themes = covers[np.ix_(used, used)], list[int]()
    count = min(MOST_THEMES, math.ceil(SHARE_OF_THEMES * len(used)))
    for turn in range(3 * count):
        themes = themes[turn >= count :]
        gains = np.maximum(near, near[themes].max(axis=0, initial=0)) @ sizes[used]
        gains[themes] = -1
        themes.append(int(gains.argmax()))
    theme = np.arange(len(sizes))
    if themes:
        direct, others = near[themes], near * (1 - np.eye(len(used)))
        # A topic far from every theme goes where its neighbours went.
        members = direct * (direct == direct.max(axis=0))
        pull = (direct > 0) * (
            direct + 2 * np.array([(np.sqrt(own)[:, None] * others).max(axis=0) for own in members])
        )
        is_under = pull.max(axis=0) > 0
        is_under[themes] = False
        theme[used[is_under]] = used[themes][pull.argmax(axis=0)][is_under]
    return theme
