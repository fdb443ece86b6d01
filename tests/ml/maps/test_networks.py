import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from conceptatlas_ml.maps import learning
from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.initial_graph import default_graphs, paper_graphs
from conceptatlas_ml.maps.lessons import title_lesson
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.maps.networks import DeviceError, find_device, in_torch, network_of, weights_of
from conceptatlas_ml.maps.picking import picker
from conceptatlas_ml.maps.training import Schedule, coverage_loss, length_loss, train
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS

QUICK = Schedule(epochs=10, learning_rate=3e-3, batch_size=8)
TRUTH = np.repeat(np.arange(3), 20)
EVERY = np.arange(60)
HELD_OUT = EVERY[EVERY % 4 == 0]
SUPERVISION = learning.Supervision(
    np.eye(3)[TRUTH], EVERY[EVERY % 4 > 1], EVERY[EVERY % 4 == 1], ("a", "b", "c")
)


@pytest.mark.parametrize("with_vectors", [False, True])
def test_numpy_picks_exactly_what_the_torch_network_picks(summaries, with_vectors):
    vectors = summaries.vectors if with_vectors else NO_VECTORS
    model = MapModel(starter_weights(), size=25, dimensions=vectors.dimensions, classes=2, labels=("a", "b"))
    weights = weights_of(network_of(model))
    weights["from_vectors"] += np.random.default_rng(0).normal(0, 0.1, weights["from_vectors"].shape)
    batch = Batcher(default_graphs(summaries.candidates()), vectors).batch(np.arange(80))

    model = replace(model, weights=weights)
    ours, theirs = picker(model)(batch), in_torch(model)(batch)

    assert 0.2 < (ours.places >= 0).mean() < 0.95
    np.testing.assert_array_equal(ours.places, np.where(theirs.present, theirs.picks.argmax(-1) - 1, -1))
    np.testing.assert_allclose(ours.links, theirs.links, atol=1e-8)
    np.testing.assert_allclose(ours.chances, torch.tensor(theirs.logits).softmax(-1), atol=1e-6)


def test_the_coverage_and_length_losses_match_the_papers_equations():
    attention = torch.tensor([[[0.0, 0.75, 0.25], [0.5, 0.125, 0.375]]])
    assert coverage_loss(attention, attention) == pytest.approx(0.125 + 0.25)
    assert length_loss(attention, 4) == pytest.approx(0.5 * math.exp(-1 / 32))


@pytest.mark.parametrize("variant", ["default", "init", "path", "neigh", "var"])
def test_each_variant_learns_labels_and_gives_whole_maps(three_subjects, variant, monkeypatch):
    monkeypatch.setattr(learning, "PAPER_SCHEDULE", QUICK)
    candidates = three_subjects.candidates(all_kinds=variant != "default")
    if variant == "default":
        model = learning.learn_default_model(candidates, three_subjects.vectors, SUPERVISION, size=4)
    else:
        model = learning.learn_paper_model(variant, candidates, three_subjects.vectors, SUPERVISION, size=4)
    translator = Translator(model, three_subjects.vectors)
    graphs = translator.initial_graphs(candidates)
    maps = translator.translate(graphs, three_subjects.texts)

    assert (maps.chances.argmax(axis=1) == TRUTH)[HELD_OUT].mean() >= 0.8
    sizes = np.bincount(maps.concepts["row"].to_numpy(), minlength=60)
    assert len(maps.concepts.group_by(["row", "concept"]).aggregate([])) == len(maps.concepts)
    assert (np.bincount(maps.links["row"].to_numpy(), minlength=60) >= sizes - 1).all()
    if variant == "init":
        assert (sizes == graphs.sizes).all()
    elif variant in ("path", "neigh"):
        assert (sizes == 4).all()
    else:
        assert 1 <= sizes.min() <= sizes.max() <= 4


@pytest.mark.parametrize(("least", "is_changed"), [(900, False), (30, True)])
def test_only_enough_labels_change_the_pointer(three_subjects, monkeypatch, least, is_changed):
    monkeypatch.setattr(learning, "_LEAST_TO_GUIDE_THE_POINTER", least)
    monkeypatch.setattr(learning, "_LEAST_UPDATES", 2)
    model = learning.learn_default_model(three_subjects.candidates(), three_subjects.vectors, SUPERVISION)
    assert (
        np.array_equal(model.weights["pointer.key.weight"], starter_weights()["pointer.key.weight"])
        != is_changed
    )


def test_training_repeats_and_leaves_the_callers_random_state_alone(summaries):
    lesson = title_lesson(summaries.candidates(), NO_VECTORS, np.arange(16), np.ones((80, 1)))
    before = torch.get_rng_state()
    first, again, other = (
        train(MapModel({}, classes=1), [lesson], lesson, replace(QUICK, epochs=1), seed).weights
        for seed in (1, 1, 2)
    )
    assert torch.equal(before, torch.get_rng_state())
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["pointer.end"], other["pointer.end"])


def test_training_keeps_the_epoch_that_validated_best(three_subjects):
    batcher = Batcher(default_graphs(three_subjects.candidates()), three_subjects.vectors)
    lesson = learning.Lesson(batcher, EVERY, SUPERVISION.classes)
    contradicting = replace(lesson, classes=np.roll(lesson.classes, 1, axis=1))
    model = MapModel(starter_weights(), dimensions=8, classes=3, size=3)
    once, stopped = (
        train(model, [lesson], contradicting, replace(QUICK, epochs=epochs, patience=1)).weights
        for epochs in (1, 10**6)
    )
    assert all(np.array_equal(once[name], stopped[name]) for name in once)


def test_the_title_lesson_hides_the_title_and_rewards_what_it_said(three_subjects):
    lesson = title_lesson(three_subjects.candidates(), NO_VECTORS, EVERY, SUPERVISION.classes)
    graphs = lesson.batcher.graphs
    assert graphs.candidates.occurrences.sentence.min() == 1
    ids, documents = graphs.candidates.vocabulary.concepts, graphs.candidates.document[graphs.nodes]
    titles = [three_subjects.papers[document]["title"] for document in documents]
    said = np.array(
        [ids[c].replace("-", " ") in title for c, title in zip(graphs.concepts, titles, strict=True)]
    )
    assert lesson.worth[said].mean() > 2 * lesson.worth[~said].mean()


def test_var_ends_sooner_on_a_smaller_graph(summaries):
    model = MapModel({}, "var", 30, summaries.vectors.dimensions, 2)
    # With no preferences, each step's chance of ending is one in the places that are left.
    weights = {name: np.zeros_like(array) for name, array in weights_of(network_of(model)).items()}
    graphs = paper_graphs(summaries.candidates())
    batch = Batcher(graphs, summaries.vectors).batch(np.arange(80))
    picks = picker(replace(model, weights=weights))(batch)
    assert np.abs((picks.places >= 0).sum(axis=1) - graphs.sizes / 2).max() <= 1.5


def test_auto_is_a_gpu_only_where_there_is_one_and_a_wrong_device_is_named():
    assert find_device("auto").type == ("cuda" if torch.cuda.is_available() else "cpu")
    for name in ("abacus", "cuda:99", "meta"):
        with pytest.raises(DeviceError, match=name):
            find_device(name)
