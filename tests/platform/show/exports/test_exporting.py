import json

import networkx as nx
import pytest

from conceptatlas.errors import InputError
from conceptatlas.show.exports import opensearch
from conceptatlas.show.exports.exporting import FORMATS


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def files_in(path):
    return {file.relative_to(path): file.read_bytes() for file in (path, *path.rglob("*")) if file.is_file()}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_the_same_when_written_twice(example_atlas, tmp_path, name):
    written = example_atlas.export(tmp_path / "out", name)
    first = files_in(tmp_path / "out")
    example_atlas.export(tmp_path / "out", name, overwrite=True)
    assert written.counts["Document"] == example_atlas.info()["documents"]
    assert first and files_in(tmp_path / "out") == first
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_the_exported_graph_has_the_counts_that_cypher_gives(example_atlas):
    info, network = example_atlas.info(), example_atlas.to_networkx()
    assert network.number_of_nodes() == sum(info["nodes"].values())
    assert network.number_of_edges() == sum(info["edges"].values())


def test_the_command_exports_the_prerequisites_alone(example_atlas, run, tmp_path):
    path = tmp_path / "new" / "order.GEXF"
    done = run("export", path, "--node", "concept", "--edge", "DEPENDS_ON", "--atlas", example_atlas.path)
    (counted,) = example_atlas.cypher("MATCH (:Concept)-[d:DEPENDS_ON]->(:Concept) RETURN count(d) AS edges")
    assert (done.code, done.stdout) == (0, "")
    assert f"{counted['edges']:,} DEPENDS_ON" in done.stderr
    assert nx.read_gexf(path).number_of_edges() == counted["edges"] > 0


def test_json_lines_hold_the_maps_that_the_atlas_shows(example_atlas, tmp_path):
    records = json_lines(example_atlas.export(tmp_path / "maps.jsonl").path)
    assert len(records) == example_atlas.info()["documents"]
    for record in records[::40] + records[-1:]:
        shown = example_atlas.concept_map(record["id"])
        assert [each["name"] for each in record["concepts"]] == [each.name for each in shown.concepts]
        assert {(each["source"], each["target"]) for each in record["links"]} == {
            (each.source, each.target) for each in shown.links
        }


def test_bulk_files_are_split_between_documents_and_fit_their_mapping(example_atlas, tmp_path, monkeypatch):
    monkeypatch.setattr(opensearch, "MAX_FILE_BYTES", 100_000)
    example_atlas.export(tmp_path, "opensearch")
    fields = json.loads((tmp_path / "mapping.json").read_text())["mappings"]["properties"]
    files, ids = sorted(tmp_path.glob("bulk-*.ndjson")), []
    for file in files:
        assert file.stat().st_size <= 100_000 and file.read_bytes().endswith(b"\n")
        lines = json_lines(file)
        for action, source in zip(lines[::2], lines[1::2], strict=True):
            assert action == {"index": {"_id": source["id"]}}
            assert source.keys() == fields.keys() - (set() if "book" in source else {"book", "position"})
            features = source["concept_weights"] | source["link_weights"]
            assert all("." not in name and weight > 0 for name, weight in features.items())
            ids.append(source["id"])
    assert len(files) > 1
    assert len(set(ids)) == len(ids) == example_atlas.info()["documents"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("graph.xml", {}, "does not tell the format"),
        ("out", {"format": "gml"}, "no export format 'gml'"),
        ("maps.jsonl", {"nodes": ["Concept"]}, "cannot be chosen"),
        ("out.gexf", {"nodes": ["Paper"]}, "no node label"),
    ],
)
def test_a_wrong_request_writes_nothing(example_atlas, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        example_atlas.export(tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_an_export_never_lands_in_the_atlas(own_atlas):
    with pytest.raises(InputError, match="inside the atlas"):
        own_atlas.export(own_atlas.path / "manifest.json", "jsonl", overwrite=True)
