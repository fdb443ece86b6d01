import gc

from conceptatlas.ask.browse.console import guarded_cypher
from tests.processes import PATIENCE_SECONDS, children_with


def query_process(atlas):
    snapshot = atlas._now()
    assert guarded_cypher(snapshot, "RETURN 1 AS one", {}, PATIENCE_SECONDS).rows == [{"one": 1}]
    [process] = children_with(snapshot.graph.path)
    return process


def test_no_query_process_outlives_its_generation_or_a_closed_atlas(own_atlas):
    first = query_process(own_atlas)
    own_atlas.edit("name-topic", "t1", "Another name")
    second = query_process(own_atlas)
    gc.collect()
    assert not first.is_running()  # A zombie would count as running.
    held = own_atlas._now()
    own_atlas.close()
    assert not second.is_running()
    assert held.rows("topics")
