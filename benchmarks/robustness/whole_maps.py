"""What must hold of an atlas's maps at every moment, whatever was killed. The tests check it too."""

import networkx

from conceptatlas import Atlas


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
