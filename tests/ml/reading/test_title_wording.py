from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.reading.title_wording import title_wording

TITLES = [
    "Silt pumps",
    "Draining ponds with silt pumping",
    "Evaluating a Silt-Pump",
    "Silt pumps for draining ponds",
    "Draining with care: the silt pump",
    "Silt pumps near Baltic fishing villages",
]


def test_a_term_may_be_a_titles_means_or_be_applied_in_it():
    wording = title_wording(TITLES, "silt pump")
    assert wording["means"].tolist() == [False, True, True, False, False, False]
    assert wording["applied"].tolist() == [False, False, False, True, False, False]


def test_words_that_other_titles_share_are_less_odd():
    wording = title_wording(TITLES, "silt pump")
    assert wording["odd_word"][3] < wording["odd_word"][5]
    assert wording["side_words"][0] < wording["side_words"][5]


@given(st.lists(st.text(max_size=30), max_size=4), st.text(min_size=1, max_size=12))
def test_any_titles_and_any_term_give_finite_signals(titles, term):
    for values in title_wording(titles, term).values():
        assert len(values) == len(titles) and all(abs(values * 1.0) < 100)
