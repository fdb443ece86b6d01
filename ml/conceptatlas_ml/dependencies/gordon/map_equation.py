"""The two-level map equation (Rosvall and Bergstrom 2008), minimised by moving nodes and merging modules."""

from math import log2

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values

_SWEEPS = 10
_LEAST_GAIN = 1e-10


def _plogp(values: Values | float) -> Values:
    return np.asarray(values * np.log2(np.maximum(values, 1e-300)))


def _merged(flow: csr_array, module: Rows) -> csr_array:
    cells = flow.tocoo()
    size = int(module.max()) + 1
    return csr_array((cells.data, (module[cells.row], module[cells.col])), shape=(size, size))


def description_length(flow: csr_array, module: Rows) -> float:
    """Bits for each step of the walk. `flow[a, b]` is the share of all steps that go from a to b."""
    between = _merged(flow, module)
    visits = between.sum(axis=1)
    exits = visits - between.diagonal()
    index = _plogp(exits.sum()) - 2 * _plogp(exits).sum()
    return float(index + _plogp(exits + visits).sum() - _plogp(flow.sum(axis=1)).sum())


def modules(flow: csr_array) -> Rows:
    """Each node's module, in the partition with the shortest description that a greedy search finds."""
    flow = csr_array((flow + flow.T) / 2)
    module = np.arange(flow.shape[0])
    coarse = flow
    while coarse.nnz:
        moved = _move_nodes(coarse)
        if moved.max() + 1 == coarse.shape[0]:
            break
        module, coarse = moved[module], _merged(coarse, moved)
    whole = np.zeros_like(module)
    if flow.nnz and description_length(flow, whole) <= description_length(flow, module):
        return whole
    return module


def _move_nodes(flow: csr_array) -> Rows:
    """Move each node to the neighbouring module that shortens the description most, until none does."""
    links = Edges.of(flow).matrix(flow.shape[0])
    # A node has few neighbours, and for so few numbers Python's own are quicker than arrays.
    starts, neighbours, weights = (each.tolist() for each in (links.indptr, links.indices, links.data))
    node_visits, node_exits = flow.sum(axis=1).tolist(), links.sum(axis=1).tolist()
    module, linked = list(range(flow.shape[0])), np.flatnonzero(node_exits).tolist()
    visits, exits, all_exits = node_visits.copy(), node_exits.copy(), sum(node_exits)

    def plogp(rate: float) -> float:
        return rate * log2(rate) if rate > 0 else 0.0

    def cost(exit_rate: float, visit_rate: float) -> float:
        return plogp(exit_rate + visit_rate) - 2 * plogp(exit_rate)

    for _ in range(_SWEEPS):
        before = module.copy()
        for node in linked:
            own = module[node]
            ties = {own: 0.0}
            for link in range(starts[node], starts[node + 1]):
                near = module[neighbours[link]]
                ties[near] = ties.get(near, 0.0) + weights[link]
            # Take the node out, then put it back where it costs least.
            leaving = 2 * ties[own] - node_exits[node]
            exits[own] += leaving
            visits[own] -= node_visits[node]
            all_exits += leaving
            choices = []
            for near, tie in ties.items():
                joining = node_exits[node] - 2 * tie
                change = cost(exits[near] + joining, visits[near] + node_visits[node])
                change += plogp(all_exits + joining) - cost(exits[near], visits[near])
                choices.append((change - _LEAST_GAIN * (near == own), near, joining))
            _, module[node], joining = min(choices)
            exits[module[node]] += joining
            visits[module[node]] += node_visits[node]
            all_exits += joining
        if module == before:
            break
    return np.unique(module, return_inverse=True)[1]
