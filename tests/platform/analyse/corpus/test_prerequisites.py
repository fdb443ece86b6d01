import re

import numpy as np
import pytest

from benchmarks.intervals import mean_interval, paired_interval, ratio_interval
from benchmarks.quality.prerequisites import area_under_curve
from benchmarks.quality.topic_dependencies import strongest
from conceptatlas.analyse.corpus.relation_tables import read_edges
from conceptatlas.ask.pair_scores import PairScores
from conceptatlas.ask.prerequisites import dependency_scores, prerequisites
from conceptatlas.errors import InputError, NotFoundError
from conceptatlas_ml.dependencies.learned.features import described
from conceptatlas_ml.dependencies.learned.model import DIRECT, shipped_model

KNOWN_ORDER = [
    ("machine translation", "neural machine translation"),
    ("hidden Markov model", "conditional random field"),
    ("language model", "BERT"),
    ("Transformer", "BERT"),
    ("recurrent neural network", "attention mechanism"),
]


@pytest.mark.parametrize(("prerequisite", "concept"), KNOWN_ORDER)
def test_the_example_atlas_knows_the_textbook_order(example_snapshot, prerequisite, concept):
    found = prerequisites(example_snapshot, concept)
    assert example_snapshot.names.concept_id(prerequisite) in [each.id for each in found]
    assert [each.weight for each in found] == sorted((each.weight for each in found), reverse=True)
    forward, backward = dependency_scores(
        example_snapshot, [(prerequisite, concept), (concept, prerequisite)]
    )
    assert forward > backward


@pytest.mark.parametrize(
    ("basic", "advanced"),
    [("neural network", "BERT"), ("language model", "GPT-3")],
)
def test_a_foundation_has_a_far_lower_level_than_late_work_on_it(example_snapshot, basic, advanced):
    level = example_snapshot.artifacts["concept_relations"].table("levels")["level"].to_pylist()
    assert (
        level[example_snapshot.names.concept(advanced)] > level[example_snapshot.names.concept(basic)] + 0.15
    )


def test_an_edge_is_likely_and_its_reason_counts_as_the_corpus_does(example_snapshot):
    present = example_snapshot.corpus.matrix("uses", "count").toarray() > 0
    edges = example_snapshot.artifacts["concept_relations"].table("depends_on").to_pylist()
    assert min(edge["weight"] for edge in edges) >= 0.5
    counted = [
        (edge, stated)
        for edge in edges
        if (stated := re.match(r"Of the (\d+) .*”, (\d+) also", edge["reason"]))
    ]
    assert len(counted) > 50
    for edge, stated in counted:
        ours, theirs = present[:, edge["source"]], present[:, edge["target"]]
        assert (int(stated[1]), int(stated[2])) == (ours.sum(), (ours & theirs).sum())


def test_the_edges_and_the_scores_come_from_one_model(example_snapshot):
    edges = read_edges(example_snapshot.artifacts["concept_relations"], "depends_on")
    chances = shipped_model().chances(described(example_snapshot.load(PairScores).library, edges))
    assert chances[:, DIRECT] == pytest.approx(edges.weight, abs=0.002)


def test_any_two_known_names_get_a_score_and_an_unknown_one_gets_none(example_snapshot):
    pairs = [
        ("ROUGE", "Gibbs sampling"),
        ("astrolabe", "BERT"),
        ("hidden-Markov models", "CRF"),
        ("BERT", "bert"),
    ]
    unrelated, unknown, related, itself = dependency_scores(example_snapshot, pairs)
    assert unknown is None
    assert itself == 0 < unrelated < related < 1
    assert dependency_scores(example_snapshot, []) == []


def test_a_score_does_not_depend_on_the_other_pairs_asked_for(example_snapshot):
    alone = [dependency_scores(example_snapshot, [pair])[0] for pair in KNOWN_ORDER]
    assert dependency_scores(example_snapshot, KNOWN_ORDER) == pytest.approx(alone, abs=1e-5)


def test_an_unknown_concept_is_refused_with_near_matches(example_snapshot):
    with pytest.raises(NotFoundError, match="dependency parsing"):
        prerequisites(example_snapshot, "dependancy parsing")


def test_the_benchmarks_measures_share_ties_evenly():
    assert area_under_curve(np.array([True, True, False, False]), np.array([3.0, 1, 1, 2])) == 2.5 / 4
    assert strongest(np.array([3.0, 2, 2, 0]), 2).tolist() == [1, 0.5, 0.5, 0]


def test_an_interval_is_as_wide_as_the_standard_error_says():
    interval = mean_interval([0, 1] * 200)
    assert (interval.low, interval.value, interval.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.006)
    assert f"{paired_interval([3, 9, 5], [2, 8, 4]):.1f}" == "1.0 [1.0, 1.0]"
    assert ratio_interval([1, 0], [1, 3]).value == 0.25


def test_a_pair_that_is_not_two_names_is_refused(example_snapshot):
    with pytest.raises(InputError, match="Pair 2 is 'ab'"):
        dependency_scores(example_snapshot, [("BERT", "ROUGE"), "ab"])


def test_scores_follow_the_users_edits(own_atlas):
    own_atlas.edit("require", "BM25", "Gibbs sampling")
    own_atlas.edit("forbid", "BERT", "language model")
    pairs = [("Gibbs sampling", "BM25"), ("BM25", "Gibbs sampling"), ("language model", "BERT")]
    assert own_atlas.dependency_scores(pairs) == [1, 0, 0]
