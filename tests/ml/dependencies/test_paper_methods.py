"""Each formula of Gordon et al. on a corpus that can be worked out on paper.

Three topics: 0 is "Markov logic", 1 is "probability" and 2 is unrelated to both.
"""

from dataclasses import replace
from math import log2

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.evidence import Evidence, all_pairs
from conceptatlas_ml.dependencies.gordon.cross_entropy import cross_entropy
from conceptatlas_ml.dependencies.gordon.information_flow import random_walk
from conceptatlas_ml.dependencies.gordon.map_equation import description_length, modules
from conceptatlas_ml.dependencies.gordon.methods import METHODS

PHRASES = [[0.5, 0.5, 0, 0, 0], [0, 0.25, 0.5, 0.25, 0], [0, 0, 0, 0, 1]]
SHARES = [[0.5, 0.5, 0]] * 3 + [[0, 1, 0]] * 2 + [[0, 0.5, 0.5]] + [[0, 0, 1]] * 2
CITES = ([0, 1, 2, 4], [3, 3, 3, 6])
EVIDENCE = Evidence(
    csr_array(PHRASES), csr_array(SHARES), csr_array((np.ones(4), CITES), shape=(8, 8)), all_pairs(3)
)


def by_pair(weights):
    pairs = zip(EVIDENCE.pairs.source.tolist(), EVIDENCE.pairs.target.tolist(), strict=True)
    return {pair: weight for pair, weight in zip(pairs, weights.tolist(), strict=True) if weight > 0}


def scores(method, evidence=EVIDENCE):
    return by_pair(METHODS[method].score(evidence))


def test_cross_entropy_sums_over_the_shared_phrases():
    assert by_pair(cross_entropy(EVIDENCE.phrases, EVIDENCE.pairs)) == {(0, 1): 0.5 * 2, (1, 0): 0.25 * 1}


def test_the_topic_that_the_other_explains_is_the_dependent_one():
    assert scores("cross-entropy") == {(0, 1): 1.0}


def test_topics_that_share_phrases_but_no_papers_do_not_depend_on_each_other():
    assert scores("cross-entropy", replace(EVIDENCE, shares=csr_array(np.eye(3)))) == {}


def test_cross_entropy_over_documents():
    # All of topic 0 lies in three papers, each of which is an eighth of topic 1.
    assert scores("cross-entropy-documents") == {(0, 1): pytest.approx(3.0)}


def test_cross_entropy_over_cited_documents():
    # Topic 0 cites only paper 3, which gets 1.5 of topic 1's 2.5 citations.
    assert scores("cross-entropy-citations") == {(0, 1): pytest.approx(-log2(0.6))}


def test_the_walk_visits_topics_by_their_weight_in_equation_4():
    visits, steps = random_walk(EVIDENCE)
    assert visits == pytest.approx([0.75 / 2, 1 / 2, 0.25 / 2])
    assert steps.toarray() == pytest.approx(np.array([[0, 1, 0], [0.75, 0, 0.25], [0, 1, 0]]))


def test_information_flows_to_the_topic_with_more_visits():
    assert scores("information-flow") == {(0, 1): 1.0, (2, 1): 1.0}


def test_traces_turn_the_flow_to_where_readers_go():
    traces = csr_array(([500.0, 500.0], ([1, 0], [2, 2])), shape=(3, 3))
    found = scores("information-flow", replace(EVIDENCE, traces=traces))
    assert (1, 2) in found and (2, 1) not in found


def test_word_similarity_is_the_jaccard_coefficient():
    assert scores("word-similarity") == {(0, 1): 1 / 4, (1, 0): 1 / 4}


def test_hierarchy_weighs_a_pair_by_where_the_clustering_joins_it():
    first, second = 0.75 / 0.75**0.5, (0.25 / 0.25**0.5 + 0) / 2
    assert scores("hierarchy") == pytest.approx({(0, 1): first, (2, 1): second, (2, 0): second})


def test_citation_is_equation_5_and_needs_three_shared_papers():
    assert scores("citation") == {(0, 1): 3 * 0.5 * 1}


def test_random_scores_every_pair_and_follows_the_seed():
    assert len(scores("random")) == 6
    assert scores("random") == scores("random") != scores("random", replace(EVIDENCE, seed=1))


def flow_of(graph):
    links = csr_array(nx.to_scipy_sparse_array(graph, dtype=float))
    return links / links.sum()


def test_the_map_equation_of_two_joined_triangles():
    flow = flow_of(nx.barbell_graph(3, 0))
    inside = -sum(part / 8 * log2(part / 8) for part in (1, 2, 2, 3))
    assert description_length(flow, np.array([0, 0, 0, 1, 1, 1])) == pytest.approx(2 / 14 + 16 / 14 * inside)


def test_the_search_finds_the_cliques_of_a_ring_and_leaves_one_clique_whole():
    found = modules(flow_of(nx.ring_of_cliques(6, 5))).reshape(6, 5)
    assert (found == found[:, :1]).all() and len(set(found[:, 0])) == 6
    assert len(set(modules(flow_of(nx.complete_graph(7))))) == 1
