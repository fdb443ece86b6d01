"""Which paper introduced an idea.

A claim records only what was known when its paper appeared. What came later is counted when a question is
asked, so that `until` hides it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.papers.naming_cues import Cue
from conceptatlas_ml.papers.timeline import UNDATED, Timeline

# An idea that nobody takes up within this many years was found again later, or is a namesake.
UPTAKE_YEARS = 5
# Preprints are used before they are published, so a few uses may precede the paper: one for this many after.
LATER_USES_PER_EARLIER = 25
_CITING_USERS = 3
_CITING_SHARE = 0.1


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

    new = claims.earlier * LATER_USES_PER_EARLIER <= later
    taken_up = (soon >= 1) & (soon * 50 >= later)
    credited = (citing >= _CITING_USERS) & (citing >= _CITING_SHARE * later)
    first = (claims.earlier == 0) & claims.in_title & (claims.titles == 1) & (year < UNDATED)
    named = (claims.cue > Cue.NONE) & new & (taken_up | (citing > 0))

    evidence = np.where(named, np.where(claims.cue == Cue.TITLE, 0.7, 0.55), 0.0)
    evidence = np.where(credited & first, np.maximum(evidence, 0.4), evidence)
    evidence = np.where(evidence > 0, evidence + 0.15 * credited + 0.15 * later / (later + 10), 0.0)
    return Uptake(later, soon, citing, _best_of_each_concept(claims, evidence), first & taken_up)


def _best_of_each_concept(claims: Claims, evidence: NDArray[Any]) -> NDArray[Any]:
    """Of the papers with evidence, the earliest; within a year, the one with the most."""
    rows = np.flatnonzero(evidence)
    rows = rows[np.lexsort((-evidence[rows], claims.year[rows], claims.concept[rows]))]
    best = rows[np.unique(claims.concept[rows], return_index=True)[1]]
    kept = np.zeros(len(evidence))
    kept[best] = evidence[best]
    return kept
