"""What must hold of an atlas whatever was killed: whole maps, and the same graph. The tests check it too."""

from pathlib import Path
from typing import Any

import networkx

from conceptatlas import Atlas
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import check_tables


def broken_maps(atlas: Atlas) -> list[str]:
    """The documents whose map lacks a rank, links to a concept of another map, or is in several pieces."""
    ranks: dict[str, dict[str, int]] = {}
    for row in atlas.cypher(
        "MATCH (d:Document)-[m:MENTIONS]->(c) RETURN d.id AS d, c.id AS c, m.rank AS rank"
    ):
        ranks.setdefault(row["d"], {})[row["c"]] = row["rank"]
    maps = {document: networkx.empty_graph(own) for document, own in ranks.items()}
    for row in atlas.cypher("MATCH (a)-[l:LINKED]->(b) RETURN l.document AS d, a.id AS a, b.id AS b"):
        maps.setdefault(row["d"], networkx.Graph()).add_edge(row["a"], row["b"])
    return [
        document
        for document, graph in maps.items()
        if sorted(ranks.get(document, {}).values()) != list(range(1, len(graph) + 1))
        or not networkx.is_connected(graph)
    ]


def graph_of(path: Path) -> dict[str, list[dict[str, Any]]]:
    """Every node and edge of the current generation, as rows, once they are seen to fit the schema."""
    tables = GraphView(AtlasFolder(path).current().artifacts).tables()
    check_tables(tables)
    graph = {key: table.to_pylist() for key, table in tables.items()}
    # A topic's id depends on the atlas's earlier builds, so its phrases stand in.
    phrases = {topic["id"]: f"{topic['name']} {topic['phrases']}" for topic in graph["Topic"]}
    for key, rows in graph.items():
        edge = EDGE_TABLES.get(key)
        ends = [end for end in ("source", "target") if edge and getattr(edge, end) == "Topic"]
        if columns := ["id"] if key == "Topic" else ends:
            graph[key] = sorted(
                (row | {name: phrases[row[name]] for name in columns} for row in rows), key=str
            )
    return graph
