"""The cross-entropy method of Gordon et al. (2016, section 4.2.1), over each of its three distributions."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Values,
    distributions,
    largest_in_rows,
    row_products,
    with_values,
)
from conceptatlas_ml.dependencies.evidence import Evidence

TOP_DOCUMENTS = 1000
# Sums of the same terms in another order may differ by this much, and such a tie has no direction.
_ROUNDING = 1e-9


def cross_entropy(weights: csr_array, pairs: Edges) -> Values:
    """H(a; b) = -sum of p_a(x) log2 p_b(x), over the x that both rows hold.

    Over all x it would be infinite for nearly every pair. Over the shared ones it grows with how much
    of a lies within b, so it serves as a weight, and equation 3 holds as the paper prints it.
    """
    rows = distributions(weights.astype(np.float64))
    return row_products(rows, with_values(rows, -np.log2(rows.data)), pairs)


def _dependencies(weights: csr_array, evidence: Evidence) -> Values:
    """Equation 3. Its threshold is the joint entropy that the pair would have if it were independent.

    A pair that meets more often than chance lies below that, so the test is one of correlation.
    """
    forward = cross_entropy(weights, evidence.pairs)
    backward = cross_entropy(weights, evidence.pairs.reversed())
    return np.where((forward > backward + _ROUNDING) & (evidence.correlation > 0), forward, 0.0)


def over_phrases(evidence: Evidence) -> Values:
    return _dependencies(evidence.phrases, evidence)


def over_documents(evidence: Evidence) -> Values:
    return _dependencies(largest_in_rows(csr_array(evidence.shares.T), TOP_DOCUMENTS), evidence)


def over_cited_documents(evidence: Evidence) -> Values:
    cited = csr_array(evidence.shares.T @ evidence.citations)
    return _dependencies(largest_in_rows(cited, TOP_DOCUMENTS), evidence)
