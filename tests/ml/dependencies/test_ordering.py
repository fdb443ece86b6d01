import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.dependencies.edges import Edges, ranks_within
from conceptatlas_ml.dependencies.learned.between_concepts import settle
from conceptatlas_ml.dependencies.ordering import levels, without_cycles

NODES = 8
node = st.integers(0, NODES - 1)
weighted_pairs = st.dictionaries(
    st.tuples(node, node), st.sampled_from([0.1, 0.4, 0.5, 0.9, 1.0]), max_size=40
)


def edges_of(weights):
    ends = np.array(list(weights), dtype=np.int64).reshape(-1, 2)
    return Edges(ends[:, 0], ends[:, 1], np.array(list(weights.values()), dtype=float))


def pairs_of(edges):
    return set(zip(edges.source.tolist(), edges.target.tolist(), strict=True))


def greedily_acyclic(weights):
    graph = nx.empty_graph(NODES, nx.DiGraph)
    for source, target in sorted(weights, key=lambda pair: -weights[pair]):
        if not nx.has_path(graph, target, source):
            graph.add_edge(source, target)
    return set(graph.edges)


@given(weighted_pairs)
def test_an_edge_is_dropped_only_if_stronger_ones_lead_back(weights):
    edges = edges_of({pair: weight for pair, weight in weights.items() if pair[0] != pair[1]})
    assert pairs_of(edges.take(without_cycles(edges, NODES))) == greedily_acyclic(weights)


@given(weighted_pairs, weighted_pairs, weighted_pairs)
def test_learned_edges_give_way_to_edits_and_leave_no_cycle(learned, wanted, forbidden):
    required = edges_of(dict.fromkeys(sorted(greedily_acyclic(wanted)), 1.0))
    kept, applied = settle(edges_of(learned), required, edges_of(forbidden), NODES)
    assert len(applied) == len(required)
    assert not pairs_of(kept) & (set(forbidden) | pairs_of(required))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(pairs_of(kept) | pairs_of(required))))


@given(weighted_pairs, st.lists(st.floats(0, 1), min_size=NODES, max_size=NODES))
def test_a_node_has_a_higher_level_than_its_prerequisites(weights, base):
    edges = edges_of(dict.fromkeys(sorted(greedily_acyclic(weights)), 1.0))
    level = levels(edges, np.array(base), np.ones(NODES))
    assert (level[edges.source] > level[edges.target]).all()
    assert level.min() >= 0 and level.max() <= 1


@given(st.lists(st.tuples(node, st.floats(0, 2.0**100, width=32)), max_size=30))
def test_ranks_count_the_larger_and_the_earlier_equal_values_of_a_group(rows):
    groups, values = np.array([g for g, _ in rows], dtype=np.int64), np.array([v for _, v in rows])
    expected = [
        sum(g == group and (v, -other) > (value, -place) for other, (g, v) in enumerate(rows))
        for place, (group, value) in enumerate(rows)
    ]
    assert ranks_within(groups, values).tolist() == expected
