"""A wrong address or password gets a short message that never shows the password."""

import socket
import threading
import traceback
from contextlib import closing
from urllib.parse import quote

import pytest

from conceptatlas.errors import ServiceError
from conceptatlas.store.neo4j_server import Neo4jServer
from conceptatlas_graphdb.errors import GraphAuthError, GraphUnavailableError
from conceptatlas_graphdb.neo4j import publish as publishing
from conceptatlas_graphdb.neo4j.address import parse_login
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from tests.services import write_neo4j

SECRET = "hunter2-p@ss/w#rd"


@pytest.fixture
def closed_port():
    """Bound, so that it stays ours, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def failure(kind, *login):
    with pytest.raises(kind) as raised, closing(Neo4jGraph(*login)) as graph:
        graph.run("topics")
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
    assert len(str(raised.value)) < 200
    return str(raised.value)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_not_there_is_named_without_the_password(scheme, closed_port, capfd):
    message = failure(GraphUnavailableError, f"{scheme}://neo4j:{SECRET}@127.0.0.1:{closed_port}")
    assert f"Cannot reach Neo4j at {scheme}://127.0.0.1:{closed_port}." in message
    assert capfd.readouterr().err == ""


def test_a_port_that_speaks_http_is_not_taken_for_bolt():
    def answer_as_http(listener):
        while True:
            try:
                connection, _ = listener.accept()
            except OSError:
                return
            with connection:
                connection.recv(100)
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_as_http, args=[listener], daemon=True).start()
        address = f"bolt://127.0.0.1:{listener.getsockname()[1]}"
        assert "Bolt port" in failure(GraphUnavailableError, address, "neo4j", SECRET)


@pytest.mark.parametrize(
    "address",
    [
        "",
        "localhost:7687",
        "http://localhost",
        f"neo4j:{SECRET}",
        "bolt://neo4j:hunter2",
        "bolt://a?p=hunter2",
    ],
)
def test_a_malformed_address_is_not_echoed(address):
    with pytest.raises(GraphUnavailableError, match="must look like") as raised:
        parse_login(address, "neo4j", SECRET)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("written", [SECRET, quote(SECRET, safe="")])
def test_a_login_inside_the_address_is_used_but_not_shown(written):
    login = parse_login(f"bolt://ada:{written}@[::1]", "neo4j", None)
    assert (login.address, login.username, login.password) == ("bolt://[::1]:7687", "ada", SECRET)
    assert "hunter2" not in repr(login)


@pytest.mark.parametrize(("password", "complaint"), [(SECRET, "refused"), (None, "needs a password")])
def test_a_wrong_or_missing_password_says_what_to_set(password, complaint, neo4j_server):
    neo4j_server.start()
    # Another user's name, since Neo4j locks a user out after three failures.
    message = failure(GraphAuthError, neo4j_server.address, "stranger", password)
    assert complaint in message and "NEO4J_PASSWORD" in message


def test_a_publish_to_no_server_fails_without_the_long_wait(closed_port, monkeypatch):
    monkeypatch.setattr(publishing, "PATIENCE_SECONDS", None)
    graph = Neo4jGraph(f"bolt://127.0.0.1:{closed_port}")
    with closing(graph), pytest.raises(GraphUnavailableError, match="Cannot reach"):
        publishing.publish(graph, {}, atlas_id="atlas", generation="1")


def test_the_local_server_keeps_to_loopback_and_to_itself(neo4j_server):
    neo4j_server.start()
    settings = {
        row["name"]: row["value"] for row in write_neo4j(neo4j_server, "SHOW SETTINGS YIELD name, value")
    }
    assert settings["server.bolt.listen_address"] == f"127.0.0.1:{neo4j_server.port}"
    for name in (
        "server.http.enabled",
        "dbms.usage_report.enabled",
        "dbms.security.allow_csv_import_from_file_urls",
    ):
        assert settings[name] == "false"


def test_the_local_server_refuses_a_port_that_is_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(ServiceError, match="in use"):
        Neo4jServer(tmp_path, listener.getsockname()[1]).start()
