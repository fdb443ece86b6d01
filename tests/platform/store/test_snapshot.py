import pytest

from conceptatlas.ask.browse.console import guarded_cypher
from conceptatlas_graphdb.embedded import sandbox_child
from conceptatlas_graphdb.errors import GraphFileError
from tests.processes import PATIENCE_SECONDS, children_with


def posted_name(atlas):
    query = "MATCH (t:Topic {id: 't1'}) RETURN t.name AS name"
    return guarded_cypher(atlas._now(), query, {}, PATIENCE_SECONDS).rows[0]["name"]


def test_a_query_process_moves_on_with_the_generations_and_ends_with_the_atlas(own_atlas):
    others = children_with(sandbox_child.__name__)
    assert posted_name(own_atlas) != "Another name"
    [process] = (each for each in children_with(sandbox_child.__name__) if each not in others)

    def graph_files():
        return {each.path for each in process.open_files() if each.path.endswith(".lbug")}

    first = graph_files()
    own_atlas.edit("name-topic", "t1", "Another name")
    own_atlas.topics()
    assert first and not graph_files()
    assert posted_name(own_atlas) == "Another name"
    assert graph_files() - first
    own_atlas.close()
    assert not process.is_running()  # A zombie would count as running.


def test_a_generations_graph_is_closed_once_no_question_holds_it(own_atlas):
    def question():
        graph = own_atlas._now().graph
        own_atlas.edit("name-topic", "t1", "Another name")
        assert "Another name" in [topic.name for topic in own_atlas.topics()]
        assert "Another name" not in [topic["name"] for topic in graph.run("topics")]
        return graph

    with pytest.raises(GraphFileError, match="has been closed"):
        own_atlas._snapshots.persist(question).run("topics")
