"""The graph as NetworkX, pandas and PyTorch Geometric objects."""

import importlib
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.errors import AtlasError
from conceptatlas.show.exports.flat_graph import flat_edges, flat_nodes
from conceptatlas.show.exports.selection import Subgraph

if TYPE_CHECKING:
    import networkx
    import pandas
    import torch
    from torch_geometric.data import HeteroData


def to_networkx(graph: Subgraph) -> "networkx.MultiDiGraph":
    """Nodes are keyed as "Concept:bert". Each node's and edge's `kind` is its label or type."""
    import networkx

    network = networkx.MultiDiGraph()
    network.add_nodes_from(flat_nodes(graph))
    for source, target, attributes in flat_edges(graph):
        network.add_edge(source, target, **attributes)
    return network


def to_pandas(graph: Subgraph) -> "dict[str, pandas.DataFrame]":
    """A frame for each table. Whole numbers stay whole where some are missing."""
    try:
        import pandas
    except ImportError as error:
        raise AtlasError("pandas is not installed. Run: pip install pandas") from error

    types = {pa.int64(): pandas.Int64Dtype()}
    return {key: table.to_pandas(types_mapper=types.get) for key, table in graph.tables.items()}


def to_hetero_data(graph: Subgraph) -> "HeteroData":
    """Each node type has `id`, `name` and its numbers as tensors; each edge type `edge_index` and its own."""
    import torch

    importlib.import_module("conceptatlas_ml.maps.geometric")  # It makes PyTorch Geometric importable.
    from torch_geometric.data import HeteroData

    data = HeteroData()
    for label, table in graph.nodes.items():
        data[label].num_nodes = table.num_rows
        data[label].id = table["id"].to_pylist()
        data[label].name = (
            table["name" if "name" in table.column_names else "title"].fill_null("").to_pylist()
        )
        data[label].update(_numbers(table))
    for edges, table in graph.edge_tables():
        rows = [
            pc.index_in(table[end], value_set=graph.nodes[label]["id"].combine_chunks()).to_numpy()
            for end, label in (("source", edges.source), ("target", edges.target))
        ]
        store = data[edges.source, edges.type.name, edges.target]
        store.edge_index = torch.from_numpy(np.array(rows, np.int64))
        store.update({f"edge_{name}": values for name, values in _numbers(table).items()})
    return data


def _numbers(table: pa.Table) -> "dict[str, torch.Tensor]":
    """As floats, with NaN for a missing one."""
    import torch

    return {
        field.name: torch.from_numpy(table[field.name].to_numpy().astype(np.float32))
        for field in table.schema
        if pa.types.is_integer(field.type) or pa.types.is_floating(field.type)
    }
