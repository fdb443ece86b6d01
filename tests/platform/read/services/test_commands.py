"""The two commands on a real atlas, and the silence of all the others."""

import json
import re
import subprocess
import sys
import threading
from pathlib import Path

from benchmarks.robustness.mock_services import Reply
from conceptatlas import Atlas
from conceptatlas.read.services.journal import ATLAS_JOURNAL
from tests.corpora import COMMAND, example_papers, write_papers
from tests.platform.read.services.invented import asked_twice, paper
from tests.processes import PATIENCE_SECONDS

BOOK = paper(
    "book", title="Speech of the north: a grammar for field workers", year=1950, authors=("Cy Dahl",)
)
REPORT = paper("report", title="Tables of word counts in old newspapers", year=1960, authors=("Eva Ek",))


def known_examples():
    """Three papers of the example atlas, as a service has them."""
    return [
        paper(
            each["id"],
            title=each["title"],
            year=each["year"],
            authors=tuple(each["authors"]),
            doi=each.get("doi", ""),
            other_ids={"ACL": each["id"]},
            abstract=f"What the service says of {each['id']}.",
            citations=54321,
            references=("book", "report", "P02-1040"),
        )
        for each in example_papers()
        if each["id"] in ("N19-1423", "D14-1162", "P02-1040")
    ]


def killed_at(services, is_the_moment, *arguments):
    """Runs the command, and kills it while it waits for the answer to that request."""
    reached, killed = threading.Event(), threading.Event()

    def hold(request):
        if not is_the_moment(request):
            return None
        reached.set()
        killed.wait(PATIENCE_SECONDS)
        return Reply(200, "", cut_at=-1)

    services.fault = hold
    with subprocess.Popen([*COMMAND, *map(str, arguments)]) as process:
        while not reached.wait(0.05):
            assert process.poll() is None
        process.kill()
    killed.set()
    services.fault = lambda request: None


def test_a_killed_fetch_resumes(serve, run, tmp_path):
    services = serve([paper(f"p{number}") for number in range(300)])
    command = ("fetch", "nest", "cavities", "--limit", 300, "--output", tmp_path / "out" / "papers.jsonl")
    killed_at(services, lambda request: len(services.requests) == 3, *command)
    assert not list((tmp_path / "out").iterdir())
    outcome = run(*command)
    assert "Papers: 300 (300 with an abstract, 0 with references). Next: conceptatlas build" in outcome.stdout
    assert f"Sending OpenAlex ({services.address}), without a key: the query" in outcome.stderr
    assert "Searching" in outcome.stderr
    assert (len(services.answered), asked_twice(services)) == (3, [])


def test_fetch_prints_only_json_lines(serve, run):
    serve([paper("oak", title="Woodpeckers \x9b31m"), paper("ash")])
    outcome = run("fetch", "woodpeckers", "--service", "semanticscholar")
    assert [json.loads(line)["doi"] for line in outcome.stdout.splitlines()] == ["10.1000/oak", "10.1000/ash"]
    assert "\x9b" not in outcome.stdout


def test_a_killed_enrich_resumes_and_its_citations_reach_the_graph(serve, run, own_atlas):
    services = serve([*known_examples(), BOOK, REPORT])
    command = ("enrich", "--atlas", own_atlas.path, "--add-missing", 1, "--service", "semanticscholar")
    abstract = "MATCH (d:Document {id: 'N19-1423'}) RETURN d.abstract AS abstract"
    before = own_atlas.cypher(abstract)
    killed_at(services, lambda request: len(services.requests) == 2, *command)
    journal = own_atlas.path / ATLAS_JOURNAL
    assert b"says of D14-1162" in journal.read_bytes()
    own_atlas.remove("D14-1162")
    assert b"says of D14-1162" not in journal.read_bytes()

    outcome = run(*command)
    assert "Papers: 2 found" in outcome.stdout
    assert "1 of 1 missing works added" in outcome.stdout
    assert "Asking for references" in outcome.stderr
    assert not asked_twice(services)
    assert b"says of" not in journal.read_bytes()
    assert own_atlas.cypher(abstract) == before
    documents, works = (
        own_atlas.cypher(
            f"MATCH (:Document {{id: 'N19-1423'}})-[:CITES]->(c:{label}) WHERE c.year < 1970 "
            "RETURN c.title AS title, c.doi AS doi"
        )
        for label in ("Document", "Work")
    )
    assert [documents, works] == [[{"title": each.title, "doi": each.doi}] for each in (BOOK, REPORT)]
    with Atlas.open(own_atlas.path) as atlas:
        assert atlas.enrich("semanticscholar").requests == 0


def test_enrich_without_an_atlas_sends_nothing_and_makes_none(serve, run, tmp_path):
    services = serve([])
    assert "does not exist" in run("enrich", "--atlas", tmp_path / "none").stderr
    assert not services.requests
    assert not (tmp_path / "none").exists()


# The hook stops a connection before it is made, so a fault here sends nothing.
WATCHED = """
import json, os, socket, sys
from conceptatlas_api.cli.main import main

def watch(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and arguments[0].family != socket.AF_UNIX):
        print("went online:", command[0], file=sys.stderr, flush=True)
        os._exit(7)

sys.addaudithook(watch)
for command in json.loads(sys.argv[1]):
    try:
        main(command)
    except SystemExit as ended:
        assert not ended.code, command
"""


def test_no_other_command_calls_a_service(serve, own_atlas, tmp_path):
    services = serve(known_examples())
    new = {"title": "Parsing pond logs", "doi": "10.1000/pond", "references": ["W2121398592", "10.1000/book"]}
    source = str(write_papers(tmp_path / "new.jsonl", [new]))
    on_atlas = [
        ["add", source],
        ["missing"],
        ["info"],
        ["search", "parsing"],
        ["reading-list", "machine translation"],
        ["map", "N19-1423"],
        ["export", str(tmp_path / "graph.graphml")],
    ]
    commands = [
        ["inspect", source],
        *([*each, "--atlas", str(own_atlas.path)] for each in on_atlas),
        ["fetch", "parsing"],
    ]
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, json.dumps(commands)], capture_output=True, text=True
    )
    assert done.stderr.splitlines()[-1] == "went online: fetch", done.stderr
    assert not services.requests


def test_only_the_two_commands_have_a_way_to_the_services():
    """For the commands, routes and stages that the test above does not run."""
    root = Path(__file__).parents[4]
    ways_in = re.compile(
        r"services\.(?!journal|results)\w+ import|\.(enrich|fetch)\(|api\.(openalex|semanticscholar)\.org"
    )
    users = {
        path.name
        for package in ("api", "platform", "ml", "graphdb")
        for path in (root / package).rglob("*.py")
        if path.parent.name != "services" and ways_in.search(path.read_text("utf-8"))
    }
    # The last two are the pages' buttons for the same two commands.
    assert users == {"online.py", "atlas.py", "writer.py", "changing.py", "work.py"}
