"""The contract: every file in the catalogue gives the same rows on both back ends."""

import json

import pytest

from conceptatlas_graphdb.queries import catalogue_names, catalogue_query
from tests.graphdb.sample import ODD_TITLE, sample_rows


@pytest.mark.parametrize("name", catalogue_names())
def test_a_query_says_what_it_answers_and_its_first_example_has_rows(name, embedded):
    query = catalogue_query(name)
    assert query.description
    assert query.examples
    assert embedded.run(name, **query.examples[0])
    assert embedded.cypher(query.text, query.examples[0]).warnings == []


@pytest.mark.parametrize("name", catalogue_names())
def test_a_query_gives_the_same_rows_on_both_back_ends(name, embedded, served):
    for parameters in catalogue_query(name).examples:
        # As JSON, so that 1 is not taken for 1.0.
        ours, theirs = (json.dumps(g.run(name, **parameters), sort_keys=True) for g in (embedded, served))
        assert ours == theirs


@pytest.mark.parametrize("name", catalogue_names())
def test_a_query_gives_the_same_rows_for_ids_that_match_nothing(name, embedded, served):
    nothing = {str: "no such id", list: []}
    example = catalogue_query(name).examples[0]
    parameters = {key: nothing.get(type(value), value) for key, value in example.items()}
    assert embedded.run(name, **parameters) == served.run(name, **parameters)


def test_counts_are_those_of_the_tables(graph):
    rows = sample_rows()
    for row in graph.run("node_counts"):
        assert row["count"] == len(rows[row["label"]])
    edges = {row["type"]: row["count"] for row in graph.run("edge_counts")}
    assert edges["DEPENDS_ON"] == len(rows["DEPENDS_ON.Concept"]) + len(rows["DEPENDS_ON.Topic"])
    assert sum(edges.values()) == sum(len(table) for table in rows.values() if "source" in table[0])


def test_a_document_comes_with_its_venue_and_its_authors_in_order(graph):
    [bert] = graph.run("documents", ids=["bert"])
    assert [author["id"] for author in graph.run("document_authors", ids=["bert"])] == ["cy", "bo", "ada"]
    assert bert["venue"] == "ACL"


def test_awkward_text_reads_back_character_for_character(graph):
    [odd] = graph.run("documents", ids=["odd"])
    assert (odd["title"], odd["abstract"], odd["keywords"]) == (ODD_TITLE, "", ['["x"]', "", "a, b"])


def test_a_map_holds_only_its_own_documents_links(graph):
    links = graph.run("map_links", id="transformer")
    assert [link["phrase"] for link in links] == ["is built on", "in"]


def test_weights_read_back_exactly(graph):
    assert graph.run("map_concepts", id="bert")[-1]["weight"] == 0.333333


def test_the_same_query_follows_its_parameters_from_call_to_call(graph):
    for offset, limit in [(0, 3), (1, 1), (0, 2), (2, 5), (0, 300), (0, 1)]:
        rows = graph.run("concept_documents", id="attention", offset=offset, limit=limit)
        assert [row["id"] for row in rows] == ["attention", "probing", "transformer"][offset : offset + limit]
    for ids in (["bert"], ["attention", "odd"], [], ["ngrams"]):
        assert [row["id"] for row in graph.run("documents", ids=ids)] == ids
