import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.reading.claims import Mentions, Uses, citing_uses, find_claims
from conceptatlas_ml.reading.importance import influence
from conceptatlas_ml.reading.introductions import uptake_of
from conceptatlas_ml.reading.timeline import UNDATED, Timeline, last_year

NAMES, IN_TITLE, USES = "Dredge: lifting silt\n", "Ponds and Dredge\n", "Ponds\nWe use Dredge."


def judged(papers, until=None, citations=()):
    """For papers that all use "Dredge", as (year, text): the introducers, the earliest, and the influences."""
    years, texts = np.array([year for year, _ in papers], np.int16), [text for _, text in papers]
    rows = np.arange(len(papers))
    uses = Uses(rows, rows * 0, np.array(["Dredge" in text.partition("\n")[0] for text in texts], bool))
    places = [(row, *found.span()) for row, text in enumerate(texts) for found in re.finditer("Dredge", text)]
    timeline = Timeline.of(uses.concept, years)
    mentions = Mentions(*np.array(places, int).reshape(-1, 3).T)
    claims = find_claims(
        uses, mentions, timeline, years=years, texts=texts, is_name=np.array([True]), eligible=rows >= 0
    )
    citing, cited = np.array(citations, int).reshape(-1, 2).T
    uptake = uptake_of(claims, timeline, citing_uses(claims, uses, citing, cited, years), last_year(until))
    return (
        claims.document[uptake.introduced > 0].tolist(),
        claims.document[uptake.earliest].tolist(),
        influence(claims, uptake, len(papers)).tolist(),
    )


def test_the_paper_that_names_what_others_take_up_introduced_it():
    assert judged([(2019, USES), (2019, NAMES), (2020, USES)])[0] == [1]


def test_the_first_title_is_only_the_earliest():
    assert judged([(2019, IN_TITLE), (2020, USES), (2021, USES)])[:2] == ([], [0])


def test_citations_from_the_users_of_a_term_make_the_first_title_its_introducer():
    papers = [(2019, IN_TITLE), *[(2020, USES)] * 4]
    assert judged(papers, citations=[(1, 0), (2, 0), (3, 0)])[0] == [0]
    assert judged(papers, citations=[(1, 0)])[0] == []


def test_an_old_namesake_that_nobody_took_up_introduced_nothing():
    introducers, earliest, influences = judged([(2010, NAMES), *[(2018, USES)] * 60])
    assert (introducers, earliest, influences[0]) == ([], [], 0)


def test_a_few_uses_of_the_preprint_do_not_take_the_credit_away():
    assert judged([(2018, USES), (2019, NAMES), *[(2020, USES)] * 60])[0] == [1]


def test_a_name_that_was_in_use_is_not_introduced_again():
    assert judged([*[(2015, USES)] * 10, (2019, NAMES), *[(2020, USES)] * 10])[0] == []


def test_in_a_crowd_a_title_alone_is_not_enough():
    crowd = [(2020, USES)] * 40
    assert judged([(2020, NAMES), *crowd])[0] == []
    assert judged([(2020, NAMES + "We introduce Dredge, a tool."), *crowd])[0] == [0]


def test_a_name_counts_without_years():
    assert judged([(UNDATED, USES), (UNDATED, NAMES)])[:2] == ([1], [])


PAPERS = st.lists(st.tuples(st.integers(2000, 2012), st.sampled_from([NAMES, IN_TITLE, USES])), min_size=1)


@given(PAPERS, st.integers(2000, 2012))
def test_until_gives_what_the_papers_of_that_time_alone_would_give(papers, until):
    papers = [(2000, USES), *sorted(papers)][len(papers) % 2 :]
    then = [paper for paper in papers if paper[0] <= until]
    introducers, earliest, influences = judged(papers, until)
    assert (introducers, earliest, influences[: len(then)]) == judged(then)
    assert not any(influences[len(then) :])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9))), st.integers(-1, 10), st.integers(-1, 10))
def test_a_timeline_counts_the_events_in_a_span(events, first, last):
    subjects, years = np.array(events, int).reshape(-1, 2).T
    expected = [sum(s == subject and first <= y <= last for s, y in events) for subject in range(4)]
    assert Timeline.of(subjects, years).count(np.arange(4), first, last).tolist() == expected
