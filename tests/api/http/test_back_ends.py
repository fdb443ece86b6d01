"""A real server on each back end: the same answers, and posted Cypher kept in bounds."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from conceptatlas_api.http.settings import THREADS
from tests.api.servers import published, serving
from tests.processes import eventually

COUNT = "MATCH (d:Document) RETURN count(*) AS n"
ENDLESS = "MATCH " + ", ".join(f"({name}:Document)" for name in "abcdefg")
ENDLESS += " WHERE " + " + ".join(f"{name}.year" for name in "abcdefg") + " = 0 RETURN count(*)"


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def graph_flags(request, example_atlas, tmp_path_factory):
    if request.param == "embedded":
        yield ()
        return
    path = shutil.copytree(example_atlas.path, tmp_path_factory.mktemp("published") / "atlas")
    with published(path, request.getfixturevalue("neo4j_server")) as flags:
        yield flags


@pytest.fixture(scope="module")
def server(graph_flags, example_atlas, tmp_path_factory):
    path = shutil.copytree(example_atlas.path, tmp_path_factory.mktemp("served") / "atlas")
    with serving(path, *graph_flags) as started:
        assert started.get("/info")["graph"] == ("neo4j" if graph_flags else "embedded")
        yield started


@pytest.fixture(autouse=True)
def the_next_request_is_answered_and_nothing_changed(server, example_atlas):
    yield
    status, answer = server.ask("/cypher", {"query": COUNT})
    assert (status, answer.get("rows")) == (200, example_atlas.cypher(COUNT)), answer


def fault(server, query):
    status, answer = server.ask("/cypher", {"query": query})
    assert status == 422, answer
    return answer["error"]


@pytest.mark.parametrize(
    "path",
    [
        *(f"/documents/N19-1423{part}" for part in ("", "/map", "/references", "/citations")),
        *(f"/concepts/language-model{part}" for part in ("", "/prerequisites", "/dependants", "/documents")),
        *(
            "/documents?offset=30",
            "/concepts?offset=30",
            "/subjects?offset=2",
            "/topics",
            "/topics/t1",
            "/topics/t1/documents",
        ),
        *("/authors/jacob-devlin", "/venues/acl", "/venues/acl/documents", "/topic-map", "/suggestions?q=a"),
        *("/reading-list?q=BERT", "/search?q=parsing", "/judging/next?judge=a"),
    ],
)
def test_both_back_ends_give_the_same_answer(server, client, path):
    assert server.get(path) == client.get(f"/api/v1{path}").json


def test_parameters_stay_values(server):
    text = "'}) DETACH DELETE d //"
    status, answer = server.ask("/cypher", {"query": "RETURN $text AS text", "parameters": {"text": text}})
    assert (status, answer) == (
        200,
        {"columns": ["text"], "rows": [{"text": text}], "truncated": False, "warnings": []},
    )


def test_csv_shows_a_formula_as_text(server):
    query = "RETURN '=1+1' AS formula, -2 AS number, ['a', 'b'] AS list"
    assert (
        server.ask("/cypher?format=csv", {"query": query})[1]
        == 'formula,number,list\r\n\'=1+1,-2,"[""a"", ""b""]"\r\n'
    )


def test_csv_is_whole_past_the_limit_of_rows(server):
    status, text = server.ask("/cypher?format=csv", {"query": "UNWIND range(1, 12000) AS n RETURN n"})
    assert (status, text.split()) == (200, ["n", *map(str, range(1, 12_001))])


def test_a_wrong_query_gives_its_place(server):
    error = fault(server, "MATCH (d:Document)\nRETURN e")
    assert (error["code"], error["line"], error["column"]) == ("query_invalid", 2, 8)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Document {id: 'new'})",
        "MATCH (d:Document) DETACH DELETE d",
        "MATCH (d:Document) SET d.title = '' RETURN d",
        "RETURN 1; MATCH (d:Document) DETACH DELETE d",
        "RETURN 1; RETURN 2",
    ],
)
def test_writing_and_several_statements_are_refused(server, query):
    assert fault(server, query)["code"] == "query_refused"


@pytest.mark.parametrize(
    "form",
    ["LOAD FROM '{}' RETURN *", "LOAD CSV FROM 'file://{}' AS line RETURN line", "COPY (RETURN 1) TO '{}'"],
)
def test_files_are_neither_read_nor_written(server, form, tmp_path):
    private = tmp_path / "private.csv"
    private.write_text("unseen words\n")
    assert fault(server, form.format(private))["code"] == "query_refused"
    assert private.read_text() == "unseen words\n"


def test_endless_queries_are_stopped_and_the_next_is_answered(server, graph_flags):
    with (
        serving(server.atlas, *graph_flags, "--cypher-timeout", 2) as hasty,
        ThreadPoolExecutor(THREADS) as pool,
    ):
        asked = [pool.submit(hasty.ask, "/cypher", {"query": ENDLESS}) for _ in range(THREADS)]
        assert hasty.get("/documents/N19-1423")["year"] == 2019
        codes = {each.result()[1]["error"]["code"] for each in asked}
        assert codes - {"rate_limited"} == {"query_stopped"}
        eventually(lambda: hasty.ask("/cypher", {"query": COUNT})[0] == 200)


def test_huge_queries_are_cut_or_stopped(server):
    status, answer = server.ask(
        "/cypher", {"query": "MATCH (a:Document), (b:Document) RETURN a.year AS year"}
    )
    assert (status, len(answer["rows"]), answer["truncated"]) == (200, 10_000, True)
    assert (
        fault(server, "MATCH (a:Document), (b:Document) RETURN a, b, [a, b] AS both")["code"]
        == "query_stopped"
    )
    assert fault(server, "RETURN range(1, 1000000000)")["code"] in ("query_stopped", "query_refused")
    assert server.ask("/cypher", {"query": "RETURN 1" + " " * 20_000})[0] == 400
