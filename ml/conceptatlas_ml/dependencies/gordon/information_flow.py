"""The information-flow method of Gordon et al. (2016, section 4.2.2)."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Values, distributions, scale_rows, share
from conceptatlas_ml.dependencies.evidence import Evidence
from conceptatlas_ml.dependencies.gordon.map_equation import modules

# The simulated walk counts as this many observed steps out of each node.
SIMULATED_STEPS = 5.0
# Readers' traces can go round in a circle, so a walk that follows them also starts afresh this often.
RESTART = 0.15
_ITERATIONS = 100
# Modules are sought in each node's strongest links. With all the faint ones, there is only one module.
_LINKS_FOR_MODULES = 10
ACROSS_MODULES = 0.5


def random_walk(evidence: Evidence) -> tuple[Values, csr_array]:
    """I(c), the share of visits to each node, and I(a, b), the probability of a step from a to b."""
    strength = evidence.cooccurrence.sum(axis=1)
    visits = share(strength, strength.sum())
    steps = distributions(evidence.cooccurrence)
    if evidence.traces is None or evidence.traces.nnz == 0:
        return visits, steps
    # Where more readers arrive than go on, the rest have stopped, and the walk starts afresh.
    readers = np.maximum(evidence.traces.sum(axis=0), evidence.traces.sum(axis=1))
    steps = scale_rows(csr_array(SIMULATED_STEPS * steps + evidence.traces), 1 / (SIMULATED_STEPS + readers))
    start = visits if visits.any() else np.full(evidence.nodes, 1 / evidence.nodes)
    for _ in range(_ITERATIONS):
        arrived = (1 - RESTART) * (steps.T @ visits)
        visits = arrived + (1 - arrived.sum()) * start
    return visits, steps


def information_flow(evidence: Evidence) -> Values:
    """A node depends on those with more visits, by the probability of stepping there.

    That is the paper's condition 1; its step 3 prints the opposite. A step that leaves the node's
    module of the map equation counts for less.
    """
    visits, steps = random_walk(evidence)
    flow = Edges.of(scale_rows(steps, visits)).strongest(_LINKS_FOR_MODULES)
    module = modules(flow.weighing(share(flow.weight, flow.weight.sum())).matrix(evidence.nodes))
    source, target = evidence.pairs.source, evidence.pairs.target
    weight = evidence.at_pairs(steps) * np.where(module[source] == module[target], 1, ACROSS_MODULES)
    return np.where(visits[source] < visits[target], weight, 0.0)
