import subprocess

from conceptatlas.show.exports.neo4j_import import ARGUMENTS, write_neo4j_import
from scripts.services.neo4j_server import Neo4jServer, fetch_jars, missing_programs
from scripts.services.ports import free_port
from tests.services import require, write_neo4j


def test_neo4j_admin_imports_every_row_and_every_title_exactly(graph, awkward_titles, tmp_path, monkeypatch):
    require("Neo4j", missing_programs())
    export, home = tmp_path / "export", tmp_path / "home"
    export.mkdir()
    (home / "conf").mkdir(parents=True)
    (home / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    write_neo4j_import(graph, export)
    monkeypatch.setenv("NEO4J_HOME", str(home))
    monkeypatch.setenv("NEO4J_CONF", str(home / "conf"))
    opened = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]
    admin = [
        "java",
        "-Xmx1g",
        "-XX:TieredStopAtLevel=1",
        *opened,
        "-cp",
        fetch_jars() / "*",
        "org.neo4j.cli.AdminTool",
    ]
    command = [*admin, "database", "import", "full", "neo4j", f"@{ARGUMENTS}"]
    done = subprocess.run(command, cwd=export, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr

    server = Neo4jServer(home, free_port(), heap_mb=512, cache_mb=32, quick_start=True)
    try:
        server.start()
        nodes = write_neo4j(server, "MATCH (n) RETURN labels(n)[0] AS label, count(*) AS nodes")
        edges = write_neo4j(server, "MATCH ()-[r]->() RETURN count(r) AS edges")
        documents = {row["d"]["id"]: row["d"] for row in write_neo4j(server, "MATCH (d:Document) RETURN d")}
    finally:
        server.kill()
    assert {row["label"]: row["nodes"] for row in nodes} == {
        k: len(table) for k, table in graph.nodes.items()
    }
    assert edges == [{"edges": sum(map(len, graph.edges.values()))}]
    for key, title in awkward_titles.items():
        assert (documents[key]["title"], documents[key]["keywords"]) == (title, [title, "a;b"])
    assert (documents["bert"]["year"], documents["bert"]["level"]) == (2019, 0.9)
    assert documents["bert"].get("keywords", []) == []
    assert documents["bare"] == {"id": "bare"}
