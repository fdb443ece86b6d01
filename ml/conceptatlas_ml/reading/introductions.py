"""Which paper introduced an idea.

A claim records only what was known when its paper appeared. What came later is counted when a question is
asked, so that `until` hides it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.reading.naming_cues import Cue
from conceptatlas_ml.reading.timeline import UNDATED, Timeline

# An idea that nobody takes up within this many years was found again later, or is a namesake.
UPTAKE_YEARS = 5
# So is one that was then used in fewer than this share of the years.
_STEADY = 0.6
_MOST_RIVALS = 12
_MOST_PREPRINT_USES = 2
_MOST_EARLIER = 20
_LATER_USES_PER_EARLIER = 12
_CITING_USERS = 3
_CITING_SHARE = 0.5


@dataclass(frozen=True)
class Claims:
    """Papers that were early with a term. Columns of one table, sorted by concept and then by document."""

    document: NDArray[Any]
    concept: NDArray[Any]
    year: NDArray[Any]
    cue: NDArray[Any]
    in_title: NDArray[Any]
    # Papers of earlier years that use the term, and titles up to its own year that hold it.
    earlier: NDArray[Any]
    titles: NDArray[Any]


@dataclass(frozen=True)
class Uptake:
    """What became of each claim by some year."""

    # Other papers from its year on that use the term; those within `UPTAKE_YEARS`; those that cite it.
    later: NDArray[Any]
    soon: NDArray[Any]
    citing: NDArray[Any]
    # In (0, 1] where the paper introduced the idea, and else 0.
    introduced: NDArray[Any]
    # Nothing earlier uses the term, no other title of its year holds it, and others took it up.
    earliest: NDArray[Any]


def uptake_of(claims: Claims, uses: Timeline, citing_uses: Timeline, last: int) -> Uptake:
    """`uses` counts by concept, and `citing_uses` by claim. Nothing after the year `last` is seen."""
    year = claims.year.astype(np.int64)
    later = np.maximum(uses.count(claims.concept, year, last) - 1, 0)
    soon = np.maximum(uses.count(claims.concept, year, np.minimum(year + UPTAKE_YEARS, last)) - 1, 0)
    citing = citing_uses.count(np.arange(len(year)), last=last)

    steady = (later < 10) | (uses.steadiness(claims.concept, year, last) >= _STEADY)
    taken_up = (soon >= 1) & steady | (citing > 0)
    first = (claims.earlier == 0) & claims.in_title & (claims.titles == 1) & (year < UNDATED)
    credited = (citing >= _CITING_USERS) & (citing >= _CITING_SHARE * later)
    new = may_be_new(claims.earlier, soon, claims.cue == Cue.TITLE)
    new &= uses.count(claims.concept, np.maximum(year - 3, 0), year - 1) <= _MOST_PREPRINT_USES
    # Among many papers that take up an outside idea in one year, some will word it like a naming.
    alone = claims.in_title | (uses.count(claims.concept, year, year) <= _MOST_RIVALS)
    named = (claims.cue > Cue.NONE) & new & alone & taken_up

    evidence = np.select([named & (claims.cue == Cue.TITLE), named, credited & first], [0.7, 0.55, 0.4])
    evidence = np.where(evidence > 0, evidence + 0.15 * credited + 0.15 * later / (later + 10), 0.0)
    return Uptake(later, soon, citing, _best_of_each_concept(claims, evidence, soon), first & taken_up)


def may_be_new(earlier: NDArray[Any], later: NDArray[Any], heads_title: NDArray[Any]) -> NDArray[Any]:
    """Preprints and namesakes are used first, so a name that heads a title may have a few earlier uses."""
    few = heads_title & (earlier <= _MOST_EARLIER) & (earlier * _LATER_USES_PER_EARLIER <= later)
    return np.asarray((earlier == 0) | few)


def _best_of_each_concept(claims: Claims, evidence: NDArray[Any], soon: NDArray[Any]) -> NDArray[Any]:
    """The earliest paper with evidence, unless the term took off only with a later one."""
    rows = np.flatnonzero(evidence)
    concepts, places = np.unique(claims.concept[rows], return_inverse=True)
    most = np.zeros(len(concepts), np.int64)
    np.maximum.at(most, places, soon[rows])
    rows = rows[soon[rows] * 5 >= most[places]]
    rows = rows[np.lexsort((-evidence[rows], claims.year[rows], claims.concept[rows]))]
    best = rows[np.unique(claims.concept[rows], return_index=True)[1]]
    kept = np.zeros(len(evidence))
    kept[best] = evidence[best]
    return kept
