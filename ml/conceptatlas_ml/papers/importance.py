"""How much a paper matters, from evidence that means the same in any field.

Each function sees only the papers that are `visible`, so that nothing later than a given year informs it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.papers.introductions import Claims, Uptake
from conceptatlas_ml.papers.timeline import UNDATED

Values = NDArray[Any]

# A venue's standing is drawn towards the average as if it had this many more papers, all average.
_VENUE_PRIOR = 20


def influence(claims: Claims, uptake: Uptake, documents: int) -> Values:
    """The log of the number of papers that soon took up the terms that a paper named, or was early with.

    A term's credit is shared among the titles that held it by then, and shrinks with its earlier uses.
    """
    newness = uptake.soon / (uptake.soon + 5.0 * claims.earlier + 1)
    share = np.where(uptake.introduced > 0, 1.0, claims.in_title * newness / np.maximum(claims.titles, 1))
    return np.log1p(np.bincount(claims.document, share * uptake.soon, documents))


def author_standing(document: Values, author: Values, worth: Values) -> Values:
    """How much else a paper's authors have written: the mean of the log for its best one and for all.

    `document` and `author` list the authorships, and `worth` is what each paper counts for.
    """
    total = np.bincount(author, worth[document])
    others = np.log1p(np.maximum(total[author] - worth[document], 0))
    best = np.zeros(len(worth))
    np.maximum.at(best, document, others)
    team = np.maximum(np.bincount(document, minlength=len(worth)), 1)
    return np.asarray((best + np.bincount(document, others, len(worth)) / team) / 2)


def group_means(values: Values, groups: Values, visible: Values, fallback: Values) -> Values:
    """For each paper, the mean over its group, such as its venue. Group 0 is none, and gets `fallback`."""
    sizes = np.bincount(groups, visible)[groups]
    totals = np.bincount(groups, values * visible)[groups]
    return np.where(groups > 0, (totals + _VENUE_PRIOR * fallback) / (sizes + _VENUE_PRIOR), fallback)


def above_its_year(values: Values, years: Values, visible: Values) -> Values:
    """The values less the mean of their year, since fields grow and old papers have had longer."""
    overall = np.full(len(values), values[visible].mean() if visible.any() else 0.0)
    return np.asarray(values - group_means(values, np.where(years == UNDATED, 0, years), visible, overall))
