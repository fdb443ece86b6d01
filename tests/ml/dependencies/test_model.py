import numpy as np
import pytest

from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned.consensus import consensus
from conceptatlas_ml.dependencies.learned.model import FEATURE_LIMIT, Regression, Trees

TREES = Trees(["x", "y"], [[0, 1], [1]], [[0.5, 2.0], [0.0]], [[1, 2, 3, 4], [10, 20]])


@pytest.mark.parametrize("copies", [0, 1, 20_000])
def test_trees_add_the_leaves_that_their_answers_spell(copies):
    features = {"y": np.tile([0, 1, 3, 3], copies), "x": np.tile([0.5, 1, 0, 1], copies)}
    assert TREES.log_odds(features).tolist() == [11, 22, 23, 24] * copies


def test_a_regression_limits_a_feature_that_is_off_the_scale():
    scorer = Regression(["x"], means=[1], scales=[2], weights=[3], bias=1)
    assert scorer.log_odds({"x": np.array([3, 1e9])}).tolist() == [4, 3 * FEATURE_LIMIT + 1]


def test_consensus_sees_what_a_concepts_prerequisites_and_dependants_need():
    # 0 needs 1, which needs 2. 4 needs 0 and 3.
    scored = Edges(
        np.array([0, 0, 0, 1, 4, 4]), np.array([1, 2, 3, 2, 0, 3]), np.array([0.8, 0.1, 0.1, 0.8, 0.64, 0.25])
    )
    features = consensus(scored, 5)
    assert features["needed_by_prerequisites"][:3] == pytest.approx([0, 0.8, 0])
    assert features["needed_by_dependants"][:3] == pytest.approx([0, 0, 0.5])
    assert features["first_of_best"][:3] == pytest.approx([1, 0.125, 0.125], abs=1e-5)
