import numpy as np
import pytest

from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned.repeats import REPEATED_WORD, without_repeats
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms


def test_prerequisites_name_each_thing_once():
    proposed = {
        "pretrained-transformer": (10, 0.9),
        "transformer": (900, 0.3),
        "neural-network": (900, 0.8),
        "recurrent-neural-network": (400, 0.7),
        "attention-mechanism": (300, 0.6),
        "attention": (900, 0.5),
        "dependency-parsing": (300, 0.4),
        "dependency-parser": (300, 0.2),
    }
    ids = [*proposed, "bert"]
    papers, weights = np.array(list(proposed.values())).T
    edges = Edges(np.full(8, 8), np.arange(8), weights)
    kept = without_repeats(edges, Wordforms(ids), np.append(papers, 500), np.ones(9, bool))
    assert {ids[target]: weight for target, weight in zip(kept.target, kept.weight, strict=True)} == {
        "transformer": 0.9,
        "neural-network": 0.8,
        "recurrent-neural-network": 0.7,
        "attention-mechanism": 0.6,
        "dependency-parsing": 0.4,
    }


def kept_of(concept, weights):
    ids = [*weights, concept]
    edges = Edges(np.full(len(weights), len(weights)), np.arange(len(weights)), np.array([*weights.values()]))
    kept = without_repeats(edges, Wordforms(ids), np.full(len(ids), 50), np.ones(len(ids), bool))
    return {ids[target]: weight for target, weight in zip(kept.target, kept.weight, strict=True)}


@pytest.mark.parametrize(
    "names",
    [
        ("topic-model", "topic-modeling"),
        ("part-of-speech-tagger", "part-of-speech-tagging"),
        ("text-summarizer", "text-summarization"),
        ("motion-planner", "motion-planning"),
        ("hmm", "hidden-markov-model"),
    ],
)
def test_another_name_for_the_concept_is_no_prerequisite(names):
    assert kept_of(names[0], {names[1]: 0.9}) == kept_of(names[1], {names[0]: 0.9}) == {}
    assert kept_of("other", {names[0]: 0.5, names[1]: 0.9}) == {names[1]: 0.9}


@pytest.mark.parametrize(
    "names", [("transformer", "translation"), ("compiler", "compression"), ("hmm", "markov-model")]
)
def test_names_that_only_look_alike_are_no_synonyms(names):
    assert kept_of(names[0], {names[1]: 0.9}) == {names[1]: 0.9}


def test_a_third_prerequisite_with_one_word_gives_way():
    proposed = {"repeated-game": 0.9, "zero-sum-game": 0.8, "matrix-game": 0.7, "markov-chain": 0.6}
    assert kept_of("fictitious-play", proposed) == proposed | {"matrix-game": 0.7 * REPEATED_WORD}


def test_an_everyday_word_does_not_take_over_from_a_term_that_ends_in_it():
    edges = Edges(np.array([2, 2]), np.array([0, 1]), np.array([0.9, 0.2]))
    forms = Wordforms(["pretrained-model", "model", "bert"])
    kept = without_repeats(edges, forms, np.array([10, 9000, 500]), np.array([True, False, True]))
    assert kept.weight.tolist() == [0.9, 0.2]
