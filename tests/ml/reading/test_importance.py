import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from conceptatlas_ml.reading.claims import Uses
from conceptatlas_ml.reading.importance import Community
from conceptatlas_ml.reading.text_citations import cited_keys, key_of, text_citations
from conceptatlas_ml.reading.timeline import Timeline
from conceptatlas_ml.reading.trend import TREND_YEARS, trends
from conceptatlas_ml.retrieval.postings import Postings

# Each paper's year, its one author or term, its venue, and its impact.
PAPERS = st.lists(st.tuples(st.integers(2000, 2008), *[st.integers(0, 3)] * 3), min_size=1).map(sorted)


def standing(papers, until=9999):
    years, authors, venues, impact = np.array(papers).T
    community = Community(np.arange(len(years)), authors, years, venues, venues * 0, years <= until)
    return community.standing(impact * 1.0)


def trend(papers, until):
    years, terms = np.array(papers).T[:2]
    rows = np.arange(len(years))
    by_lag = trends(Uses(rows, terms, rows % 2 == 0), Timeline.of(terms, years), years)
    return by_lag[np.clip(until - years, 0, TREND_YEARS), rows]


def test_a_paper_gains_from_its_authors_other_papers_and_not_from_itself():
    signals = standing([(2000, 0, 0, 3), (2000, 0, 0, 0), (2000, 1, 0, 0)])
    assert signals["authors"][1] > signals["authors"][0] == signals["authors"][2]


def test_a_venue_stands_as_high_as_its_authors():
    signals = standing([(2000, 0, 1, 3), (2000, 0, 1, 3), (2000, 1, 1, 0), (2000, 2, 2, 0)])
    assert signals["venue"][2] > 0 > signals["venue"][3]


def test_a_paper_whose_terms_spread_is_ahead_of_one_whose_terms_fade():
    first, second, *_ = trend([(2000, 0), (2000, 1), (2000, 1), *[(2002, 0)] * 5], 2005)
    assert first > 0 > second


@given(PAPERS, st.integers(0, 8))
def test_later_papers_change_no_signal_of_an_earlier_year(papers, offset):
    until = papers[0][0] + offset
    then = [paper for paper in papers if paper[0] <= until]
    for name, values in standing(then).items():
        np.testing.assert_allclose(standing(papers, until)[name][: len(then)], values, atol=1e-9)
    np.testing.assert_allclose(trend(papers, until)[: len(then)], trend(then, until), atol=1e-6)


def test_citations_are_found_in_their_usual_forms():
    text = (
        "As in Luong et al. (2015a), and (Chen and Manning, 2014; Müller 2003), but not in 2016, or (2017)."
    )
    assert cited_keys(text) == {("luong", "et al", 2015), ("chen", "manning", 2014), ("müller", "", 2003)}
    assert key_of(["Danqi Chen", "Chris Manning"], 2014) in cited_keys(text)


def test_a_citation_goes_to_the_namesake_on_the_same_subject_or_to_none():
    keys = [("wang", "", 2010), ("wang", "", 2010), ("lee", "", 2012), ("kim", "", 2012)]
    about = Postings.of_rows(csr_array([[0.8, 0, 0], [0, 0.8, 0], [0, 0.3, 0], [0, 0, 0.3]]))
    citing, cited = text_citations({2: {keys[0]}, 3: {keys[0]}}, dict(enumerate(keys)), about)
    assert (citing.tolist(), cited.tolist()) == ([2], [1])
