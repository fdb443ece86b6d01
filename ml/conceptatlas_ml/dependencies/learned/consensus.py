"""What the first scores of all other pairs say about a pair."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Values,
    cells_at,
    distributions,
    ranks_within,
    row_products,
    unit_rows,
)
from conceptatlas_ml.dependencies.learned.traits import Features

_PREREQUISITES, _DEPENDANTS = 6, 20


def standing(pairs: Edges, name: str, values: Values) -> Features:
    """How a value that is never negative compares with those of the concept's other candidates."""
    most = np.zeros(pairs.source.max(initial=0) + 1)
    np.maximum.at(most, pairs.source, values)
    return {
        f"{name}_rank": np.log1p(ranks_within(pairs.source, values)),
        f"{name}_of_best": values / (most[pairs.source] + 1e-6),
    }


def consensus(scored: Edges, concepts: int) -> Features:
    def at_pairs(matrix: csr_array) -> Values:
        return np.sqrt(cells_at(csr_array(matrix), scored.source, scored.target))

    needs = scored.strongest(_PREREQUISITES).matrix(concepts)
    serves = scored.reversed().strongest(_DEPENDANTS).matrix(concepts)
    offers, taken = (np.bincount(scored.target, weight, concepts) for weight in (None, scored.weight))
    unit_needs, unit_serves = unit_rows(needs), unit_rows(serves)
    return standing(scored, "first", scored.weight) | {
        "first": scored.weight,
        "first_reversed": cells_at(scored.matrix(concepts), scored.target, scored.source),
        "usually_needed": ((taken + 0.3) / (offers + 3))[scored.target],
        "concept_usually_needed": ((taken + 0.3) / (offers + 3))[scored.source],
        "needed_by_prerequisites": at_pairs(distributions(needs) @ needs),
        "needed_by_dependants": at_pairs(distributions(serves) @ needs),
        # Siblings and synonyms need the same things, and serve the same.
        "same_needs": row_products(unit_needs, unit_needs, scored),
        "same_dependants": row_products(unit_serves, unit_serves, scored),
    }
