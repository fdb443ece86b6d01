"""`conceptatlas neo4j start|stop`. A server takes long to start, so one test follows one through its life."""

import contextlib
import socket
import stat
import urllib.request
from pathlib import Path

import psutil
import pytest

from conceptatlas import Atlas, ServiceError
from conceptatlas.analyse import local_neo4j
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.store import neo4j_server
from conceptatlas.store.neo4j_server import missing_programs, server_in
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.tables import read_tables
from scripts.services.ports import free_port
from tests.corpora import build, invented_papers, write_papers
from tests.services import require, write_neo4j

ANNOTATE = """
    MATCH (kept:Document {id: 'tide-00'}), (going:Document {id: 'private'}), (c:Concept {id: 'blade-fatigue'})
    SET kept:Read, c.stars = [4, 5]
    CREATE (note:Note:`Odd ``label` {day: date('2020-02-29')})-[:ABOUT {at: point({x: 1, y: 2})}]->(going),
           (note)-[:MENTIONS]->(c), ()
    WITH kept, going MATCH ()-[link:LINKED]->() WHERE link.document IN [kept.id, going.id]
    SET link.checked = link.document"""
ANNOTATIONS = """
    MATCH (read:Read), (c:Concept), (c)<-[:MENTIONS]-(note:Note:`Odd ``label`)-[about:ABOUT]->(paper)
    RETURN read.id, c.stars, note.day, about.at, paper.id, COUNT { (n) WHERE labels(n) = [] } AS bare,
           COLLECT { MATCH ()-[r]->() WHERE r.checked IS NOT NULL
                     RETURN [r.checked, r.document] AS l ORDER BY l } AS links"""


@pytest.fixture
def atlas(tmp_path, monkeypatch):
    require("Neo4j", missing_programs())
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", " ".join(neo4j_server.QUICK_START))
    for name in ("BOLT_PORT", "BROWSER_PORT"):
        monkeypatch.setattr(local_neo4j, name, free_port())
    with build(tmp_path / "my atlas", invented_papers(subjects=["tide"])) as built:
        yield built
        if server := server_in(built.path):
            server.kill()


def files_with(text, atlas):
    return [
        path
        for path in atlas.path.glob("neo4j/**/*")
        if path.is_file() and text.encode() in path.read_bytes()
    ]


def assert_holds_exactly(atlas):
    server = server_in(atlas.path)
    with contextlib.closing(Neo4jGraph(server.address, server.username, server.password)) as graph:
        changes = difference(read_tables(graph.connection, 0), GraphView(atlas._now().artifacts).tables())
    assert {key: change for key, change in changes.items() if len(change)} == {}


def test_it_holds_the_atlas_follows_it_keeps_a_users_additions_and_forgets_removed_papers(
    atlas, run, tmp_path, patching
):
    started = run("neo4j", "start", "--atlas", atlas.path, "--format", "json").json()
    server = server_in(atlas.path)
    assert_holds_exactly(atlas)
    assert stat.S_IMODE(Path(started["password_file"]).stat().st_mode) == 0o600
    assert server.password not in run("neo4j", "start", "--atlas", atlas.path).stdout
    sockets = psutil.Process(int((server.home / "Neo4j.pid").read_text())).net_connections()
    assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == "LISTEN"} == {
        "127.0.0.1"
    }
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(started["browser"]) as page:
        assert b"Neo4j Browser" in page.read()
        assert ".com" not in page.headers["Content-Security-Policy"]

    private = {
        "id": "private",
        "title": "Blade fatigue",
        "abstract": "Quokka-7 logs show blade fatigue in a tidal turbine.",
    }
    with Atlas.open(atlas.path, graph=started["address"]) as served:
        atlas.add(write_papers(tmp_path / "more.jsonl", [private]))
        assert served.cypher("MATCH (d:Document) RETURN count(*) AS n") == [{"n": 13}]
        assert files_with("Quokka-7", atlas)
        write_neo4j(server, ANNOTATE)
        write_neo4j(server, "CREATE INDEX mine FOR (n:Note) ON (n.day)")
        [annotations] = write_neo4j(server, ANNOTATIONS)
        assert {document for document, _ in annotations["links"]} == {"private", "tide-00"}

        served.remove("private")
        assert files_with("Quokka-7", atlas) == []
        assert served.cypher("MATCH (d:Document) RETURN count(*) AS n") == [{"n": 12}]
    server = server_in(atlas.path)
    assert_holds_exactly(atlas)
    assert write_neo4j(server, ANNOTATIONS) == [annotations]
    write_neo4j(server, "DROP INDEX mine")

    assert "has stopped" in run("neo4j", "stop", "--atlas", atlas.path).stdout
    atlas.add(tmp_path / "more.jsonl")
    assert atlas.start_neo4j().password == server.password
    assert_holds_exactly(atlas)
    assert write_neo4j(server, ANNOTATIONS) == [annotations]

    write_neo4j(server, "MATCH (n) WHERE n._atlas IS NULL AND NOT n:_Atlas DETACH DELETE n")
    write_neo4j(server, "MATCH (n) OPTIONAL MATCH (n)-[r]->() REMOVE n:Read, n.stars, r.checked")
    server.kill()
    atlas.remove("private")
    assert [path.name for path in atlas.path.glob("neo4j/*")] == ["password"]
    assert atlas.stop_neo4j() is False


def test_a_taken_port_and_a_missing_java_are_named_and_leave_no_server(atlas, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ServiceError, match="--browser-port"):
        atlas.start_neo4j(browser_port=taken.getsockname()[1])
    monkeypatch.setattr(neo4j_server.shutil, "which", lambda program: None)
    with pytest.raises(ServiceError, match="Install Java 17 or 21"):
        atlas.start_neo4j()
    assert not (atlas.path / "neo4j").exists()
