"""The documented examples run, and the pages say what the code does."""

import re
from pathlib import Path

import pytest

from benchmarks.cypher import comparable
from conceptatlas_graphdb.examples import examples
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.publish import publish
from conceptatlas_graphdb.reference import PAGES, refreshed

DOCS = Path(__file__).parents[2] / "docs"
each_example = pytest.mark.parametrize("example", examples(), ids=lambda example: example.name)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_equals_what_the_code_declares(name):
    assert (DOCS / name).read_text(encoding="utf-8") == refreshed(DOCS / name), (
        "run: python -m conceptatlas_graphdb.reference docs"
    )


def test_the_page_has_at_least_ten_examples_and_no_untested_one():
    shown = re.findall(r"```cypher\n(.*?)\n```", (DOCS / "cypher.md").read_text(encoding="utf-8"), re.DOTALL)
    assert shown == [example.query for example in examples()]
    assert len(shown) >= 10


@each_example
def test_an_example_passes_the_guard_and_has_the_same_rows_on_both_back_ends(example, embedded, served):
    ours, theirs = (graph.guarded(example.query, limits=Limits(seconds=60)) for graph in (embedded, served))
    assert ours.rows
    assert ours.warnings == theirs.warnings == []
    assert comparable(example, ours.rows) == comparable(example, theirs.rows)


@each_example
def test_an_example_has_rows_on_the_example_atlas(example, example_atlas):
    assert example_atlas.cypher(example.query)


def test_the_example_atlas_answers_alike_once_it_is_published(example_snapshot, empty_neo4j, neo4j_graph):
    tables = example_snapshot.artifacts["graph_tables"].tables()
    publish(neo4j_graph, tables, atlas_id="example", generation="1")
    graphs = (example_snapshot.graph, neo4j_graph)
    for name in ("node_counts", "edge_counts", "topics", "topic_dependencies"):
        assert graphs[0].run(name) == graphs[1].run(name)
    for example in examples():
        ours, theirs = (comparable(example, graph.cypher(example.query).rows) for graph in graphs)
        assert ours == theirs, example.name
