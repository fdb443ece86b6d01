import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.reading.within_subject import closeness, earliness, expertise, following
from conceptatlas_ml.retrieval.bm25 import WordIndex, count_terms
from conceptatlas_ml.retrieval.postings import Postings

ROWS, RELEVANCE = np.arange(4), np.ones(4)


def postings(rows):
    return Postings.of_rows(csr_array(np.array(rows, float)))


def test_a_paper_that_later_ones_resemble_has_a_following():
    titles = ["silt dredging", "silt colour", "silt dredging pumps", "silt dredging barges"]
    words = WordIndex.build(count_terms(titles, [""] * 4))
    followed, ignored, *latest = following(ROWS, ROWS, RELEVANCE, np.array([2000, 2000, 2005, 2005]), words)
    assert followed > ignored
    assert latest == [0, 0]


def test_expertise_counts_the_authors_other_papers_on_the_subject():
    authors = postings([[1, 0], [1, 0], [0, 1], [0, 1]])
    scores = expertise(ROWS, np.array([1, 1, 1, 0.1]), authors)
    assert scores[0] == scores[1] > scores[2] == 0


def test_a_use_of_the_term_in_another_field_is_out_of_focus():
    scores = closeness(ROWS, ROWS, RELEVANCE, postings([[1, 0], [1, 0], [1, 0], [0, 1]]))
    np.testing.assert_allclose(scores, np.array([3, 3, 3, 1]) / 10**0.5)


def test_only_the_first_half_of_a_subject_is_early():
    scores = earliness(ROWS, RELEVANCE, np.array([2000, 2001, 2002, 2003]))
    assert scores[0] > scores[1] > scores[2] == scores[3] == 0
