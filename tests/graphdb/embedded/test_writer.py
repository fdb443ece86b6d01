import random
from contextlib import closing

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from conceptatlas_graphdb.embedded import writer
from conceptatlas_graphdb.embedded.file import log_of
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.errors import GraphFileError
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.queries import catalogue_names, catalogue_query
from conceptatlas_graphdb.schema import NODES
from tests.graphdb.sample import next_generation, sample_rows, sample_tables, to_tables, without

QUERIES = (
    "MATCH (n) RETURN n",
    "MATCH (a)-[r]->(b) RETURN a.id, r, b.name",
    "MATCH (a:Concept)<-[r:LINKED]-(b)<-[:MENTIONS]-(d) RETURN a.id, r.phrase, d.abstract",
    "MATCH p = shortestPath((a:Author)-[*]-(t:Topic)) RETURN a.id, t.id, length(p)",
)


def answers(path):
    with closing(EmbeddedGraph(path)) as graph:
        asked = [(name, each) for name in catalogue_names() for each in catalogue_query(name).examples]
        found = {(name, str(each)): graph.run(name, **each) for name, each in asked}
        return found | {query: sorted(map(str, graph.cypher(query).rows)) for query in QUERIES}


def changed(earlier, old, new, path):
    writer.link(earlier, path)
    writer.write_log(log_of(path), earlier, difference(old, new))
    return path


def test_any_run_of_logged_changes_reads_as_a_graph_loaded_whole(sample_file, tmp_path_factory):
    some = {label: st.sets(st.sampled_from([row["id"] for row in sample_rows()[label]])) for label in NODES}
    states = st.tuples(st.sampled_from([sample_rows, next_generation]), st.fixed_dictionaries(some))
    base = sample_file.read_bytes()

    @settings(max_examples=2)
    @given(st.lists(states, min_size=1, max_size=3))
    @example(
        [
            (next_generation, {"Author": {"ada"}, "Concept": {"language-model"}}),
            (sample_rows, {}),
            (sample_rows, {}),
        ]
    )
    def follow(run):
        folder, path, tables = tmp_path_factory.mktemp("logs"), sample_file, sample_tables()
        for number, (make_rows, dropped) in enumerate(run):
            old, tables = tables, to_tables(without(make_rows(), **dropped))
            path = changed(path, old, tables, folder / f"graph-{number}")
        log = log_of(path).read_bytes()
        write_embedded(folder / "whole", tables)
        assert answers(path) == answers(folder / "whole")
        assert (sample_file.read_bytes(), log_of(path).read_bytes()) == (base, log)

    follow()


def test_a_change_harms_no_reader_of_the_earlier_graph_even_when_it_fails(sample_file, embedded, tmp_path):
    base, counts = sample_file.read_bytes(), embedded.run("node_counts")
    with pytest.raises(GraphFileError, match="Cannot write"):
        writer.write_log(tmp_path / "log", sample_file, difference({}, sample_tables()))
    assert list(tmp_path.iterdir()) == []
    assert changed(sample_file, sample_tables(), {}, tmp_path / "graph").samefile(sample_file)
    assert (sample_file.read_bytes(), embedded.run("node_counts")) == (base, counts)


def test_abstracts_come_back_as_they_were_from_before_the_dictionary_after_it_and_a_log(tmp_path):
    words = [f"wörd{number}" for number in range(300)]
    draw = random.Random(0).choices
    papers = [{"id": f"p{number}", "abstract": " ".join(draw(words, k=400))} for number in range(200)]
    papers += [{"id": "none", "abstract": None}, {"id": "blank", "abstract": ""}]
    parts = [to_tables({"Document": rows}) for rows in (papers[:3], papers[4:])]
    write_embedded(tmp_path / "base", parts)
    path = changed(tmp_path / "base", {}, to_tables({"Document": papers[3:4]}), tmp_path / "graph")
    with closing(EmbeddedGraph(path)) as graph:
        rows = graph.cypher("MATCH (d:Document) RETURN d.id AS id, d.abstract AS abstract").rows
        assert sorted(rows, key=str) == sorted(papers, key=str)
        for paper in (*papers[2:5], *papers[-2:]):
            assert graph.run("documents", ids=[paper["id"]])[0]["abstract"] == paper["abstract"]
