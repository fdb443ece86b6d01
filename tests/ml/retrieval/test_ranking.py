import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

from conceptatlas_ml.retrieval.bm25 import WordIndex, count_terms
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.query import Query, Weighted
from conceptatlas_ml.retrieval.ranking import Index, leaning_on_meaning, link_coverage
from tests.ml.postings import postings_of


def index_of(texts, maps, links=(), vectors=None):
    """`maps` has each document's concept ids, and `links` triples of a document and two of those."""
    ids = sorted({concept for own in maps for concept in own})
    held = postings_of(csr_array(np.array([[each in own for each in ids] for own in maps], np.float32)))
    held = held.entries(np.arange(len(maps)))
    rows = np.array([(row, ids.index(a), ids.index(b)) for row, a, b in links], np.int32).reshape(-1, 3)
    words = WordIndex.build(lambda: [count_terms(texts, [""] * len(texts))])
    map_index = MapIndex.build([(len(maps), held, held)], len(ids), rows.T, pa.array(ids, pa.string()), words)
    return Index(words, map_index, vectors and VectorIndex.build(np.array(vectors, np.float16))), ids


def query_of(index, text, concepts=(), **others):
    named = Weighted(np.array(concepts, np.int64), np.ones(len(concepts)))
    return Query(Weighted(*index.words.terms_of(text.split())), named, **others)


def test_a_map_that_links_two_parts_of_the_query_wins():
    both = ["wind-load", "bridge"]
    index, _ = index_of(["wind load bridge"] * 2, [both, both], [(1, *both)])
    query = query_of(index, "wind bridges")
    assert link_coverage(index.words, index.maps, query.terms.rows, np.array([0, 1])).tolist() == [0, 1]
    assert np.argmax(index.rank(query).scores) == 1
    assert np.ptp(index.without(maps=True).rank(query).scores) == pytest.approx(0, abs=1e-6)


def test_a_link_with_the_whole_query_at_one_end_is_no_match():
    index, _ = index_of(["wind load bridge"], [["wind-load", "bridge"]], [(0, "wind-load", "bridge")])
    assert link_coverage(index.words, index.maps, query_of(index, "wind load").terms.rows, np.array([0])) == 0


def test_a_concept_finds_a_paper_that_spells_it_otherwise():
    index, ids = index_of(["hidden Markov model", "trees"], [["hmm"], ["tree"]])
    assert np.flatnonzero(index.rank(query_of(index, "hmm", [ids.index("hmm")])).scores).tolist() == [0]


def test_the_best_hits_concept_lifts_another_hit_and_admits_no_stranger():
    texts = ["bridge flutter damping", "bridge card games", "bridge deck damping", "damping springs"]
    index, ids = index_of(texts, [["flutter", "damping"], ["card-game"], ["damping"], ["damping"]])
    query = query_of(index, "bridge flutter")
    index = index.without(smoothing=True)
    plain, expanded = index.without(maps=True).rank(query), index.rank(query)
    assert plain.scores[1] == plain.scores[2]
    assert expanded.scores[0] > expanded.scores[2] > expanded.scores[1] > expanded.scores[3] == 0
    assert [ids[row] for row in expanded.expansion.rows] == ["damping"]


def test_a_named_paper_comes_first_and_has_no_more_say_in_the_expansion():
    texts = ["bridge damping", "bridge damping", "cards", "cards"]
    index, ids = index_of(texts, [["damping"], ["damping"], ["card"], ["card"]])
    query = query_of(index, "bridge", papers=Weighted(np.array([2]), np.ones(1)))
    ranking = index.rank(query)
    assert np.argmax(ranking.scores) == 2
    assert [ids[row] for row in ranking.expansion.rows] == ["damping"]
    assert index.rank(query, np.array([True, True, False, True])).scores[2] == 0


def test_a_few_documents_score_as_they_do_among_all():
    index, _ = index_of(["wind load load", "", "wind", "deck"], [[]] * 4)
    terms, rows = index.words.terms_of(["wind", "load", "wind"]), np.array([2, 1, 0, 3])
    assert index.words.scores_of(rows, *terms) == pytest.approx(index.words.scores(*terms)[rows])


def test_a_paper_that_is_filtered_out_neither_scores_nor_expands():
    index, _ = index_of(["bridge damping", "bridge", "damping"], [["damping"], ["bridge"], ["damping"]])
    ranking = index.rank(query_of(index, "bridge"), np.array([False, True, True]))
    assert np.flatnonzero(ranking.scores).tolist() == [1]
    assert not len(ranking.expansion.rows)


def test_a_paper_with_no_word_of_the_query_needs_a_near_vector():
    index, _ = index_of(["cat", "dog", "eel"], [[]] * 3, vectors=[[0.25, 0.97], [0.25, 0.97], [0.5, 0.87]])
    scores = index.rank(query_of(index, "cat", vector=np.array([1, 0], np.float32))).scores
    assert scores == pytest.approx([1 + 2 * 0.25, 0, 2 * 0.5], abs=0.01)


def test_a_hit_that_is_like_the_best_passes_its_equal():
    index, _ = index_of(["bridge flutter deck", "bridge card game", "bridge deck span"], [[]] * 3)
    query = query_of(index, "bridge flutter")
    plain, smoothed = index.without(smoothing=True).rank(query).scores, index.rank(query).scores
    assert plain[1] == plain[2]
    assert smoothed[0] > smoothed[2] > smoothed[1]


def test_the_vector_counts_for_more_where_no_paper_is_worded_like_the_query():
    index, _ = index_of(["wind load", "bridge", "deck", "span", "bees", "honey"], [[]] * 6)
    boosts = [
        leaning_on_meaning(index.words, query_of(index, text)).vector_boost
        for text in ("bridge", "bridge bees wind", "x")
    ]
    assert boosts == [pytest.approx(1, abs=0.5), 4, 1]
