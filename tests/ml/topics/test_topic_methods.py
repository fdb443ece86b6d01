import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csc_array, csr_array

from conceptatlas_ml.topics import bags
from conceptatlas_ml.topics.coherence import coherence, most_telling_first, pairwise_npmi
from conceptatlas_ml.topics.inference import fits, infer_mixtures
from conceptatlas_ml.topics.lda import fit_topics, topics_for
from conceptatlas_ml.topics.naming import Candidates, name_topics
from conceptatlas_ml.topics.seeds import seed_topics
from conceptatlas_ml.topics.themes import MOST_THEMES, themes_of

TWO_SUBJECTS = csr_array(np.array([[2.0, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 2]] * 16))


@pytest.mark.parametrize("library", ["tomotopy", "gensim"])
def test_two_subjects_with_no_phrase_in_common_become_two_topics(library):
    counts = fit_topics(TWO_SUBJECTS, topics=2, seed=0, library=library).counts.toarray()
    assert sorted(np.flatnonzero(topic > 2).tolist() for topic in counts) == [[0, 1, 2], [3, 4, 5]]


def test_there_are_never_more_topics_than_documents():
    assert fit_topics(TWO_SUBJECTS[:2], topics=50, seed=0, library="tomotopy").counts.shape[0] <= 2
    assert [topics_for(size) for size in (1, 200, 10_000, 10**7)] == [1, 14, 100, 250]


def test_a_mixture_follows_the_tokens_and_context_settles_a_shared_phrase():
    counts = csr_array(np.array([[10.0, 0, 10], [0, 10, 10]]))
    documents = csr_array(np.array([[3.0, 1, 0], [0, 5, 1], [0, 0, 0]]))
    mixtures = infer_mixtures(documents, counts, np.array([0.1, 0.1])).toarray()
    assert mixtures[0] == pytest.approx([0.75, 0.25])
    assert mixtures[1] == pytest.approx([0, 1], abs=0.01)
    assert not mixtures[2].any()


@given(arrays(float, (5, 6), elements=st.integers(0, 3)), arrays(float, (4, 6), elements=st.integers(0, 9)))
def test_a_mixture_sums_to_one_at_most_and_does_not_depend_on_the_other_documents(documents, counts):
    alpha = np.full(4, 0.1)
    together = infer_mixtures(csr_array(documents), csr_array(counts), alpha).toarray()
    alone = infer_mixtures(csr_array(documents[:1]), csr_array(counts), alpha).toarray()
    assert (together.sum(axis=1) <= 1 + 1e-9).all()
    assert ((together.sum(axis=1) > 0) == (documents @ counts.sum(axis=0) > 0)).all()
    assert together[0] == pytest.approx(alone[0])


def test_coherence_matches_a_count_on_paper():
    uses = csc_array(np.array([[1, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 1]]))
    assert coherence(pairwise_npmi(uses, [0, 1])) == pytest.approx(math.log(0.5 / (0.75 * 0.5)) / math.log(2))
    assert coherence(pairwise_npmi(uses, [0, 2])) == -1


def test_a_sample_stops_at_its_tokens_and_skips_empty_documents(monkeypatch):
    monkeypatch.setattr(bags, "SAMPLE_TOKENS", 50)
    tokens = np.array([0, 10] * 50)
    assert tokens[bags.sample_rows(tokens, seed=0)].tolist() == [10] * 5


def test_a_phrase_of_the_whole_field_comes_after_those_that_mark_the_topic():
    uses = csc_array(np.array([[1, 1, 1], [1, 1, 1], [1, 0, 0], [1, 0, 0]]))
    order = most_telling_first(np.array([9.0, 4.0, 1.0]), pairwise_npmi(uses, [0, 1, 2]))
    assert order[-1] == 0


@pytest.mark.parametrize("counts", [[], [3.0], [3.0, 2.0, 1.0]])
def test_phrases_that_never_meet_keep_their_order(counts):
    npmi = 2 * np.eye(len(counts)) - 1
    assert most_telling_first(np.array(counts), npmi).tolist() == list(range(len(counts)))


def test_phrases_that_keep_company_start_in_one_topic():
    starts = seed_topics(csr_array(np.kron(np.eye(4), np.ones((5, 3)))), topics=4)
    assert sorted([phrase for phrase in starts if starts[phrase] == topic] for topic in range(4)) == [
        list(range(first, first + 3)) for first in (0, 3, 6, 9)
    ]


def test_a_phrase_inside_another_is_not_counted_again():
    document, start, end = np.array([[0, 5, 9], [0, 0, 9], [0, 0, 4], [0, 12, 15], [1, 5, 9]]).T
    assert bags.outermost(document, start, end).tolist() == [1, 3, 4]


def test_one_known_word_among_many_does_not_place_a_paper():
    words, totals = csr_array(np.array([[1.0, 0], [3, 0], [0, 3]])), np.array([20, 4, 4])
    found = fits(csr_array(np.array([[1.0, 0]] * 3)), words, totals, csr_array(np.eye(2)))
    assert found.tolist() == [False, True, False]


def names_of(*topics):
    """A topic gives each phrase a mark for each of its four typical papers that is about it."""
    about = [
        np.array([[mark == "x" for mark in marks] for marks in topic.values()], float) for topic in topics
    ]
    candidates = [
        Candidates(list(t), a.reshape(-1, 4), np.ones(len(t))) for t, a in zip(topics, about, strict=True)
    ]
    return [name for name, _ in name_topics(candidates)]


def test_a_name_takes_a_second_phrase_only_for_the_papers_that_the_first_leaves_out():
    one = {"parallel corpus": "x...", "word alignment": "xxxx", "word aligner": "xxx."}
    two = {"hate speech": "xx..", "offensive language": "..xx"}
    assert names_of(one, two) == ["word alignment", "hate speech and offensive language"]


def test_a_phrase_alone_names_the_topic_that_has_least_to_add():
    narrow, broad = {"parsing": "xxxx", "treebank": "xxx."}, {"parsing": "xxxx", "grammar": "x..."}
    assert names_of(narrow, broad) == ["parsing and treebank", "parsing"]


def test_the_topics_that_stand_best_for_others_become_the_themes():
    groups = np.arange(5 * MOST_THEMES) // 5
    covers = (groups[:, None] == groups) * np.tile([0.3, 0.3, 0.8, 0.3, 0.3], MOST_THEMES)[:, None]
    assert themes_of(covers, np.ones(len(groups))).tolist() == (5 * groups + 2).tolist()


@given(arrays(float, (7, 7), elements=st.floats(0, 1)), arrays(float, 7, elements=st.integers(0, 3)))
def test_a_theme_has_papers_and_is_under_no_other(covers, sizes):
    theme = themes_of(covers, sizes)
    under = np.flatnonzero(theme != np.arange(7))
    assert (theme[theme] == theme).all()
    assert sizes[theme[under]].all() and covers[theme[under], under].all()


@given(
    st.lists(st.lists(st.sampled_from(["parsing", "word sense", "tagging", "word"]), max_size=3), max_size=6)
)
def test_no_two_topics_share_a_name_and_none_is_empty(topics):
    names = names_of(*(dict.fromkeys(phrases, "xx..") for phrases in topics))
    assert len(set(names)) == len(topics)
    assert all(names)
