import logging

import pytest

from conceptatlas.analyse.models import supervision
from conceptatlas.analyse.models.stored_models import load_vectors
from conceptatlas.errors import InputError
from conceptatlas_ml.maps import learning
from conceptatlas_ml.maps.training import Schedule
from tests.corpora import SUBJECTS, assert_answers_whole, build, invented_papers, write_papers


def labelled_papers():
    """The first two of each subject have no label."""
    return [
        paper | ({} if paper["id"][-2:] in ("00", "01") else {"label": paper["id"][:4]})
        for paper in invented_papers()
    ]


def summary(atlas, stage):
    return atlas._now().artifacts[stage].json("summary")


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    with build(tmp_path_factory.mktemp("labelled") / "atlas", labelled_papers(), workers=1) as atlas:
        yield atlas


def test_unlabelled_documents_and_new_texts_get_a_predicted_label(labelled, run):
    for subject in SUBJECTS:
        assert labelled.concept_map(f"{subject}-00").prediction.label == subject
        assert labelled.concept_map(f"{subject}-05").prediction is None
    assert labelled.map_text("Rye flour feeds a sourdough starter.").prediction.label == "loaf"
    assert labelled.map_text("").prediction is None
    assert "Predicted label: kiln (" in run("map", "kiln-01", "--atlas", labelled.path).stdout


def test_the_word_vectors_learn_from_the_labels(labelled):
    vectors = load_vectors(labelled._now().artifacts["word_vectors"])
    evidence = vectors.of(["kiln", "rye", "turbine"])[:, -len(SUBJECTS) :]
    assert [sorted(SUBJECTS)[number] for number in evidence.argmax(axis=1)] == ["kiln", "loaf", "tide"]


def test_an_added_document_is_predicted_too(labelled, tmp_path):
    labelled.add(write_papers(tmp_path / "new.jsonl", [{"id": "new", "title": "Ash glaze in a wood kiln"}]))
    assert labelled.concept_map("new").prediction.label == "kiln"


def test_a_small_corpus_keeps_the_starter_weights(example_atlas):
    assert summary(example_atlas, "map_model")["supervision"] == "starter"
    assert summary(example_atlas, "word_vectors")["source"] == "none"


def test_a_large_corpus_fine_tunes_on_its_topics_at_the_size_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(supervision, "LEAST_FOR_TOPICS", 30)
    french = {
        "id": "fr",
        "title": "La traduction",
        "abstract": "Nous étudions la traduction des langues dans les écoles.",
    }
    with build(tmp_path / "atlas", [*invented_papers(), french], map_size=2, workers=1) as atlas:
        assert summary(atlas, "map_model") == {"variant": "default", "supervision": "topics", "documents": 36}
        assert summary(atlas, "word_vectors")["source"] == "corpus"
        assert len(atlas.concept_map("tide-03").concepts) == 2
        assert atlas.concept_map("fr").concepts
    assert_answers_whole(tmp_path / "atlas")


@pytest.mark.parametrize(("variant", "papers"), [("init", invented_papers()[:1]), ("var", labelled_papers())])
def test_the_papers_variants_build_on_a_users_vectors(tmp_path, monkeypatch, variant, papers):
    monkeypatch.setattr(learning, "PAPER_SCHEDULE", Schedule(epochs=2))
    vectors = tmp_path / "glove.txt"
    vectors.write_text("kiln 1 0 0\nrye 0 1 0\nturbine 0 0 1\n")
    with build(tmp_path / "atlas", papers, map_variant=variant, word_vectors=vectors, workers=1) as atlas:
        assert summary(atlas, "word_vectors") == {"source": "file", "words": 3, "dimensions": 3}
        assert atlas.map_text("We measure a tidal turbine.").concepts
        if variant == "init":
            assert "measure" in {concept.name for concept in atlas.concept_map("tide-00").concepts}
    assert_answers_whole(tmp_path / "atlas")


def test_labels_that_cannot_train_are_reported(tmp_path, caplog):
    with caplog.at_level(logging.WARNING, "conceptatlas"):
        build(
            tmp_path / "atlas", [paper | {"label": "same"} for paper in invented_papers(2)], workers=1
        ).close()
    assert "No labels will be predicted" in caplog.text


def test_a_device_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="cuda:99"):
        build(tmp_path / "atlas", invented_papers(2), device="cuda:99", workers=1)
