"""How far a paper is about a concept, as against merely using the word."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

IN_TITLE = 0.55


def aboutness(
    *,
    title_share: NDArray[Any],
    map_weight: NDArray[Any],
    count: NDArray[Any],
    sentences: NDArray[Any],
    first_sentence: NDArray[Any],
) -> NDArray[np.float32]:
    """In (0, 1] for each use. It is above `IN_TITLE` just for a term in the title.

    `title_share` is the part of the title's characters that the term covers, and 0 if it is not there.
    """
    # In a full text, a term must recur as often as it would in an abstract of eight sentences.
    density = count / np.maximum(sentences / 8, 1) ** 0.5
    in_text = 0.5 * density / (density + 2) + 0.3 * map_weight + 0.2 * (first_sentence <= 2)
    in_title = 0.6 + 0.3 * np.sqrt(np.minimum(title_share, 1)) + 0.1 * in_text
    return np.asarray(np.where(title_share > 0, in_title, 0.5 * in_text), np.float32)
