import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from conceptatlas_ml.reading.objective import SAME_PAPER, Want, choose, themes

SCORES, UNLIKE, NO_THEMES = np.array([3.0, 2.9, 2.6, 2.5]), np.eye(4), np.zeros((4, 0))


def alike(first, second, likeness):
    matrix = np.eye(4)
    matrix[first, second] = matrix[second, first] = likeness
    return matrix


def test_a_want_is_met_as_often_as_it_asks_and_no_more():
    assert choose(SCORES, UNLIKE, [Want(np.array([0, 0, 1, 1], bool), 1, 2.0)], NO_THEMES, 3) == [2, 0, 1]


def test_a_paper_that_repeats_a_chosen_one_falls_behind():
    assert choose(SCORES, alike(0, 1, 0.8), [], NO_THEMES, 2) == [0, 2]


def test_a_theme_gains_a_second_paper_but_no_third():
    assert choose(SCORES, UNLIKE, [], np.array([[1.0], [0], [1], [1]]), 3) == [0, 2, 1]


def test_another_edition_of_what_the_reader_has_is_never_chosen():
    assert choose(SCORES, np.vstack([UNLIKE, [1, 0.95, 0, 0]]), [], NO_THEMES, 4) == [2, 3]


@given(arrays(float, (6, 6), elements=st.floats(0, 1)), st.integers(0, 8))
def test_no_choice_is_too_long_or_holds_a_paper_twice(values, size):
    likeness = np.maximum(np.minimum(values, values.T), np.eye(6))
    chosen = choose(values[0], likeness, [], values[:, :2], size)
    assert len(chosen) <= size
    assert (likeness[np.ix_(chosen, chosen)] >= SAME_PAPER).sum() == len(chosen)


def test_papers_go_to_the_theme_that_fits_them_and_a_lone_one_only_if_many_have_none():
    affinity = np.array([[0.9, 0, 0], [0.8, 0.4, 0], [0, 0.7, 0], [0, 0.6, 0], [0, 0, 0.9], [0, 0, 0]])
    assert themes(affinity, 3, 2).tolist() == [0, 0, 1, 1, -1, -1]
    assert themes(affinity, 3, 1).tolist() == [0, 0, 1, 1, 2, -1]


@given(arrays(float, (7, 5), elements=st.floats(0, 1)), st.integers(0, 4))
def test_every_theme_has_two_papers_or_more(affinity, most):
    named, sizes = np.unique([each for each in themes(affinity, most, 7) if each >= 0], return_counts=True)
    assert len(named) <= most and (sizes >= 2).all()
