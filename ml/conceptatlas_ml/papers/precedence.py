"""Which papers opened a line of work within a subject."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.timeline import UNDATED, Timeline

Values = NDArray[Any]


def precedence(paper: Values, concept: Values, about: Values, years: Values) -> tuple[Values, Values]:
    """For each of a subject's papers, how far it led the others on a term of its title, and on which.

    The lead is the log of the ratio of the subject's later titles with the term to its earlier ones, or 0.
    `paper`, `concept` and `about` list the papers' uses of terms, and `paper` is an index into `years`.
    """
    titled = (about > IN_TITLE) & (years[paper] != UNDATED)
    paper, concept = paper[titled], concept[titled]
    year = years[paper].astype(np.int64)
    titles = Timeline.of(concept, year)
    so_far = titles.count(concept, last=year - 1) + (titles.count(concept, year, year) + 1) / 2
    lead = np.log((titles.count(concept, first=year + 1) + 1) / so_far)
    order = np.lexsort((-lead, paper))
    best = order[np.unique(paper[order], return_index=True)[1]]
    leads, concepts = np.zeros(len(years)), np.full(len(years), -1)
    leads[paper[best]], concepts[paper[best]] = np.maximum(lead[best], 0), concept[best]
    return leads, concepts
