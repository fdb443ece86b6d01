import numpy as np
import pytest
from scipy.sparse import csr_array

from conceptatlas_ml.retrieval.name_vectors import NameVectors, as_levels
from conceptatlas_ml.retrieval.postings import Postings

# The last concept has no vector, as when an edit merged others into one that was in no map.
NAMES = NameVectors(as_levels(np.array([[0.2, 0], [0, 5], [0, 0]])))
MAPS = Postings.of_rows(csr_array(np.array([[1, 1, 0], [1, 0, 0], [0.1, 0, 0], [0, 0, 0], [0, 0, 1]])))


def matches(*asked):
    return NAMES.match(MAPS, np.arange(5), np.array(asked, np.float32))


def test_each_word_takes_its_own_nearest_concept_and_counts_by_its_length():
    both, first, *_ = matches([3, 0], [0, 1])
    assert both == pytest.approx(1, abs=0.01)
    assert first == pytest.approx(0.75, abs=0.06)


def test_a_minor_concept_matches_less_and_an_empty_map_not_at_all():
    _, major, minor, empty, unnamed = matches([1, 0])
    assert major > minor > 0.5
    assert empty == 0 <= unnamed < 0.15


def test_words_of_no_weight_and_a_search_with_no_hits_give_no_score():
    assert matches([0, 0]).tolist() == [0] * 5
    assert not len(NAMES.match(MAPS, np.arange(0), np.ones((1, 2), np.float32)))
