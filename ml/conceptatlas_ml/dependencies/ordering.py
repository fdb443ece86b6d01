"""From proposed dependencies to an order of learning: no cycles, and a level for each node."""

from collections import defaultdict

import numpy as np
from scipy.sparse.csgraph import connected_components

from conceptatlas_ml.dependencies.edges import Edges, Mask, Values, share

# How much harder than its hardest prerequisite a node is at least, on the scale of `base`.
_STEP = 0.01


class _GrowingDag:
    """Every node stands higher than those it points to, so most edges are cleared with no search."""

    def __init__(self) -> None:
        self._below: defaultdict[int, list[int]] = defaultdict(list)
        self._above: defaultdict[int, list[int]] = defaultdict(list)
        self._height: defaultdict[int, int] = defaultdict(int)

    def add(self, source: int, target: int) -> bool:
        """Add the edge unless it would close a cycle."""
        if self._reaches(target, source):
            return False
        self._below[source].append(target)
        self._above[target].append(source)
        height = self._height
        waiting = [(source, height[target] + 1)]
        while waiting:
            node, least = waiting.pop()
            if height[node] < least:
                height[node] = least
                waiting += [(parent, least + 1) for parent in self._above[node] if height[parent] <= least]
        return True

    def _reaches(self, start: int, goal: int) -> bool:
        waiting, seen = [start], {start}
        floor = self._height[goal]
        while waiting:
            node = waiting.pop()
            if node == goal:
                return True
            if self._height[node] > floor:
                unseen = [child for child in self._below[node] if child not in seen]
                seen.update(unseen)
                waiting += unseen
        return False


def without_cycles(edges: Edges, nodes: int) -> Mask:
    """Which edges stay. They are taken strongest first, then in order, and one that closes a cycle is dropped."""
    if len(edges) == 0:
        return np.zeros(0, dtype=bool)
    _, component = connected_components(
        edges.weighing(np.ones(len(edges))).matrix(nodes), connection="strong"
    )
    kept: Mask = component[edges.source] != component[edges.target]
    in_doubt = np.flatnonzero(~kept)
    in_doubt = in_doubt[np.argsort(-edges.weight[in_doubt], kind="stable")]
    dag = _GrowingDag()
    ends = zip(edges.source[in_doubt].tolist(), edges.target[in_doubt].tolist(), strict=True)
    kept[in_doubt] = [dag.add(source, target) for source, target in ends]
    return kept


def levels(dependencies: Edges, base: Values, mass: Values) -> Values:
    """From 0 to 1: the share of the mass that is more basic. No node is lower than its prerequisites.

    `base` says how advanced each node looks by itself, from 0 to 1. The edges must have no cycle.
    """
    # Raising alone would let one rare prerequisite make a whole field advanced, so both ends give way.
    raised = _raised(dependencies, base.astype(np.float64))
    lowered = -_raised(dependencies.reversed(), -base.astype(np.float64))
    return percentiles((raised + lowered) / 2, mass)


def _raised(edges: Edges, height: Values) -> Values:
    """The least heights from these upwards that put every source a step above its targets."""
    while True:
        raised = height.copy()
        np.maximum.at(raised, edges.source, height[edges.target] + _STEP)
        if not (raised > height).any():
            return height
        height = raised


def percentiles(values: Values, mass: Values) -> Values:
    """The share of the mass below each value, counting half of its equals, to two decimals."""
    _, place = np.unique(values, return_inverse=True)
    totals = np.bincount(place, weights=mass)
    return np.round(share(np.cumsum(totals) - totals / 2, totals.sum()), 2)[place]
