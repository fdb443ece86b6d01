import json
import os
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from conceptatlas import Atlas, BusyError, StoreError
from conceptatlas.store import files
from conceptatlas.store.artifact import find_artifact, write_artifact
from conceptatlas.store.folder import AtlasFolder
from tests.corpora import graph_of


def test_an_artifact_reads_back_in_each_format(tmp_path):
    table, array = pa.table({"word": ["é"]}), np.arange(3)
    outputs = {"a.parquet": table, "b.json": {"x": 1}, "c.npy": array, "d.safetensors": {"w": array}}
    artifact = write_artifact(tmp_path, "derived/one", outputs)
    assert artifact.tables() == {"a": table}
    assert artifact.json("b") == {"x": 1}
    assert artifact.array("c").tolist() == artifact.arrays("d")["w"].tolist() == [0, 1, 2]
    assert find_artifact(tmp_path, "derived/one") == artifact


def test_of_two_writers_of_one_artifact_the_first_stays(tmp_path):
    first = write_artifact(tmp_path, "derived/one", {"a.json": 1})
    assert write_artifact(tmp_path, "derived/one", {"a.json": 2}) == first
    assert first.json("a") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["derived"]


def test_a_newer_format_is_refused_with_advice(own_atlas):
    manifest = own_atlas.path / "manifest.json"
    stored = json.loads(manifest.read_text())
    assert stored["format"] == 2
    manifest.write_text(json.dumps(stored | {"format": 3}))
    for attempt in (Atlas.open, Atlas.build):
        with pytest.raises(StoreError, match=r"format version 3.*Upgrade"):
            attempt(own_atlas.path)


@pytest.mark.parametrize("file", ["corpus-*/concepts.parquet", "embedded_graph-*/graph.lbug"])
def test_a_damaged_file_is_named_and_a_build_mends_it(own_atlas, example_atlas, file):
    (damaged,) = own_atlas.path.glob(f"derived/{file}")
    damaged.write_bytes(damaged.read_bytes()[:100])
    with pytest.raises(StoreError, match=damaged.name):
        own_atlas.prerequisites("BERT")
    assert Atlas.build(own_atlas.path).prerequisites("BERT") == example_atlas.prerequisites("BERT")
    assert graph_of(own_atlas.path) == graph_of(example_atlas.path)


@pytest.mark.parametrize(("file", "read"), [("a.npy", "array"), ("a.safetensors", "arrays")])
def test_a_changed_byte_in_an_array_is_named(tmp_path, file, read):
    artifact = write_artifact(
        tmp_path, "derived/one", {"a.npy": np.ones(3), "a.safetensors": {"w": np.ones(3)}}
    )
    path = artifact.folder / file
    path.write_bytes(path.read_bytes()[:-1] + b"x")
    with pytest.raises(StoreError, match=f"{file} is damaged. `conceptatlas build`"):
        getattr(artifact, read)("a")


def test_a_changed_byte_in_a_table_is_named(tmp_path):
    numbers = np.random.default_rng(0).bytes(8000)  # They do not pack, so a changed one would still be read.
    artifact = write_artifact(
        tmp_path, "derived/one", {"a.parquet": pa.table({"n": np.frombuffer(numbers, np.int64)})}
    )
    path = artifact.folder / "a.parquet"
    stored = path.read_bytes()
    path.write_bytes(stored[:4000] + bytes(8) + stored[4008:])
    with pytest.raises(StoreError, match=r"a\.parquet is damaged"):
        artifact.table("a")


def test_one_build_mends_every_derived_file_and_passes_over_a_damaged_earlier_generation(small_atlas):
    with small_atlas as atlas:
        Atlas.build(atlas.path, seed=1)
        before = graph_of(atlas.path), atlas.search("tidal turbine"), atlas.reading_list("tidal turbine")
    derived = [path for path in atlas.path.glob("derived/*/*") if path.name != "checksums.json"]
    for path in (*derived, atlas.path / "generations" / "000001.json"):
        path.write_bytes(path.read_bytes()[:-1] + b"\x01")
    with Atlas.build(atlas.path) as atlas:
        assert (
            graph_of(atlas.path),
            atlas.search("tidal turbine"),
            atlas.reading_list("tidal turbine"),
        ) == before
        for artifact in atlas._now().generation.every_artifact():
            artifact.verify()


