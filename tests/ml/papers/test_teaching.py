import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.papers.roles import without_announcement
from conceptatlas_ml.papers.teaching import (
    IN_FULL,
    LEAST_WEIGHT,
    MOST_CONCEPTS,
    heading_share,
    lesson_weights,
    the_few,
)


def share(title, may_list=True):
    start = title.lower().index("silt traps")
    return heading_share(title, (start, start + len("silt traps")), [], may_list)


def test_a_title_is_less_about_a_term_the_more_it_narrows_it():
    titles = ["Silt traps (STs)", "Silt traps and weirs", "Silt traps explained", "Cleaning silt traps"]
    shares = list(map(share, titles))
    assert shares[0] == 1 and shares == sorted(set(shares), reverse=True)
    assert share("Silt traps and weirs", may_list=False) < shares[1]


def weights(titles, counts, whole=None):
    none = np.zeros(len(counts), int)
    return lesson_weights(
        np.array(titles),
        none,
        np.array(counts),
        np.array(whole or counts),
        none,
        np.arange(len(counts)),
        none + 1,
    )


def test_a_term_is_taught_under_its_heading_and_not_where_it_is_only_used():
    taught, used, passing = weights([1, 0, 0], [8, 12, 1])
    assert taught > used and taught > LEAST_WEIGHT > passing


def test_a_lesson_that_has_a_term_only_inside_a_longer_one_does_not_teach_it():
    assert weights([0.6], [24], whole=[1])[0] < LEAST_WEIGHT
    assert weights([0.6], [24], whole=[12])[0] > IN_FULL
    assert weights([1], [24], whole=[1])[0] > IN_FULL


def test_with_no_heading_only_the_lesson_that_dwells_most_on_a_term_teaches_it_in_part():
    first, most, later = weights([0, 0, 0], [1, 6, 5])
    assert first == later == 0 and LEAST_WEIGHT < most < IN_FULL


def test_of_two_like_lessons_the_earlier_teaches_the_term():
    first, second = weights([0.5, 0.5], [8, 8])
    assert first > second


@given(st.lists(st.tuples(st.integers(0, 2), st.floats(0, 1)), max_size=40))
def test_a_document_teaches_only_its_few_strongest_concepts(rows):
    document, given_weights = np.array(rows).reshape(-1, 2).T
    kept = the_few(document, given_weights)
    for each in range(3):
        own = sorted(given_weights[(document == each) & (given_weights >= LEAST_WEIGHT)])[-MOST_CONCEPTS:]
        assert sorted(kept[(document == each) & (kept > 0)]) == pytest.approx(own, abs=1e-3)


def test_a_term_among_the_words_that_announce_a_survey_is_not_its_subject():
    assert heading_share(without_announcement("A Survey"), (2, 8), [], False) == 0
