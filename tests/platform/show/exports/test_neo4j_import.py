from conceptatlas.show.exports.neo4j_import import write_neo4j_import
from conceptatlas.store.neo4j_server import Neo4jServer, missing_programs
from conceptatlas_graphdb.neo4j.bulk_import import ARGUMENTS
from scripts.services.ports import free_port
from tests.services import require, write_neo4j


def test_neo4j_admin_imports_every_row_and_every_title_exactly(graph, awkward_titles, tmp_path):
    require("Neo4j", missing_programs())
    write_neo4j_import(graph, tmp_path)
    server = Neo4jServer(tmp_path / "home", free_port(), heap_mb=512, cache_mb=64, quick_start=True)
    server.bulk_import(tmp_path / ARGUMENTS)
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
