"""How much a paper matters, from evidence that means the same in any field.

Only the papers that are `visible` count as evidence, so that nothing later than a given year informs it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.reading.introductions import Claims, Uptake
from conceptatlas_ml.reading.timeline import UNDATED

Values = NDArray[Any]

# Roughly the log odds that each signal adds to a paper's being much cited. docs/methods/reading-lists.md
# defines the signals.
WEIGHTS = {
    "citations": 1.0,
    "named": 1.5,
    "introduced": 0.3,
    "influence": 0.3,
    "trend": 1.2,
    "authors": 0.3,
    "record": 1.2,
    "company": 3.0,
    "venue": 2.0,
    "minor": -1.0,
    "wordy": -0.5,
}
# A mean is drawn towards the average as if it had this many more papers, all average.
_GROUP_PRIOR = 20
_AUTHOR_PRIOR = 3


def influence(claims: Claims, uptake: Uptake, documents: int) -> Values:
    """The log of the number of papers that soon took up the terms that a paper named, or was early with.

    A term's credit is shared among the titles that held it by then, and shrinks with its earlier uses.
    """
    newness = uptake.soon / (uptake.soon + 5.0 * claims.earlier + 1)
    share = np.where(uptake.introduced > 0, 1.0, claims.in_title * newness / np.maximum(claims.titles, 1))
    return np.log1p(np.bincount(claims.document, share * uptake.soon, documents))


@dataclass(frozen=True)
class Community:
    """Who wrote what, and where. `document` and `author` list the authorships; the rest go by paper."""

    document: Values
    author: Values
    years: Values
    # Numbers from 1, or 0 for none.
    venues: Values
    volumes: Values
    visible: Values

    def standing(self, impact: Values) -> dict[str, Values]:
        """What the `impact` of other papers says of each paper, through its authors and its venue."""
        fame = np.log1p(np.maximum(self._of_other_papers(impact), 0))
        best = np.zeros(len(impact))
        np.maximum.at(best, self.document, fame)
        authors = self.above_its_year((best + self._team_mean(fame)) / 2)
        venue = self._group_mean(authors, self.volumes, self._group_mean(authors, self.venues, 0.0))
        others = self._of_other_papers(np.ones(len(impact))) + _AUTHOR_PRIOR
        record = self._of_other_papers(self.above_its_year(impact)) / others
        return {
            "authors": authors,
            "venue": venue,
            "record": self.above_its_year(self._team_mean(record)),
            "company": self._team_mean(self._of_other_papers(venue) / others),
        }

    def above_its_year(self, values: Values) -> Values:
        """The values less the mean of their year, since fields grow and old papers have had longer."""
        overall = values[self.visible].mean() if self.visible.any() else 0.0
        dated = np.where(self.years == UNDATED, 0, self.years)
        return np.asarray(values - self._group_mean(values, dated, overall))

    def _of_other_papers(self, values: Values) -> Values:
        """For each authorship, the sum over that author's other papers."""
        own = (values * self.visible)[self.document]
        return np.asarray(np.bincount(self.author, own)[self.author] - own)

    def _team_mean(self, values: Values) -> Values:
        teams = np.maximum(np.bincount(self.document, minlength=len(self.years)), 1)
        return np.asarray(np.bincount(self.document, values, len(self.years)) / teams)

    def _group_mean(self, values: Values, groups: Values, fallback: Values | float) -> Values:
        sizes = np.bincount(groups, self.visible)[groups]
        totals = np.bincount(groups, values * self.visible)[groups]
        return np.where(groups > 0, (totals + _GROUP_PRIOR * fallback) / (sizes + _GROUP_PRIOR), fallback)


def importance(signals: dict[str, Values]) -> Values:
    return np.asarray(sum(weight * signals[name] for name, weight in WEIGHTS.items()))
