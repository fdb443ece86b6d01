import math

import pytest

from conceptatlas.ask.search.evaluation import by_query

GRADES = {"a": 3, "b": 1, "c": 0, "d": 0.5, "spam": -1}


def test_grades_may_be_negative_or_fractions_and_a_query_may_find_nothing():
    ideal = 3 + 1 / math.log2(3) + 0.5 / 2
    found, nothing = by_query({"q": ["spam", "new", "a"], "r": []}, {"q": GRADES, "r": GRADES})
    assert found == pytest.approx([1.5 / ideal, 1 / 3, 1 / 3], abs=1e-3)
    assert nothing.tolist() == [0, 0, 0]
