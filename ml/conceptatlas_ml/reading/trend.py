"""Whether a paper was ahead of its time: how much the use of its terms grew in the years after it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.reading.claims import Uses
from conceptatlas_ml.reading.timeline import UNDATED, Timeline

TREND_YEARS = 5


def trends(uses: Uses, timeline: Timeline, years: NDArray[Any]) -> NDArray[np.float32]:
    """Row `k` holds each paper's trend as it looked `k` years later, so that `until` can hide the rest.

    A term's growth is the log of the ratio of its share of all uses after the paper to its share in the years
    up to it. A paper's trend is the mean growth of its title's terms plus that of its other terms.
    """
    concept, year = timeline.subjects_and_years()
    cell = timeline.place_of(uses.concept, years[uses.document])
    in_all = np.cumsum(np.bincount(years[uses.document], minlength=UNDATED + 1))
    before = timeline.count(concept, np.maximum(year - TREND_YEARS, 0), year)
    all_before = in_all[year] - np.where(year > TREND_YEARS, in_all[year - TREND_YEARS - 1], 0)
    # Means over a few terms are drawn towards 0.
    titled = np.bincount(uses.document, uses.in_title, len(years))
    others = np.bincount(uses.document, ~uses.in_title, len(years))
    share = np.where(uses.in_title, 1 / (titled + 1)[uses.document], 1 / (others + 3)[uses.document])

    result = np.zeros((TREND_YEARS + 1, len(years)), np.float32)
    for lag in range(1, TREND_YEARS + 1):
        end = np.minimum(year + lag, UNDATED - 1)
        after = timeline.count(concept, year + 1, end)
        all_after = np.maximum(in_all[end] - in_all[year], 0)
        expected = (before + after) * all_after / (all_before + all_after)
        growth = np.log((after + 1) / (expected + 1) * (before + after - expected + 1) / (before + 1))
        result[lag] = np.bincount(uses.document, growth[cell] * share, len(years))
    return result
