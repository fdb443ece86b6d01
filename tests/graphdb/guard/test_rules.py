"""Cypher from strangers. Every file and address here is one that the test made."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import neo4j
import pytest

from conceptatlas_graphdb.embedded import sandbox_child
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph
from conceptatlas_graphdb.errors import QueryError, QueryLimitError, QueryRefusedError
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.neo4j.guard import check_plan
from tests.processes import PATIENCE_SECONDS, children_with

PATIENT = Limits(seconds=PATIENCE_SECONDS)
ENDLESS = "MATCH " + ", ".join(f"({name}:Document)" for name in "abcdefghijklmn")
ENDLESS += " WHERE " + " + ".join(f"{name}.year" for name in "abcdefghijklmn") + " = 0 RETURN count(*)"


def assert_still_answers(graph):
    assert graph.guarded("MATCH (v:Venue) RETURN count(*) AS n", limits=PATIENT).rows == [{"n": 2}]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH p = (:Topic)-[:DEPENDS_ON]->(t {id: $id}) RETURN p, t.name",
        "RETURN 'CREATE; LOAD CSV' AS text, {set: 1, load: 2}.load AS n, 1.5e3 AS m // DELETE; CALL x()",
        "UNWIND range(1, 3) AS n RETURN log(n * 1.0) AS logarithm;",
        "WITH [1, 2] AS items UNWIND range(0, size(items) - 1) AS n RETURN n",
    ],
)
def test_a_reading_query_answers_as_it_does_for_the_owner(query, graph):
    result = graph.guarded(query, {"id": "t0"}, PATIENT)
    assert result.rows
    assert result == graph.cypher(query, {"id": "t0"})


def test_a_wrong_query_keeps_its_place_and_advice(graph):
    with pytest.raises(QueryError, match="line 1, column 18") as raised:
        graph.guarded("MATCH (d) RETURN e", limits=PATIENT)
    assert (type(raised.value), raised.value.column) == (QueryError, 18)


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (v:Venue) SET v.name = 'x'",
        "RETURN 1; MATCH (n) RETURN n",
        "LOAD FROM '{secret}' RETURN *",
        "WITH 1 AS one load /* */ from '{secret}' RETURN *",
        "WITH 1 AS one WHERE one = 1LOAD FROM '{secret}' RETURN *",
        "WITH 1 AS one LOAD CSV FROM 'file://{secret}' AS line RETURN line",
        "WITH 1 AS one LOAD CSV FROM '{listener}' AS line RETURN line",
        "WITH 1 AS one \\u004cOAD CSV FROM '{listener}' AS line RETURN line",
        "CALL read_csv_serial('{secret}') RETURN *",
        "CALL `read_csv_serial`('{secret}') RETURN *",
        "CALL threads = 1",
        "CALL dbms.listConfig()",
        "RETURN apoc.text.join(['a'], '')",
        "COPY (MATCH (v:Venue) RETURN v.id) TO '{target}'",
        "PROFILE COPY (MATCH (v:Venue) RETURN v.id) TO '{target}'",
        "EXPORT DATABASE '{target}'",
        "ATTACH '{secret}' AS other (dbtype lbug)",
        "INSTALL json FROM '{listener}'",
        "SHOW TRANSACTIONS",
        "USE system RETURN 1",
        "RETURN " + "(" * 100 + "1" + ")" * 100,
        pytest.param("RETURN 1" + " " * 20_000, id="long"),
    ],
)
def test_a_query_that_reaches_beyond_the_graph_is_refused(query, graph, tmp_path):
    secret, target = tmp_path / "secret.csv", tmp_path / "written.csv"
    secret.write_text("private\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        with pytest.raises(QueryRefusedError):
            graph.guarded(query.format(secret=secret, target=target, listener=address))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not target.exists()


def test_a_comment_cannot_hide_a_clause(graph, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("private\n")
    hidden = f'*/ LOAD FROM "{secret}" (header=false) RETURN * //'
    assert graph.guarded(f"/* **/ RETURN '{hidden}' AS text", limits=PATIENT).rows == [{"text": hidden}]


@pytest.mark.parametrize(
    "query", ["CREATE (:Venue)", "LOAD CSV FROM 'file://{secret}' AS line RETURN line", "CALL db.ping()"]
)
def test_neo4js_own_plan_is_a_second_line_of_defence(query, neo4j_server, served, tmp_path):
    auth = (neo4j_server.username, neo4j_server.password)
    with neo4j.GraphDatabase.driver(neo4j_server.address, auth=auth) as driver:
        summary = driver.execute_query("EXPLAIN " + query.format(secret=tmp_path / "secret.csv")).summary
    with pytest.raises(QueryRefusedError):
        check_plan(summary)


def test_the_schema_can_be_asked_for(graph):
    assert {"label": "Topic"} in graph.guarded("CALL db.labels()", limits=PATIENT).rows


def test_an_endless_query_is_stopped_and_the_next_is_answered(graph):
    with pytest.raises(QueryLimitError, match=r"stopped after 0\.5 s"):
        graph.guarded(ENDLESS, limits=Limits(seconds=0.5))
    assert_still_answers(graph)


def test_rows_past_the_limit_are_cut_off(graph):
    query = "UNWIND range(1, $count) AS n RETURN n"
    limits = Limits(seconds=PATIENCE_SECONDS, rows=3)
    cut, whole = (graph.guarded(query, {"count": count}, limits) for count in (5000, 3))
    assert cut.rows == whole.rows == [{"n": 1}, {"n": 2}, {"n": 3}]
    assert (cut.truncated, whole.truncated) == (True, False)


def test_neo4j_stops_making_rows_at_the_limit(served):
    query = "UNWIND range(1, 90000) AS a UNWIND range(1, 90000) AS b RETURN a, b"
    assert served.guarded(query, limits=Limits(seconds=PATIENCE_SECONDS, rows=3)).truncated


def test_a_result_past_the_size_limit_is_refused(graph):
    with pytest.raises(QueryLimitError, match="larger than 1 MB"):
        query = "UNWIND range(1, 2000) AS n RETURN $text"
        graph.guarded(query, {"text": "x" * 1000}, Limits(seconds=PATIENCE_SECONDS, result_mb=1))


def test_a_query_that_needs_too_much_memory_is_stopped(graph):
    query = "UNWIND range(1, 90000) AS a UNWIND range(1, 90000) AS b RETURN size(collect([a, b, a, b, a, b]))"
    with pytest.raises(QueryLimitError, match="memory"):
        graph.guarded(query, limits=Limits(seconds=PATIENCE_SECONDS, memory_mb=256))
    assert_still_answers(graph)


@pytest.mark.parametrize(
    "query", ["RETURN size(range(1, 1000000000))", "RETURN size(reduce(s = 'x', i IN range(1, 40) | s + s))"]
)
def test_one_huge_value_hits_the_embedded_memory_cap(query, embedded):
    with pytest.raises(QueryLimitError, match="memory"):
        embedded.guarded(query, limits=Limits(seconds=PATIENCE_SECONDS, memory_mb=256))
    assert_still_answers(embedded)


@pytest.mark.parametrize(
    "query",
    [
        "RETURN size(range(1, 1000000000))",
        "RETURN size(range(1, $big))",
        "RETURN size(range(1, 100000 * 100000))",
        "WITH 1000000000 AS n RETURN size(range(1, n))",
        "RETURN reduce(s = 'x', i IN range(1, 40) | s + s)",
        "RETURN [a IN range(1, 99999) | [b IN range(1, 99999) | b]]",
        "WITH range(1, 9999) AS l RETURN any(a IN l WHERE any(b IN l WHERE any(c IN l WHERE a < 0)))",
    ],
)
def test_expressions_that_neo4j_could_not_stop_are_refused(query, served):
    with pytest.raises(QueryRefusedError):
        served.guarded(query, {"big": 10**9})


def test_everyday_list_expressions_pass_on_neo4j(served):
    query = """
        MATCH p = (:Topic {id: 't2'})-[:DEPENDS_ON*2]->()
        RETURN [n IN nodes(p) | n.id] AS ids, reduce(w = 1.0, r IN relationships(p) | w * r.weight) AS weight"""
    assert served.guarded(query, limits=PATIENT).rows == [{"ids": ["t2", "t1", "t0"], "weight": 0.8 * 0.6}]


def test_each_of_many_callers_gets_its_own_answer(graph):
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda n: graph.guarded("RETURN $n AS n", {"n": n}, PATIENT), range(40))
        assert [result.rows[0]["n"] for result in results] == list(range(40))


def test_the_child_is_used_again_replaced_when_it_dies_and_gone_after_close(sample_file):
    others = children_with(sandbox_child.__name__)

    def children():
        return [child for child in children_with(sandbox_child.__name__) if child not in others]

    with closing(EmbeddedGraph(sample_file)) as graph:
        assert_still_answers(graph)
        [first] = children()
        assert_still_answers(graph)
        assert children() == [first]
        first.kill()
        os.waitid(os.P_PID, first.pid, os.WEXITED | os.WNOWAIT)  # The reaping is left to the sandbox.
        assert_still_answers(graph)
        [second] = children()
    assert not first.is_running() and not second.is_running()  # A zombie would count as running.
