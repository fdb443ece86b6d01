from collections import Counter
from contextlib import closing

import py2neo
import pytest
from py2neo.ogm import Repository

from conceptatlas import py2neo as models
from conceptatlas.py2neo import Author, Concept, Document, Topic, to_subgraph
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.publish import publish
from conceptatlas_graphdb.schema import NODES
from tests.graphdb.sample import sample_rows, sample_tables


@pytest.fixture
def database(empty_neo4j):
    graph = py2neo.Graph(empty_neo4j.address, auth=(empty_neo4j.username, empty_neo4j.password))
    yield graph
    graph.service.connector.close()


def publish_sample(server):
    with closing(Neo4jGraph(server.address, server.username, server.password)) as graph:
        return publish(graph, sample_tables(), atlas_id="atlas", generation="1")


def ids(found):
    return [model.id for model in found]


def test_models_read_a_published_atlas_and_saving_one_leaves_it_whole(database, empty_neo4j):
    publish_sample(empty_neo4j)
    repository = Repository.wrap(database)
    for label in NODES:
        row = sample_rows()[label][0]
        model = repository.get(getattr(models, label), row["id"])
        assert {name: getattr(model, name) for name in row} == row

    paper = repository.get(Document, "bert")
    assert ids(paper.authors) == ["cy", "bo", "ada"]
    assert ids(paper.concepts) == ["bert", "transformer", "language-model"]
    assert (ids(paper.cites), ids(paper.cited_by)) == (["ngrams", "transformer"], ["probing"])
    bert = Concept.match(repository).where(name="BERT").first()
    assert ids(bert.prerequisites[0].prerequisites) == ["attention", "machine-translation"]
    assert bert.introduced_by == [paper]
    assert ids(repository.get(Topic, "t1").dependants) == ["t2"]
    assert ids(repository.get(Author, "cy").papers) == ["transformer", "bert"]

    paper.__node__["stars"] = 5
    repository.save(paper)
    assert publish_sample(empty_neo4j) == 0
    assert database.evaluate("MATCH (d:Document {stars: 5}) RETURN d.id") == "bert"


def test_a_concept_map_becomes_the_nodes_and_edges_that_the_atlas_has(database, example_atlas):
    concept_map = example_atlas.concept_map("N19-1423")
    database.create(to_subgraph(concept_map))
    for query in (
        "MATCH (:Document {id: $id})-[m:MENTIONS]->(c) RETURN c.id, c.name, m.weight, m.rank ORDER BY m.rank",
        "MATCH (a)-[l:LINKED {document: $id}]->(b) RETURN a.id, b.id, l.weight ORDER BY a.id, b.id",
    ):
        theirs = example_atlas.cypher(query, id=concept_map.id)
        assert theirs
        assert database.run(query, id=concept_map.id).data() == [
            pytest.approx(row, abs=1e-3) for row in theirs
        ]


def test_a_reading_list_keeps_its_order_and_merges_twice_as_once(database, example_atlas):
    reading_list = example_atlas.reading_list("neural machine translation", size=8)
    subgraph = to_subgraph(reading_list)
    database.merge(subgraph)
    database.merge(to_subgraph(reading_list))
    read = database.run("MATCH (s:Step)-[r:READ]->(d) RETURN s.number, d.id, r.reason ORDER BY r.position")
    assert [tuple(row) for row in read] == [
        (entry.step, entry.id, entry.reason) for entry in reading_list.entries
    ]
    types = Counter(row[0] for row in database.run("MATCH ()-[r]->() RETURN type(r)"))
    assert types["NEEDED_FOR"] == sum(len(step.needed_for) for step in reading_list.steps) > 0
    assert types.total() == len(subgraph.relationships)


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="not a list"):
        to_subgraph([])