def test_a_damaged_copy_of_a_users_file_stops_a_build(small_atlas, tmp_path):
    (tmp_path / "traces.txt").write_text("tidal turbine > rye flour\n")
    atlas = Atlas.build(small_atlas.path, traces=tmp_path / "traces.txt")
    (copy,) = atlas.path.glob("inputs/*/file")
    copy.write_text("tidal turbine > ash glaze\n")
    with pytest.raises(StoreError, match=r"file is damaged\. Restore"):
        Atlas.build(atlas.path)
    Atlas.build(atlas.path, traces=tmp_path / "traces.txt")
    assert "rye flour" in copy.read_text()


def test_damaged_documents_stop_a_build_and_nothing_is_deleted(own_atlas):
    (damaged,) = own_atlas.path.glob("documents/*/documents.parquet")
    damaged.write_bytes(damaged.read_bytes()[:-9] + b"123456789")
    before = sorted(own_atlas.path.rglob("*"))
    with pytest.raises(StoreError, match=r"documents\.parquet is damaged\. Restore"):
        Atlas.build(own_atlas.path)
    assert sorted(own_atlas.path.rglob("*")) == before


def test_a_second_writer_is_turned_away_while_readers_are_not(own_atlas, run_process):
    with AtlasFolder(own_atlas.path).writing():
        with pytest.raises(BusyError):
            own_atlas.remove("N19-1423")
        other = run_process("build", "--atlas", own_atlas.path)
        assert own_atlas.concept_map("N19-1423").concepts
    assert other.code == 1
    assert "another command is writing" in other.stderr


def test_old_generations_are_deleted_and_the_users_own_files_are_not(small_atlas):
    atlas = small_atlas
    (shard,), (corpus,) = atlas.path.glob("documents/*"), atlas.path.glob("derived/corpus-*")
    names = ["notes.txt", ".partial-draft", "documents/paper.md", "documents/more/a.md", "inputs/glove.txt"]
    names += [
        "derived/plot.png",
        "generations/notes.json",
        f"documents/{'a' * 24}/b.json",
        f"inputs/{'b' * 24}",
    ]
    mine = [*(atlas.path / name for name in names), shard / "mine.parquet", corpus / "mine.json"]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("# Salt corrosion\n\nOur own notes on the seabed anchor.")
    (corpus / "concepts.parquet").write_bytes(b"damaged")
    Atlas.build(atlas.path)
    assert atlas.add(atlas.path / "documents" / "paper.md").added == 1
    atlas.remove("tide-00")
    atlas.edit("hide", "rye flour")
    assert [path for path in mine if not path.exists()] == []
    assert [path.name for path in (*shard.iterdir(), *corpus.iterdir())] == ["mine.parquet", "mine.json"]
    assert len(list(atlas.path.glob("generations/0*"))) == 2
    assert len(list(atlas.path.glob("derived/corpus-*/checksums.json"))) == 2


def test_on_windows_a_file_is_flushed_through_a_handle_that_can_write(tmp_path, monkeypatch):
    """As Windows does, the stand-in refuses a folder, and a file that is open only for reading."""
    flushed = []
    windows = SimpleNamespace(
        **vars(os) | {"name": "nt", "fsync": lambda file: flushed.append(os.write(file, b""))}
    )
    monkeypatch.setattr(files, "os", windows)
    write_artifact(tmp_path, "derived/one", {"a.json": 1})
    assert len(flushed) == 2


def test_an_atlas_holds_no_pickle(example_atlas):
    suffixes = {path.suffix for path in example_atlas.path.rglob("*") if path.is_file()}
    assert suffixes <= {".json", ".parquet", ".npy", ".safetensors", ".lbug", ".lock", ".txt"}
