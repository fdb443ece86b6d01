"""What a user changes in Neo4j shows at once in a running server."""

import re
import shutil
from pathlib import Path

import pytest

import conceptatlas
from tests.api.servers import published, serving
from tests.services import write_neo4j

LIST = "/reading-list?q=rain-garden"


@pytest.fixture(scope="module")
def server(gardens, neo4j_server, tmp_path_factory):
    path = shutil.copytree(gardens.path, tmp_path_factory.mktemp("changed") / "atlas")
    with published(path, neo4j_server) as flags, serving(path, *flags) as started:
        started.get(LIST)
        yield started


@pytest.fixture
def write(server, neo4j_server):
    yield lambda query, **parameters: write_neo4j(neo4j_server, query, **parameters)
    write_neo4j(neo4j_server, "MATCH ()-[r]->() WHERE r._atlas IS NULL DELETE r")


def cite(write, citing, cited):
    write(
        "MATCH (a:Document {id: $a}), (b:Document|Work {id: $b}) CREATE (a)-[:CITES]->(b)", a=citing, b=cited
    )


def reasons(server, size=100):
    return {entry["id"]: entry["reason"] for entry in server.get(f"{LIST}&depth=0&size={size}")["entries"]}


def test_citations_change_what_a_list_holds_and_says_and_the_papers_page(server, write):
    before = reasons(server, 3)
    paper = next(each for each in ("rain-1", "rain-2", "rain-3") if each not in before)
    citing = ["rain-4", "rain-5", "user-a", "user-b", "reprint", "survey", "late"]
    for each in citing:
        cite(write, each, paper)
    assert reasons(server, 3)[paper].endswith("Cited by 7 of the subject's papers.")
    assert server.get(f"/documents/{paper}")["citation_count"] == 7
    assert {each["id"] for each in server.get(f"/documents/{paper}/citations")["items"]} == set(citing)
    write("MATCH ()-[r:CITES]->() WHERE r._atlas IS NULL DELETE r")
    assert reasons(server, 3) == before


def test_a_citation_that_takes_anothers_place_shows_though_the_total_is_the_same(server, write):
    reasons(server)
    write("MATCH (:Document {id: 'late'})-[r:CITES]->(:Document {id: 'named'}) DELETE r")
    cite(write, "late", "rain-0")
    found = reasons(server)
    assert found["rain-0"].endswith("Cited by 1 paper here.")
    assert found["named"].endswith("Cited by 2 of the subject's papers.")


def test_a_citation_of_a_missing_work_counts(server, write):
    cite(write, "rain-5", server.get(LIST)["missing"][0]["id"])
    assert server.get(LIST)["missing"][0]["reason"] == "Cited by 4 of the subject's papers."


@pytest.mark.parametrize(
    "properties", [{}, {"weight": 0.01, "method": "mine"}, {"weight": "high", "reason": 7}]
)
def test_a_dependency_gets_a_step_whatever_its_properties_and_though_it_closes_a_cycle(
    server, write, properties
):
    for concept, first in [
        ("rain-garden", "green-roof"),
        ("green-roof", "rain-garden"),
        ("pore-structure", "soil-infiltration"),
    ]:
        query = "MATCH (a:Concept {id: $a}), (b:Concept {id: $b}) CREATE (a)-[r:DEPENDS_ON]->(b) SET r = $own"
        write(query, a=concept, b=first, own=properties)
    steps = [step for step in server.get(f"{LIST}&depth=3")["steps"] if step["kind"] == "prerequisite"]
    assert {step["concept"] for step in steps} == {
        "green-roof",
        "soil-infiltration",
        "pore-structure",
        "clay-mineral",
    }
    assert all(min(step["needed_for"]) > step["number"] for step in steps)
    assert "green-roof" in [each["id"] for each in server.get("/concepts/rain-garden/prerequisites")["items"]]
    path = server.get("/paths?start=clay-mineral&goal=rain-garden")
    assert [step["concept"] for step in path["steps"]] == ["clay-mineral", "green-roof", "rain-garden"]


def test_a_users_own_concept_gets_a_step_with_the_text_that_they_say_teaches_it(server, write):
    write(
        "MATCH (a:Concept {id: 'rain-garden'}), (d:Document {id: 'green-1'}) "
        "CREATE (a)-[:DEPENDS_ON]->(:Concept {id: 'my-idea'})<-[:TEACHES]-(d)"
    )
    found = server.get(LIST)
    [step] = [step for step in found["steps"] if step["name"] == "my-idea"]
    assert [entry["id"] for entry in found["entries"] if entry["step"] == step["number"]] == ["green-1"]


def names_in(answer):
    if isinstance(answer, list):
        return [name for each in answer for name in names_in(each)]
    if not isinstance(answer, dict):
        return []
    named = [answer[key] for key in ("title", "name", "authors", "concepts") if key in answer]
    own = [each for value in named for each in (value if isinstance(value, list) else [value])]
    return [each for each in own if isinstance(each, str)] + names_in(list(answer.values()))


def test_every_title_and_name_is_the_graphs(server, write):
    paths = [LIST, "/reading-list?q=user-a", "/paths?start=clay-mineral&goal=rain-garden", "/topics"]
    paths += [
        "/search?q=rain+garden",
        "/suggestions?q=a",
        "/suggestions?q=rain",
        "/documents",
        "/documents/named",
    ]
    paths += [f"/documents/named/{part}" for part in ("map", "similar", "citations")]
    paths += [f"/concepts/rain-garden{part}" for part in ("", "/prerequisites", "/documents")]
    for path in paths:
        server.get(path)
    write("MATCH (n) SET n.title = '§' + n.title, n.name = '§' + n.name, n.authors = null")
    for path in paths:
        names = names_in(server.get(path))
        assert names and [name for name in names if not name.startswith("§")] == [], path


def test_no_question_reads_the_tables_that_the_graph_is_made_from():
    root, reading = (
        Path(conceptatlas.__file__).parent,
        r"(artifacts\[|layers\().(papers|topics|concept_relations)",
    )
    files = [path for folder in ("ask", "show") for path in (root / folder).rglob("*.py")]
    found = {path.name for path in files if re.search(reading, path.read_text(encoding="utf-8"))}
    assert found == {"pair_scores.py"}
