from contextlib import closing

import pytest

from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.marker import Marker
from conceptatlas_graphdb.neo4j.publish import publish
from tests.graphdb.sample import sample_tables
from tests.services import clear_neo4j


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("embedded") / "graph"
    write_embedded(path, sample_tables())
    return path


@pytest.fixture(scope="session")
def embedded(sample_file):
    with closing(EmbeddedGraph(sample_file)) as graph:
        yield graph


@pytest.fixture(scope="session")
def neo4j_graph(neo4j_server):
    with closing(Neo4jGraph(neo4j_server.address, neo4j_server.username, neo4j_server.password)) as graph:
        yield graph


@pytest.fixture
def served(neo4j_server, neo4j_graph):
    """The sample graph on Neo4j, for tests that only read. It is published again if a test replaced it."""
    neo4j_server.start()
    if neo4j_graph.marker() != Marker("read-only sample", "1", unfinished=False):
        clear_neo4j(neo4j_server)
        publish(neo4j_graph, sample_tables(), atlas_id="read-only sample", generation="1")
    return neo4j_graph


@pytest.fixture(params=["embedded", "served"])
def graph(request):
    return request.getfixturevalue(request.param)
