"""The default dependencies between topics, and the paper's three other relations."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Values,
    binary,
    distributions,
    row_products,
    share,
    with_values,
)
from conceptatlas_ml.dependencies.evidence import Evidence

LEAST_CONTAINED = 0.2


def similarity(evidence: Evidence) -> Values:
    """The Bhattacharyya coefficient of two topics' phrases: 1 for the same, 0 for none in common."""
    phrases = distributions(evidence.phrases)
    roots = with_values(phrases, np.sqrt(phrases.data))
    return row_products(roots, roots, evidence.pairs)


def narrower(evidence: Evidence) -> Values:
    """The share of a's papers that are also b's, where it is large and at least twice the reverse."""
    first, second = evidence.sizes[evidence.pairs.source], evidence.sizes[evidence.pairs.target]
    contained = share(evidence.together, first)
    holds = (contained >= LEAST_CONTAINED) & (second >= 2 * first) & (evidence.together >= 2)
    return np.where(holds & (evidence.correlation > 0), contained, 0.0)


def _standard(values: Values) -> Values:
    return share(values - values.mean(), values.std()) if len(values) else values


def basicness(evidence: Evidence, phrase_uses: Values, years: Values) -> Values:
    """Higher for a topic whose phrases are widely used and whose papers are old. `years` may hold NaN."""
    reach = distributions(evidence.phrases) @ np.log1p(phrase_uses)
    dated = ~np.isnan(years)
    if not dated.any():
        return _standard(reach)
    papers = csr_array(binary(evidence.shares).T)
    mean_year = share(papers @ np.where(dated, years - years[dated].mean(), 0), papers @ dated)
    return _standard(reach) - _standard(mean_year) / 2


def default_dependencies(evidence: Evidence, basic: Values) -> Edges:
    """Related topics, by phrases and by papers, with the less basic one depending on the other."""
    pairs = evidence.pairs
    related = np.sqrt(similarity(evidence) * np.maximum(evidence.correlation, 0))
    return pairs.weighing(related).take((basic[pairs.target] > basic[pairs.source]) & (related > 0))
