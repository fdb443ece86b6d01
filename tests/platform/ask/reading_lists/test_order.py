"""No list breaks a DEPENDS_ON edge: on random graphs, and on the example atlas with random options."""

import re
from itertools import combinations, pairwise
from math import prod

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link, learning_order

NODES = list("abcdefg")


@st.composite
def graphs(draw):
    """Links that have no cycle."""
    pairs = draw(st.sets(st.sampled_from(list(combinations(draw(st.permutations(NODES)), 2)))))
    return [Link(concept, first, draw(st.floats(0.1, 1)), "") for concept, first in sorted(pairs)]


@given(
    graphs(),
    st.dictionaries(st.sampled_from(NODES), st.floats(0, 1)),
)
def test_no_concept_comes_before_its_prerequisite_whatever_the_levels(links, levels):
    order = learning_order(NODES, links, levels)
    assert sorted(order) == NODES
    assert all(order.index(link.prerequisite) < order.index(link.concept) for link in links)


def test_of_two_free_steps_the_more_basic_is_first():
    assert learning_order("ab", [], {"a": 0.3, "b": 0.2}) == ["b", "a"]


@given(graphs(), st.permutations(NODES))
def test_a_users_link_holds_even_if_it_closes_a_cycle(links, nodes):
    order = learning_order(NODES, [*links, Link(*nodes[:2], 0.01, "", is_required=True)], {})
    assert sorted(order) == NODES
    assert order.index(nodes[1]) < order.index(nodes[0])


@pytest.fixture(scope="module")
def depends_on(example_atlas):
    rows = example_atlas.cypher(
        "MATCH (a:Concept)-[e:DEPENDS_ON]->(b:Concept) RETURN a.id AS a, b.id AS b, e.weight AS w"
    )
    return nx.DiGraph(sorted((row["a"], row["b"], {"weight": row["w"]}) for row in rows))


@given(data=st.data())
def test_a_chain_is_the_strongest_of_the_shortest_paths(example_snapshot, depends_on, data):
    goal = data.draw(st.sampled_from([concept for concept in depends_on if depends_on.out_degree(concept)]))
    start = data.draw(st.sampled_from(sorted(nx.descendants(depends_on, goal))))
    dependencies = Dependencies(example_snapshot)
    strengths = {
        tuple(path): prod(depends_on.edges[edge]["weight"] for edge in pairwise(path))
        for path in nx.all_shortest_paths(depends_on, goal, start)
    }
    chain = dependencies.shortest_chain(goal, start)
    assert strengths[(goal, *(link.prerequisite for link in chain))] == max(strengths.values())
    assert dependencies.shortest_chain(start, goal) == []


@given(data=st.data())
def test_no_list_breaks_a_dependency(example_atlas, depends_on, data):
    concepts = st.sampled_from([concept for concept in depends_on if depends_on.out_degree(concept)])
    papers = st.sampled_from(["N19-1423", "P02-1040", "D15-1166", "D16-1264"])
    query = data.draw(concepts | papers | st.lists(concepts, min_size=2, max_size=3).map(", ".join))
    options = data.draw(
        st.fixed_dictionaries(
            {
                "size": st.integers(1, 40),
                "known": st.lists(concepts, max_size=2),
                "read": st.lists(papers, max_size=1),
                "until": st.none() | st.integers(2000, 2022),
                "level": st.sampled_from(["beginner", "intermediate", "advanced"]),
                "depth": st.none() | st.integers(0, 6),
            }
        )
    )
    found = example_atlas.reading_list(query, **options)
    for earlier, later in combinations(found.steps, 2):
        assert not depends_on.has_edge(earlier.concept, later.concept)
    for step in (step for step in found.steps if step.kind == "prerequisite"):
        assert step.concept not in options["known"]
        assert all(
            re.search("Introduced|as a source|Teaches|A (survey|tutorial) of", each.reason)
            for each in found.entries_of(step)
        )
        assert step.needed_for and min(step.needed_for) > step.number
    numbers = [entry.step for entry in found.entries]
    assert numbers == sorted(numbers)
    assert (
        len({entry.id for entry in found.entries} - set(options["read"])) == len(numbers) <= options["size"]
    )
    assert all(entry.reason and entry.year <= (options["until"] or 9999) for entry in found.entries)
