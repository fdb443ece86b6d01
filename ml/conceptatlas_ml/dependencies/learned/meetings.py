"""Sums over the papers in which the two concepts of a pair meet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, runs

# Few enough to stay in the processor's cache.
_LOOKUPS_AT_ONCE = 100_000
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Meetings:
    """One entry for each pair and paper. `ours` and `theirs` are the values of its source and its target there."""

    source: Rows
    target: Rows
    paper: Rows
    ours: Values
    theirs: Values


def over_meetings(
    pairs: Edges, ours: csr_array, theirs: csr_array, *weights: Callable[[Meetings], Values] | None
) -> Sequence[Values]:
    """For each weight and pair, the sum over its meetings; for None, their number.

    `ours` holds sources by papers, and `theirs` papers by targets.
    """
    _, distinct, same = np.unique(pairs.keys(), return_index=True, return_inverse=True)
    pairs, targets = pairs.take(distinct), max(theirs.shape[1], 1)
    totals, uses = np.zeros((len(weights), len(pairs))), ours.tocoo()
    numbers = np.arange(1, len(pairs) + 1, dtype=np.int32)
    lookups = np.diff(theirs.indptr)[uses.col].cumsum()
    for run in runs(lookups // _LOOKUPS_AT_ONCE + uses.row // max(_CELLS_AT_ONCE // targets, 1)):
        source, paper = uses.row[run], uses.col[run]
        first, last = pairs.source.searchsorted([source[0], source[-1] + 1])
        # The number of each of these sources' pairs, from 1, in a table with a row for each source.
        table = np.zeros((source[-1] + 1 - source[0], targets), np.int32)
        table[pairs.source[first:last] - source[0], pairs.target[first:last]] = numbers[: last - first]
        company = theirs[paper]
        sizes = np.diff(company.indptr)
        number = table.take(
            np.repeat((source - source[0]).astype(np.intp) * targets, sizes) + company.indices
        )
        found = np.flatnonzero(number > 0)
        use, pair = np.repeat(np.arange(len(paper)), sizes)[found], number[found].astype(np.intp) - 1
        met = Meetings(
            source[use], company.indices[found], paper[use], uses.data[run][use], company.data[found]
        )
        for total, weight in zip(totals, weights, strict=True):
            total[first:last] += np.bincount(pair, weight(met) if weight else None, last - first)
    return list(totals[:, same].astype(np.float32))
