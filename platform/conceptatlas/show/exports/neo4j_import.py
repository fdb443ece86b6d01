"""CSV for `neo4j-admin database import full`."""

from pathlib import Path

from conceptatlas.show.exports.selection import Subgraph


def write_neo4j_import(graph: Subgraph, folder: Path) -> None:
    from conceptatlas_graphdb.neo4j.bulk_import import write_import

    write_import(graph.tables, folder)
