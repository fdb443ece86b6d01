import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from conceptatlas_ml.papers.timeline import Timeline
from conceptatlas_ml.reading.standing import Papers, standing
from tests.ml.postings import postings_of

# Each paper's year, its one author, its venue and the term in its title.
PAPERS = st.lists(st.tuples(st.integers(2000, 2008), *[st.integers(0, 3)] * 3), min_size=1).map(sorted)


def papers_of(rows, citations=()):
    years, authors, venues, terms = np.array(rows).T
    none, ones, (citing, cited) = years * 0, np.ones(len(rows)), np.array(citations, int).reshape(-1, 2).T
    written, about = (
        csr_array((ones, (np.arange(len(rows)), each)), shape=(len(rows), 4)) for each in (authors, terms)
    )
    postings = map(postings_of, (written, about, about, about.T))
    return Papers(
        years,
        none,
        venues,
        none,
        none,
        none,
        none,
        none,
        citing,
        cited,
        none[:0],
        none[:0],
        *postings,
        Timeline.of(terms, years),
    )


def signals(rows, citations=(), until=9999):
    papers = papers_of(rows, citations)
    return standing(papers, papers.visible(until), until)


def test_a_paper_gains_from_its_authors_other_papers_and_not_from_itself():
    authors = signals([(2000, 0, 0, 0), (2000, 0, 0, 1), (2000, 1, 0, 2), *[(2001, 2, 0, 0)] * 5])["authors"]
    assert authors[1] > authors[0] == authors[2]


def test_a_paper_whose_terms_spread_is_ahead_of_one_whose_terms_fade():
    found = signals([(2000, 0, 0, 0), (2000, 0, 0, 1), (2000, 0, 0, 1), *[(2002, 0, 0, 0)] * 5])
    assert found["title_trend"][0] > 0 > found["title_trend"][1]
    assert found["title_uptake"][0] > found["title_uptake"][1] == 0


def test_no_citations_are_unknown_where_the_later_papers_have_no_references():
    found = signals([(2000, 0, 0, 0), (2001, 0, 0, 0), (2005, 0, 0, 0), (2006, 0, 0, 0)], [(1, 0)])
    assert found["coverage"][0] > 0 == found["coverage"][2]


@given(PAPERS, st.integers(0, 8), st.data())
def test_later_papers_and_their_citations_change_no_signal_of_an_earlier_year(rows, offset, data):
    until = rows[0][0] + offset
    then = [row for row in rows if row[0] <= until]
    pairs = data.draw(st.sets(st.tuples(*[st.integers(0, len(rows) - 1)] * 2)))
    citations = sorted((max(pair), min(pair)) for pair in pairs)
    now = signals(rows, citations, until)
    for name, values in signals(then, [pair for pair in citations if pair[0] < len(then)], until).items():
        np.testing.assert_allclose(now[name][: len(then)], values, atol=1e-5, err_msg=name)


def test_the_arrays_give_the_same_papers_back():
    arrays = papers_of([(2000, 0, 1, 2), (2001, 1, 1, 2)], [(1, 0)]).arrays()
    assert all(
        np.array_equal(arrays[name], values) for name, values in Papers.load(arrays.get).arrays().items()
    )
