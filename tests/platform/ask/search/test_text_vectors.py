import json
import os
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
from huggingface_hub import hf_hub_download

from conceptatlas import Atlas
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.vectors.encoder import (
    FOLDER_VARIABLE,
    REPOSITORY,
    REVISION,
    EncoderUnavailableError,
    load_encoder,
)
from scripts.services.ports import free_port
from tests.corpora import write_papers
from tests.platform.ask.search.conftest import PAPERS


def ids(hits):
    return [hit.id for hit in hits]


@pytest.fixture
def offline(tmp_path):
    """An environment with no cached model, and a hub that does not answer."""
    kept = {name: value for name, value in os.environ.items() if name != FOLDER_VARIABLE}
    hub = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    return kept | hub | {"NO_PROXY": "127.0.0.1"}


def test_a_paper_is_found_by_its_meaning_alone(embedded_atlas):
    assert ids(embedded_atlas.search("heart attack")) == ["heart"]


@pytest.mark.parametrize("query", ["qzxv wvvk", "compiler optimisation", "???"])
def test_a_query_about_nothing_in_the_atlas_finds_nothing(embedded_atlas, query):
    assert embedded_atlas.search(query) == []


def test_a_vector_does_not_depend_on_its_neighbours(encoder):
    alone, together = encoder.encode(["bees"]), encoder.encode(["long " * 5000, "bees", ""])
    assert np.array_equal(alone[0], together[1])
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_large_atlas_encodes_a_sample_and_finds_the_others_by_meaning(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("conceptatlas.settings.ALL_ENCODED_UP_TO", 10)
    monkeypatch.setattr("conceptatlas.settings.SAMPLED_PAPERS", 10)
    subjects = [PAPERS["heart"], PAPERS["bees"], PAPERS["bridge"]]
    papers = [
        {"id": f"{number}-{copy:02}", "title": f"{title} {copy}", "abstract": abstract}
        for number, (title, abstract) in enumerate(subjects)
        for copy in range(20)
    ]
    source = write_papers(tmp_path / "papers.jsonl", papers)

    def encoded():
        return (
            Snapshots(tmp_path / "atlas")
            .current()
            .generation.shards[0]
            .artifacts["text_vectors"]
            .array("encoded")
        )

    with Atlas.build(tmp_path / "atlas", source, workers=1) as atlas:
        assert encoded().tolist() == [True, False, False] * 20
        assert sorted(ids(atlas.search("heart attack", 60))) == [f"0-{copy:02}" for copy in range(20)]
        atlas.remove(["0-00", "0-01"])
        assert encoded().tolist() == [False] + [True, False, False] * 19
        assert len(atlas.search("heart attack", 60)) == 18
        atlas.add(write_papers(tmp_path / "new.jsonl", [{"id": "lava", "title": "Magma and eruptions"}]))
        assert ids(atlas.search("volcano")) == ["lava"]
    Atlas.build(tmp_path / "atlas", source, text_vectors=True, workers=1).close()
    assert encoded().all()


def test_words_and_vectors_follow_removed_and_replaced_papers(embedded_atlas, tmp_path):
    changed = {"id": "bees", "title": "Volcanic eruptions", "abstract": "Magma rises and lava flows down."}
    (tmp_path / "new.jsonl").write_text(json.dumps(changed))
    with Atlas.open(shutil.copytree(embedded_atlas.path, tmp_path / "atlas")) as atlas:
        assert ids(atlas.search("zeppelin")) == ["hangar"]
        atlas.remove(["hangar", "bees"])
        atlas.add(tmp_path / "new.jsonl")
        assert atlas.search("zeppelin") == atlas.search("honey") == []
        assert ids(atlas.search("volcano")) == ["bees"]
        assert ids(atlas.search("heart attack")) == ["heart"]


def test_a_folder_that_the_user_names_gives_the_same_vectors(encoder, tmp_path, monkeypatch):
    for file in ("onnx/model_quantized.onnx", "tokenizer.json"):
        shutil.copy(hf_hub_download(REPOSITORY, file, revision=REVISION), tmp_path)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert load_encoder() is not encoder
    assert np.array_equal(load_encoder().signature, encoder.signature)


def test_a_folder_without_a_usable_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(EncoderUnavailableError, match="does not hold both"):
        load_encoder()
    for file in ("model.onnx", "tokenizer.json"):
        (tmp_path / file).write_text("cut short")
    with pytest.raises(EncoderUnavailableError, match="not a usable text encoder"):
        load_encoder()


def test_vectors_of_another_encoder_are_not_compared(embedded_atlas, encoder, monkeypatch, run):
    monkeypatch.setattr(encoder, "signature", -encoder.signature)
    done = run("search", "heart attack", "--format", "json", "--atlas", embedded_atlas.path)
    assert done.json() == []
    assert "Another encoder built this atlas" in done.stderr


def test_with_no_network_a_build_warns_and_finishes(embedded_atlas, run_process, offline, tmp_path):
    papers = embedded_atlas.path.parent / "papers.jsonl"
    done = run_process("build", papers, "--atlas", tmp_path / "atlas", env=offline)
    assert done.code == 0
    assert "could not be downloaded" in done.stderr
    with Atlas.open(tmp_path / "atlas") as atlas:
        assert ids(atlas.search("灌溉")) == ["rice"]


def test_a_question_never_downloads_the_encoder(embedded_atlas, run_process, offline):
    done = run_process("search", "bees", "--format", "json", "--atlas", embedded_atlas.path, env=offline)
    assert done.json()[0]["id"] == "bees"
    assert "is not on this machine" in done.stderr


def test_a_title_cannot_steer_the_terminal(embedded_atlas, run):
    done = run("search", "choirs", "--atlas", embedded_atlas.path)
    assert "=Choirs" in done.stdout
    assert "\x1b" not in done.stdout


def test_a_removal_needs_no_encoder_and_the_vectors_outlive_an_add_without_it(
    embedded_atlas, tmp_path, monkeypatch
):
    (tmp_path / "new.jsonl").write_text(json.dumps({"id": "lava", "title": "Volcanic eruptions"}))
    with Atlas.open(shutil.copytree(embedded_atlas.path, tmp_path / "atlas")) as atlas:
        with monkeypatch.context() as patch:
            patch.setenv(FOLDER_VARIABLE, str(tmp_path))
            atlas.remove("hangar")
            assert atlas.info()["text_vectors"]
            tables = atlas.path.glob("derived/*/*.parquet")
            assert not any("zeppelin" in repr(pq.read_table(each).to_pydict()) for each in tables)
            atlas.add(tmp_path / "new.jsonl")
        atlas.remove("bees")
        assert ids(atlas.search("heart attack")) == ["heart"]


def test_threads_give_the_same_vectors(encoder):
    texts = ["Parsing trees", "A longer text on the translation of rare words", ""]
    np.testing.assert_array_equal(encoder.encode(texts, threads=2), encoder.encode(texts))
