"""The default dependencies between topics, and their likeness."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Values,
    distributions,
    row_products,
    share,
    with_values,
)
from conceptatlas_ml.dependencies.evidence import Evidence


def similarity(evidence: Evidence) -> Values:
    """The Bhattacharyya coefficient of two topics' phrases: 1 for the same, 0 for none in common."""
    phrases = distributions(evidence.phrases)
    roots = with_values(phrases, np.sqrt(phrases.data))
    return row_products(roots, roots, evidence.pairs)


def basicness(evidence: Evidence, concept_levels: Values) -> Values:
    """How far the mean level of a topic's phrases lies below that of all topics, in standard deviations."""
    level = distributions(evidence.phrases) @ concept_levels
    return share(level.mean() - level, level.std()) if len(level) else level


def ownership(evidence: Evidence) -> csr_array:
    """Topics by phrases: the share of each phrase that belongs to the topic."""
    return csr_array(distributions(csr_array(distributions(evidence.phrases).T)).T)


def default_dependencies(evidence: Evidence, between_concepts: csr_array, basic: Values) -> Edges:
    """How related the two are, times how likely it is that the dependency runs this way.

    A topic needs another as far as its phrases depend on the other's. That sets the direction where it is
    lopsided, and `basic` does elsewhere.
    """
    pairs = evidence.pairs
    needs = csr_array(distributions(evidence.phrases) @ between_concepts @ ownership(evidence).T)
    forward, backward = evidence.at_pairs(needs), evidence.at_pairs(csr_array(needs.T))
    related = similarity(evidence) + np.maximum(evidence.correlation, 0) + forward + backward
    lean = (
        2 * (forward - backward) / (forward + backward + 0.02)
        + (basic[pairs.target] - basic[pairs.source]) / 2
    )
    return pairs.weighing(-np.expm1(-5 * related) * expit(lean)).take((related > 0) & (evidence.together > 0))
