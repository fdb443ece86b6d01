"""Keeps a map in one piece when a concept that joined its parts is hidden."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Link = dict[str, Any]


def bridges(links: pa.Table, sources: NDArray[np.int32], targets: NDArray[np.int32]) -> pa.Table:
    """New links between the former neighbours of hidden concepts, as few as join each map's parts again.

    `links` has the concepts' old numbers, and is sorted by document. `sources` and `targets` are their rows, with -1
    for a hidden one. The new links have rows too, and no sentence, since none speaks of them.
    """
    documents = links["document"].to_numpy()
    touched = np.isin(documents, documents[(sources < 0) | (targets < 0)])
    rows = links.filter(touched).to_pylist()
    for link, source, target in zip(rows, sources[touched].tolist(), targets[touched].tolist(), strict=True):
        # A hidden concept's old number, as text, tells it from the rows and from other hidden ones.
        link["source"] = source if source >= 0 else str(link["source"])
        link["target"] = target if target >= 0 else str(link["target"])
    found = [new for _, own in groupby(rows, itemgetter("document")) for new in _bridges_of_map(list(own))]
    numbered = [
        field.with_type(pa.int64()) if field.name in ("source", "target") else field for field in links.schema
    ]
    return pa.Table.from_pylist(found, pa.schema(numbered))


def _bridges_of_map(links: list[Link]) -> Iterator[Link]:
    """A bridge weighs as much as the weaker of the two links that it stands for."""
    import networkx

    whole, left = networkx.Graph(), networkx.utils.UnionFind()
    for link in links:
        whole.add_edge(link["source"], link["target"], weight=link["weight"])
        if isinstance(link["source"], int) and isinstance(link["target"], int):
            left.union(link["source"], link["target"])
    # Each hidden concept hands its links to its closest neighbour.
    for hidden in [node for node in whole if isinstance(node, str)]:
        neighbours = sorted(whole[hidden].items(), key=lambda each: -each[1]["weight"])
        whole.remove_node(hidden)
        for other, edge in neighbours[1:]:
            if not whole.has_edge(neighbours[0][0], other):
                whole.add_edge(neighbours[0][0], other, weight=edge["weight"])
    for source, target, weight in sorted(whole.edges(data="weight"), key=lambda edge: -edge[2]):
        if left[source] != left[target]:
            left.union(source, target)
            yield {"document": links[0]["document"], "source": source, "target": target, "weight": weight}
