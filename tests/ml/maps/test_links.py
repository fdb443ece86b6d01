import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.maps.links import joining_words, keep_links


@given(st.integers(0, 10_000), st.integers(1, 9), st.integers(0, 3))
def test_kept_links_hold_a_maximum_spanning_tree_and_few_more(seed, count, most_extra):
    weights = np.triu(np.random.default_rng(seed).uniform(0.01, 1, (9, 9)), 1)
    weights += weights.T
    (kept,) = keep_links(weights[None], weights[None] > 0, (np.arange(9) < count)[None], most_extra)
    links = set(zip(*np.nonzero(kept), strict=True))
    tree = {tuple(sorted(edge)) for edge in nx.maximum_spanning_tree(nx.Graph(weights[:count, :count])).edges}
    assert tree <= links
    assert len(links - tree) <= most_extra
    assert all(first < second < count and weights[first, second] >= 0.6 for first, second in links - tree)


def test_a_link_with_no_sentence_is_kept_only_to_hold_the_map_together():
    weights = np.array([[0, 0.2, 0.9, 0.8], [0.2, 0, 0.3, 0.7], [0.9, 0.3, 0, 0.7], [0.8, 0.7, 0.7, 0]])
    (kept,) = keep_links(weights[None], weights[None] < 0.5, np.ones((1, 4), bool), 3)
    assert np.argwhere(kept).tolist() == [[0, 1], [0, 3], [1, 2]]


@pytest.mark.parametrize(
    ("gap", "words"),
    [
        (" for ", "for"),
        (" (NMT) relies on the ", "relies on"),
        (" is a novel ", "is"),
        (" is a kind of ", "is a kind of"),
        (", which\nuses an ", "which uses"),
        (", ", ""),
        (", the ", ""),
        ("; however, ", ""),
        (" was in the end found not to be needed by ", ""),
    ],
)
def test_joining_words_read_as_a_relation(gap, words):
    assert joining_words(gap) == words
