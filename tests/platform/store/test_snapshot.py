import gc

from conceptatlas.ask.browse.console import guarded_cypher
from conceptatlas_graphdb.embedded import sandbox_child
from tests.processes import PATIENCE_SECONDS, children_with


def query_process(atlas):
    snapshot, others = atlas._now(), children_with(sandbox_child.__name__)
    assert guarded_cypher(snapshot, "RETURN 1 AS one", {}, PATIENCE_SECONDS).rows == [{"one": 1}]
    [process] = (each for each in children_with(sandbox_child.__name__) if each not in others)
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
