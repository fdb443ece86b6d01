"""The documented examples run, and the pages say what the code does."""

import re
from pathlib import Path

import pytest

from benchmarks.speed.cypher import comparable
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas_graphdb.examples import examples
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.neo4j.publish import publish
from conceptatlas_graphdb.queries import catalogue_names, catalogue_query
from conceptatlas_graphdb.reference import PAGES, refreshed
from conceptatlas_graphdb.schema import NODES
from tests.processes import PATIENCE_SECONDS

DOCS = Path(__file__).parents[2] / "docs"
each_example = pytest.mark.parametrize("example", examples(), ids=lambda example: example.name)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_equals_what_the_code_declares(name):
    assert (DOCS / name).read_text(encoding="utf-8") == refreshed(DOCS / name), (
        "run: python -m conceptatlas_graphdb.reference docs"
    )


def test_the_page_has_at_least_ten_examples_and_no_untested_one():
    shown = re.findall(r"```cypher\n(.*?)\n```", (DOCS / "graph.md").read_text(encoding="utf-8"), re.DOTALL)
    assert shown == [example.query for example in examples()]
    assert len(shown) >= 10


@each_example
def test_an_example_passes_the_guard_and_has_the_same_rows_on_both_back_ends(example, embedded, served):
    ours, theirs = (
        graph.guarded(example.query, limits=Limits(seconds=PATIENCE_SECONDS)) for graph in (embedded, served)
    )
    assert ours.rows
    assert ours.warnings == theirs.warnings == []
    assert comparable(example, ours.rows) == comparable(example, theirs.rows)


@each_example
def test_an_example_has_rows_on_the_example_atlas(example, example_atlas):
    assert example_atlas.cypher(example.query)


def test_the_example_atlas_answers_alike_once_it_is_published(example_snapshot, empty_neo4j, neo4j_graph):
    tables = GraphView(example_snapshot.artifacts).tables()
    publish(neo4j_graph, tables, atlas_id="example", generation="1")
    graphs = (example_snapshot.graph, neo4j_graph)
    # Some of the embedded engine's faults show only on more rows than the sample has.
    busiest = "MATCH (n:{})--() RETURN n.id AS id, count(*) AS edges ORDER BY edges DESC, id LIMIT 4"
    ids = {label: [row["id"] for row in graphs[0].cypher(busiest.format(label)).rows] for label in NODES}
    for name in catalogue_names():
        query = catalogue_query(name)
        anchor = re.search(r":(\w+) \{id: (\$id|wanted)", query.text) or re.search(r"\(\w*:(\w+)", query.text)
        some = ids[anchor[1]] if anchor else []
        for node_id in some if "id" in query.examples[0] else [None]:
            parameters = {
                key: {"id": node_id, "ids": some}.get(key, value) for key, value in query.examples[0].items()
            }
            assert graphs[0].run(name, **parameters) == graphs[1].run(name, **parameters), (name, parameters)
    for example in examples():
        ours, theirs = (comparable(example, graph.cypher(example.query).rows) for graph in graphs)
        assert ours == theirs, example.name
