import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from conceptatlas_ml.papers.introductions import Mentions, Uses, introductions
from conceptatlas_ml.papers.timeline import UNDATED, Timeline

NAMES, IN_TITLE, USES = "Dredge: lifting silt\n", "Ponds and Dredge\n", "Ponds\nWe use Dredge."


def introducers(papers, citations=()):
    """For papers that all use "Dredge", as (year, text)."""
    years, texts = np.array([year for year, _ in papers], np.int16), [text for _, text in papers]
    rows = np.arange(len(papers))
    uses = Uses(rows, rows * 0, np.array(["Dredge" in text.partition("\n")[0] for text in texts], bool))
    places = [(row, *found.span()) for row, text in enumerate(texts) for found in re.finditer("Dredge", text)]
    ends = np.array(citations, int).reshape(-1, 2).T
    found, _, weights = introductions(
        uses,
        Mentions(*np.array(places, int).reshape(-1, 3).T),
        csr_array((np.ones(len(citations)), tuple(ends)), shape=(len(rows), len(rows))),
        years=years,
        texts=texts,
        is_name=np.array([True]),
        eligible=rows >= 0,
    )
    assert ((weights > 0) & (weights <= 1)).all()
    return found.tolist()


def test_the_paper_that_names_what_others_take_up_introduced_it():
    assert introducers([(2019, USES), (2019, NAMES), (2020, USES)]) == [1]


def test_the_first_title_is_only_the_earliest():
    assert introducers([(2019, IN_TITLE), (2020, USES), (2021, USES)]) == []


def test_the_paper_that_a_terms_users_cite_introduced_it_even_if_they_are_few_among_those_with_no_references():
    papers = [(2019, USES), (2019, IN_TITLE), *[(2020, USES)] * 40]
    assert introducers(papers, [(citing, 0) for citing in range(2, 8)]) == [0]
    assert introducers(papers, [(2, 0)]) == []


def test_an_old_namesake_that_nobody_took_up_introduced_nothing():
    assert introducers([(2010, NAMES), *[(2018, USES)] * 60]) == []


def test_a_few_uses_of_the_preprint_do_not_take_the_credit_away():
    assert introducers([(2018, USES), (2019, NAMES), *[(2020, USES)] * 60]) == [1]


def test_a_name_that_was_in_use_is_not_introduced_again():
    assert introducers([*[(2015, USES)] * 10, (2019, NAMES), *[(2020, USES)] * 10]) == []


def test_in_a_crowd_a_title_alone_is_not_enough():
    crowd = [(2020, USES)] * 40
    assert introducers([(2020, NAMES), *crowd]) == []
    assert introducers([(2020, NAMES + "We introduce Dredge, a tool."), *crowd]) == [0]


def test_a_name_counts_without_years():
    assert introducers([(UNDATED, USES), (UNDATED, NAMES)]) == [1]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9))), st.integers(-1, 10), st.integers(-1, 10))
def test_a_timeline_counts_the_events_in_a_span(events, first, last):
    subjects, years = np.array(events, int).reshape(-1, 2).T
    expected = [sum(s == subject and first <= y <= last for s, y in events) for subject in range(4)]
    assert Timeline.of(subjects, years).count(np.arange(4), first, last).tolist() == expected
