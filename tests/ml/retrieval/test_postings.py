import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.retrieval.postings import Postings, best
from conceptatlas_ml.retrieval.segments import WithKeys, WithMembers
from tests.ml.postings import postings_of

matrices = st.lists(st.lists(st.integers(0, 4), min_size=4, max_size=4), max_size=5).map(
    lambda rows: np.reshape(rows, (-1, 4)) / 4
)


@given(matrices, matrices, st.randoms())
def test_a_segment_gives_the_lists_of_the_changed_matrix_either_way_round(old, new, draw):
    replaced = draw.sample(range(len(old)), draw.randint(0, min(len(old), len(new))))
    rows = [*replaced, *range(len(old), len(old) + len(new) - len(replaced))]
    rows = np.array(draw.sample(rows, len(rows)), int)
    narrow, whole = old[:, :3], np.zeros((len(old) + len(new) - len(replaced), 4))
    whole[: len(old), :3], whole[rows] = narrow, new
    by_row = WithKeys(postings_of(narrow), rows, postings_of(new))
    by_column = WithMembers(postings_of(narrow).transposed(3), rows, postings_of(new).transposed(4), len(old))
    for lists, matrix in ((by_row, whole), (by_column, whole.T)):
        assert len(lists) == len(matrix)
        for key, row in enumerate(matrix):
            assert [each.tolist() for each in lists.of(key)] == [
                row.nonzero()[0].tolist(),
                row[row > 0].tolist(),
            ]
        keys = np.array(draw.choices(range(len(matrix)), k=len(matrix)), int)
        assert lists.sizes(keys).tolist() == np.count_nonzero(matrix[keys], axis=1).tolist()
        owners, members, weights = lists.entries(keys)
        found = np.zeros_like(matrix)
        np.add.at(found, (owners, members), weights)
        assert found.tolist() == matrix[keys].tolist()


@pytest.mark.parametrize("greatest", [3, 2**16, 2**24 - 1, 2**24, 2**31 - 1])
def test_any_member_fits_and_no_weight_falls_to_nothing(greatest):
    members, weights = np.array([0, 1, greatest]), np.array([1e-9, 0.3, 1])
    small = Postings.of_entries(1, np.zeros(1, int), np.array([2]), np.array([0.7]))
    joined = Postings.joined([Postings.of_entries(1, np.zeros(3, int), members, weights), small])
    stored = Postings.load(joined.arrays("x").__getitem__, "x")
    owners, found, weighed = stored.entries(np.array([0, 1]))
    assert (owners.tolist(), found.tolist()) == ([0, 0, 0, 1], [*members, 2])
    assert weighed == pytest.approx([*weights, 0.7], abs=1 / 256) and weighed.min() > 0
    assert stored.cells.itemsize == (4 if greatest < 2**24 else 8)


@given(st.lists(st.integers(-1, 6), max_size=200), st.integers(0, 8))
def test_the_best_are_the_highest_positive_scores_and_of_equals_the_first(scores, count):
    wanted = sorted(
        (place for place, score in enumerate(scores) if score > 0), key=lambda place: -scores[place]
    )
    assert best(np.array(scores, float), count).tolist() == wanted[:count]
