"""The embedded graph gives the rows that a real Neo4j gives, or a refusal."""

from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.robustness.cypher.comparison import compare
from benchmarks.robustness.cypher.queries import Query, generate
from benchmarks.robustness.cypher.tables import random_tables
from conceptatlas_graphdb.embedded.cypher import frames, ordering
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.neo4j.marker import Marker
from conceptatlas_graphdb.neo4j.publish import publish
from tests.services import clear_neo4j


def queries_in(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [Query(line, is_ordered=line.endswith("// in order")) for line in lines if line and line[0] != "/"]


@pytest.fixture(scope="module")
def both(tmp_path_factory, neo4j_server, neo4j_graph):
    path, tables = tmp_path_factory.mktemp("random") / "graph", random_tables()
    write_embedded(path, tables)
    neo4j_server.start()
    if neo4j_graph.marker() != Marker("random graph", "1", unfinished=False):
        clear_neo4j(neo4j_server)
        publish(neo4j_graph, tables, atlas_id="random graph", generation="1")
    with closing(EmbeddedGraph(path)) as embedded:
        yield embedded, neo4j_graph


@pytest.fixture
def small_batches(monkeypatch):
    """So that sorting, grouping and paging meet many batches, as they do on a large graph."""
    for module in (frames, ordering):
        monkeypatch.setattr(module, "BATCH_ROWS", 97)


def faults(queries, graphs, allowed):
    outcomes = {query.text: compare(query, *graphs) for query in queries}
    return [f"{text}\n  {outcome}" for text, outcome in outcomes.items() if outcome.verdict not in allowed]


def test_generated_queries_give_neo4js_rows(both, small_batches):
    outcomes = {seed: compare(generate(seed), *both) for seed in range(100)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome.verdict == "wrong"} == {}
    assert Counter(outcome.verdict for outcome in outcomes.values())["same"] >= 60


def test_everyday_forms_and_corners_give_neo4js_rows(both, small_batches):
    assert not (found := faults(queries_in("answered.cypher"), both, ["same"])), "\n".join(found)


def test_what_neo4j_rejects_is_refused(both):
    assert not (found := faults(queries_in("rejected.cypher"), both, ["both refused"])), "\n".join(found)


def test_the_comparison_notices_other_rows(both, embedded):
    assert compare(Query("MATCH (v:Venue) RETURN count(*)"), embedded, both[1]).verdict == "wrong"
