import fcntl
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pyarrow as pa
import pytest

from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.graph import Limits
from tests.graphdb.sample import sample_tables
from tests.processes import PATIENCE_SECONDS


def test_a_graph_with_no_rows_answers_in_a_folder_of_any_name(tmp_path):
    path = tmp_path / "it's [a] \\ földer *" / "graph"
    write_embedded(path, {})
    with closing(EmbeddedGraph(path)) as graph:
        assert {row["count"] for row in graph.run("node_counts") + graph.run("edge_counts")} == {0}
        assert graph.guarded("MATCH (n) RETURN n", limits=Limits(seconds=PATIENCE_SECONDS)).rows == []
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file_and_an_open_reader_survives_a_new_one(tmp_path):
    path = tmp_path / "graph"
    write_embedded(path, sample_tables())
    before = path.read_bytes()
    with pytest.raises(GraphFileError, match="Cannot write"):
        write_embedded(path, {"Venue": pa.table({"id": ["twice", "twice"]})})
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    with closing(EmbeddedGraph(path)) as old:
        write_embedded(path, {})
        with closing(EmbeddedGraph(path)) as new:
            assert (len(old.run("topics")), len(new.run("topics"))) == (4, 0)


@pytest.mark.parametrize("kept", [None, 0, 100, 8192, 1_000_000, -5000])
def test_a_missing_or_cut_off_file_is_named_with_its_cure(kept, sample_file, tmp_path):
    path = tmp_path / "graph"
    if kept is not None:
        path.write_bytes(sample_file.read_bytes()[:kept])
    with pytest.raises(GraphFileError, match=f"{path} .* Run `conceptatlas build`"):
        EmbeddedGraph(path)


def test_many_threads_each_get_their_own_rows(embedded):
    ids = ["bert", "attention", "transformer", "ngrams"] * 100
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda id_: embedded.run("documents", ids=[id_])[0]["id"], ids)) == ids


def test_another_process_reads_the_open_file_without_loading_arrow(embedded):
    script = (
        "import sys; from conceptatlas_graphdb.embedded.graph import EmbeddedGraph;"
        "print(len(EmbeddedGraph(sys.argv[1]).run('topics')), 'pyarrow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, embedded.path], text=True) == "4 False\n"


def test_a_closed_graph_says_so(sample_file):
    graph = EmbeddedGraph(sample_file)
    graph.close()
    graph.close()
    with pytest.raises(GraphFileError, match="closed"):
        graph.run("topics")


def test_a_graph_is_written_and_read_in_a_process_that_has_used_most_of_its_addresses(tmp_path):
    script = """
import mmap, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from tests.graphdb.sample import sample_tables
models = mmap.mmap(-1, 2**30)
write_embedded(sys.argv[1], sample_tables())
graph, query = EmbeddedGraph(sys.argv[1]), "MATCH (t:Topic) RETURN t"
print(len(graph.run("topics")), len(graph.cypher(query).rows), len(graph.guarded(query).rows))
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "graph"], text=True) == "4 4 4\n"


def test_the_file_is_flushed_through_a_descriptor_that_can_write(tmp_path, monkeypatch):
    """Windows refuses any other."""
    modes = []
    monkeypatch.setattr(
        os, "fsync", lambda file: modes.append(fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE)
    )
    write_embedded(tmp_path / "graph", {})
    assert modes == [os.O_RDWR]


def test_a_missing_openssl_is_named_with_its_cure(sample_file, tmp_path, monkeypatch):
    (tmp_path / "libssl.so.3").touch()  # A new process finds this one first, and cannot use it.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    with pytest.raises(GraphFileError, match="brew install openssl@3"):
        write_embedded(tmp_path / "graph", {})
    script = "import sys; from conceptatlas_graphdb.embedded.graph import *; EmbeddedGraph(sys.argv[1])"
    done = subprocess.run([sys.executable, "-c", script, sample_file], capture_output=True, text=True)
    assert "GraphFileError: The embedded graph's engine, Ladybug, cannot be loaded" in done.stderr
