"""From the edges that are proposed between concepts to those that stay. An edit waits for this: it loads no model."""

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, cells_at
from conceptatlas_ml.dependencies.ordering import without_cycles

PREREQUISITES_EACH = 10
RELATED_EACH, MOST_RELATED = 3, 40_000


def settle(proposed: Edges, required: Edges, forbidden: Edges, nodes: int) -> tuple[Edges, Rows]:
    """The learned edges that stay, and the numbers of the required ones that do. They have no cycle."""
    barred = np.concatenate([forbidden.keys(), required.keys()])
    learned = proposed.take(~np.isin(proposed.keys(), barred)).strongest(PREREQUISITES_EACH)
    first = required.weighing(np.full(len(required), np.inf))
    kept = without_cycles(Edges.joined([first, learned]), nodes)
    return learned.take(kept[len(required) :]), np.flatnonzero(kept[: len(required)])


def narrower(heads: Edges, such_as: Edges, listed: Mask) -> Edges:
    """A name is narrower than the concept that ends it, and an example than what it is one of."""
    examples = such_as.reversed()
    surplus = examples.weight - cells_at(such_as.matrix(len(listed)), examples.source, examples.target)
    holds = (surplus >= 2) & listed[examples.source] & listed[examples.target]
    holds &= ~np.isin(examples.keys(), heads.keys())
    found = Edges.joined([heads, examples.weighing(holds * surplus / (np.abs(surplus) + 2)).strongest(2)])
    return found.take(without_cycles(found, len(listed)))
