"""From the model's scores to each concept's few prerequisites, and the other relations between concepts."""

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Rows
from conceptatlas_ml.dependencies.features import Statistics
from conceptatlas_ml.dependencies.model import Model, probability
from conceptatlas_ml.dependencies.ordering import without_cycles

CANDIDATES_EACH = 20
PREREQUISITES_EACH = 6
MOST_DEPENDENCIES = 100_000


def proposals(statistics: Statistics, concepts: Rows, model: Model) -> Edges:
    pairs = statistics.candidates(concepts, CANDIDATES_EACH)
    return pairs.weighing(probability(model.direct, statistics.features(pairs)))


def settle(proposed: Edges, required: Edges, forbidden: Edges, nodes: int) -> tuple[Edges, Rows]:
    """The learned edges that stay, and the numbers of the required ones that do. Together they have no cycle."""
    barred = np.concatenate([forbidden.keys(), required.keys()])
    learned = proposed.take(~np.isin(proposed.keys(), barred)).strongest(
        PREREQUISITES_EACH, MOST_DEPENDENCIES
    )
    first = required.weighing(np.full(len(required), np.inf))
    kept = without_cycles(Edges.joined([first, learned]), nodes)
    return learned.take(kept[len(required) :]), np.flatnonzero(kept[: len(required)])
