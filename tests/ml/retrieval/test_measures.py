import math

import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from conceptatlas_ml.retrieval.measures import mean_interval, ndcg, recall, reciprocal_rank

GRADES = {"a": 3, "b": 1, "c": 0, "d": 2, "spam": -1}


def test_ndcg_agrees_with_scikit_learn():
    expected = ndcg_score([[3, 1, 0, 2]], [[2, 4, 3, 1]], k=3)
    assert ndcg(["b", "c", "a", "d"], GRADES, 3) == pytest.approx(expected)


def test_a_negative_grade_and_an_unjudged_document_gain_nothing():
    ideal = 3 + 2 / math.log2(3) + 1 / 2
    assert ndcg(["spam", "new", "a"], GRADES, 10) == pytest.approx(1.5 / ideal)


def test_recall_and_reciprocal_rank_stop_at_their_depth():
    assert recall(["c", "b", "a"], GRADES, 2) == pytest.approx(1 / 3)
    assert reciprocal_rank(["c", "b", "a"], GRADES, 2) == 0.5
    assert reciprocal_rank(["c", "b", "a"], GRADES, 1) == 0


def test_the_interval_is_about_two_standard_errors_each_way():
    assert mean_interval(np.tile([0.0, 1.0], 200)) == pytest.approx((0.451, 0.549), abs=0.006)
