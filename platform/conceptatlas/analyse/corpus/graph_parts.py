"""A generation's graph in blocks: the documents of one shard, or a range of other nodes."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas_graphdb.parts import OWNERS, WholeTables, in_blocks
from conceptatlas_graphdb.tables import GraphTables


class ViewParts:
    def __init__(self, view: GraphView) -> None:
        self._view = view
        self._blocks: dict[str, list[pa.Array]] = {}

    def blocks(self, label: str) -> list[pa.Array]:
        if label not in self._blocks:
            ids, groups = self._view.ids(label), [np.flatnonzero(self._view.is_node(label))]
            if label == "Document":
                shards = self._view.corpus.array("origins", "shard")
                groups = np.split(np.argsort(shards, kind="stable"), np.cumsum(np.bincount(shards)))
            self._blocks[label] = [block for rows in groups for block in in_blocks(label, ids.take(rows))]
        return self._blocks[label]

    def rows(self, ids: pa.Array, keys: Sequence[str]) -> GraphTables:
        view, label = self._view, OWNERS[keys[0]][0]
        rows = np.flatnonzero(np.asarray(pc.is_in(view.ids(label), ids)))
        tables = {label: view.nodes(label, rows)} if label in keys else {}
        if edges := [key for key in keys if key != label]:
            if label == "Concept":
                tables |= view.concept_edges(rows)
            elif label == "Topic":
                tables |= WholeTables(view.topic_edges()).rows(ids, edges)
            else:
                tables |= view.own_edges(rows, [key for key in edges if key != "CITES"])
                tables |= view.citations(rows) if "CITES" in edges else {}
        return {key: tables[key] for key in keys}
