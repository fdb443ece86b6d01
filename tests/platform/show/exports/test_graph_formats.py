import csv
import sys
from collections import Counter
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

from conceptatlas.errors import AtlasError, InputError
from conceptatlas.show.exports.graph_xml import write_gexf, write_graphml
from conceptatlas.show.exports.python_objects import to_hetero_data, to_networkx, to_pandas
from conceptatlas.show.exports.selection import select
from conceptatlas.show.exports.tables import write_csv, write_parquet


def edge_counts(graph):
    counts = Counter()
    for key, table in graph.edges.items():
        counts[key.partition(".")[0]] += table.num_rows
    return counts


def assert_same_graph(network, graph):
    assert Counter(kind for _, kind in network.nodes(data="kind")) == {
        label: table.num_rows for label, table in graph.nodes.items()
    }
    assert Counter(kind for *_, kind in network.edges(data="kind")) == edge_counts(graph)
    assert network.nodes["Document:bert"]["year"] == 2019
    assert network.nodes["Concept:bert"]["label"] == "BERT"
    assert network.nodes["Document:awkward/0"]["class_label"] == "x"
    parallel = network["Concept:attention"]["Concept:machine-translation"].values()
    links = {edge["document"]: edge["weight"] for edge in parallel if edge["kind"] == "LINKED"}
    assert links == {"attention": 0.8, "transformer": 0.5}


@pytest.mark.parametrize(("write", "read"), [(write_graphml, nx.read_graphml), (write_gexf, nx.read_gexf)])
def test_networkx_reads_back_every_node_edge_and_title(write, read, graph, awkward_titles, tmp_path):
    write(graph, tmp_path / "graph")
    network = read(tmp_path / "graph")
    assert_same_graph(network, graph)
    for key, title in awkward_titles.items():
        spelt_out = title.replace("\x1b", "\\x1b").replace("\x07", "\\x07")
        assert network.nodes[f"Document:{key}"]["title"] == spelt_out
        assert network.nodes[f"Document:{key}"]["label"] == spelt_out


@pytest.mark.parametrize(("write", "attribute"), [(write_graphml, "label"), (write_gexf, "kind")])
def test_each_edge_has_its_type_where_gephi_looks_before_merging_edges(write, attribute, graph, tmp_path):
    write(graph, tmp_path / "graph")
    edges = ElementTree.parse(tmp_path / "graph").iterfind(".//{*}edge")
    assert Counter(edge.get(attribute) for edge in edges) == +edge_counts(graph)


def test_the_networkx_graph_keeps_lists_and_parallel_edges(graph):
    network = to_networkx(graph)
    assert_same_graph(network, graph)
    assert network.nodes["Concept:language-model"]["aliases"] == ["LM"]


def test_parquet_holds_every_value_unchanged(graph, awkward_titles, tmp_path):
    write_parquet(graph, tmp_path)
    frames = {path.stem: pd.read_parquet(path) for path in tmp_path.iterdir()}
    assert {key: len(frame) for key, frame in frames.items()} == {k: len(t) for k, t in graph.tables.items()}
    assert frames["Document"].set_index("id").title[list(awkward_titles)].to_dict() == awkward_titles


def test_csv_has_every_row_and_no_formula(graph, tmp_path):
    write_csv(graph, tmp_path)
    for key, table in graph.tables.items():
        assert len(pd.read_csv(tmp_path / f"{key}.csv")) == table.num_rows
    with (tmp_path / "Document.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert rows["awkward/0"]["title"] == '\'=HYPERLINK("x","y")'
    assert rows["awkward/0"]["keywords"].startswith("'=")
    assert rows["awkward/3"]["title"] == r"\x1b[31mred\x1b[0m\x07"
    assert pd.read_csv(tmp_path / "Topic.csv").coherence.min() == -0.1


def test_frames_keep_years_whole_where_one_is_missing(graph):
    frames = to_pandas(graph)
    assert str(frames["Document"].year.dtype) == "Int64"
    assert len(frames["MENTIONS"]) == graph.edges["MENTIONS"].num_rows


def test_without_pandas_the_error_says_how_to_install_it(graph, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(AtlasError, match="pip install pandas"):
        to_pandas(graph)


def test_hetero_data_is_valid_and_its_edges_join_the_right_rows(graph):
    data = to_hetero_data(graph)
    assert data.validate()
    assert data.num_edges == edge_counts(graph).total()
    mentions = data["Document", "MENTIONS", "Concept"]
    joined = [(data["Document"].id[a], data["Concept"].id[b]) for a, b in mentions.edge_index.T.tolist()]
    expected = graph.edges["MENTIONS"].to_pydict()
    assert joined == list(zip(expected["source"], expected["target"], strict=True))
    assert mentions.edge_weight.tolist() == pytest.approx(expected["weight"])


def test_naming_labels_keeps_the_edges_among_them(tables):
    chosen = select(tables, nodes=["document", "Author"])
    assert set(chosen.tables) == {"Document", "Author", "CITES", "WRITTEN_BY"}


def test_naming_an_edge_type_keeps_only_the_nodes_that_it_touches(tables):
    chosen = select(tables, edges="INTRODUCES")
    assert set(chosen.tables) == {"Document", "Concept", "INTRODUCES"}
    assert chosen.nodes["Concept"]["id"].to_pylist() == ["attention", "transformer", "bert"]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"nodes": ["Paper"]}, "no node label 'Paper'. Choose from Document"),
        ({"edges": ["NEEDS"]}, "no edge type 'NEEDS'"),
        ({"nodes": ["Concept"], "edges": ["MENTIONS"]}, "MENTIONS joins other nodes than Concept"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(tables, choice, message):
    with pytest.raises(InputError, match=message):
        select(tables, **choice)
