import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from conceptatlas_ml.retrieval.bm25 import WordIndex, count_terms
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words, words_of
from tests.ml.postings import postings_of


def index_of(titles, bodies=None):
    return WordIndex.build(lambda: [count_terms(titles, bodies or [""] * len(titles))])


def scores(index, query):
    return index.scores(*index.terms_of(query_words(query)))


def test_a_score_worked_out_by_hand():
    index = index_of(["cat", "dog"], ["cat cat bird", "bird"])
    frequency = 2 * 1 + 2 / (0.25 + 0.75 * 3 / 2)
    assert scores(index, "cats") == pytest.approx([math.log(2) * frequency / (frequency + 1.5), 0], rel=1e-3)


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("Schrödinger's équation", "SCHRODINGER"),
        ("Lukasiewicz logic", "Łukasiewicz"),
        ("水稻灌溉与产量的关系", "灌溉"),
        ("水稻灌溉与产量的关系", "稻"),
        ("地震による橋の揺れ", "地震"),
        ("基于BERT的模型", "bert"),
        ("기계번역의 평가", "번역"),
        ("हिन्दी अनुवाद", "हिन्दी"),
        ("Машинный перевод", "ПЕРЕВОД"),
        ("Eﬃcient ＬＳＴＭ", "efficient"),
        ("Pre-trained encoders", "pretraining"),
        ("Text summarisation", "summarization"),
        ("Templates in C++", "c++"),
        ("To be or not to be", "to be"),
    ],
)
def test_a_title_is_found_as_people_type_it(title, query):
    assert np.flatnonzero(scores(index_of(["Pointers in C", title, "电池 हिम"]), query)).tolist() == [1]


def test_documents_with_no_words_are_indexed_and_never_found():
    assert scores(index_of(["?", ""]), "anything").tolist() == [0, 0]


texts = st.lists(st.sampled_from(["cat", "dogs", "the", "水稻", "bird", "fish"]), max_size=5).map(" ".join)


@given(st.lists(st.tuples(texts, texts, st.integers(0, 2), st.booleans()), min_size=1, max_size=12))
def test_shards_and_removed_documents_leave_no_trace_in_the_index(documents):
    shards = [[each for each in documents if each[2] == shard] for shard in range(3)]
    parts = [
        count_terms([each[0] for each in own], [each[1] for each in own]).of(
            np.flatnonzero([each[3] for each in own])
        )
        for own in shards
    ]
    alive = [each for own in shards for each in own if each[3]]
    merged, direct = (
        WordIndex.build(lambda: parts),
        index_of([each[0] for each in alive], [each[1] for each in alive]),
    )
    for name, array in direct.arrays().items():
        assert np.array_equal(merged.arrays()[name], array), name


@pytest.mark.parametrize("members", [5, 500])
def test_postings_multiply_as_their_matrix_does(members):
    random = np.random.default_rng(0)
    matrix = random.random((6, members)).round()
    keys, factors = np.array([4, 1, 4]), random.random(3)
    totals = postings_of(csr_array(matrix)).total(keys, factors, members)
    assert totals == pytest.approx(factors @ matrix[keys])


@given(st.lists(st.integers(-1, 4)), st.integers(0, 8))
def test_the_best_come_first_and_ties_go_to_the_earlier(values, count):
    expected = sorted((place for place, value in enumerate(values) if value > 0), key=lambda p: -values[p])
    assert best(np.array(values, float), count).tolist() == expected[:count]


def test_a_star_belongs_to_a_lone_letter():
    assert words_of("A* and A\u2217-search, *a* a*b note*") == [
        "a*",
        "and",
        "a*",
        "search",
        "a",
        "a",
        "b",
        "note",
    ]
