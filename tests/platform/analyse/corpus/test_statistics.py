import numpy as np
import pytest

from conceptatlas.analyse.corpus.concept_cues import phrasing_in
from conceptatlas.analyse.corpus.concept_usage import library_of
from conceptatlas.analyse.corpus.relation_tables import is_english
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned.features import described
from tests.platform.analyse.corpus.toy_corpus import Paper, toy_inputs


def pairs_in(root, papers, concept, candidates):
    corpus = Corpus(toy_inputs(root, papers).one("corpus"))
    source, *targets = (corpus.row_of("concepts", each) for each in (concept, *candidates))
    pairs = Edges(np.full(len(targets), source), np.array(targets), np.ones(len(targets)))
    english = is_english(corpus)
    return described(library_of(corpus, english, phrasing_in(corpus, np.flatnonzero(english))), pairs)


def test_a_fashion_of_the_concepts_time_is_no_more_than_chance(tmp_path):
    early = [Paper(["[Old matter]", "It has [one thing] and [another thing]."], 1990)] * 60
    late = [Paper(["[New matter]", "It has [fashion] and [another thing]."], 2020)] * 30
    ours = [Paper(["[Our matter]", "It has [fashion] and [foundation]."], 2020)] * 10
    pairs = pairs_in(tmp_path, early + late + ours, "our-matter", ["fashion", "foundation"])
    assert np.exp(pairs.forward["lift"]) == pytest.approx([1, 4], rel=0.1)


def test_order_counts_within_each_book(tmp_path):
    lessons = [
        Paper(["[Rope]"], book="Knots", position=1),
        Paper(["[Hitch]"], book="Knots", position=20),
        Paper(["[Splice]"], book="Knots", position=100),
        Paper(["[Sail]"], book="Boats", position=1),
    ]
    pairs = pairs_in(tmp_path, lessons, "hitch", ["rope", "splice", "sail"])
    assert np.sign(pairs.forward["taught_later"]).tolist() == [1, -1, 0]
    assert np.sign(pairs.backward["named_later"]).tolist() == [-1, 1, 0]


def test_papers_that_list_no_references_do_not_thin_out_what_the_others_cite(tmp_path):
    papers = [Paper(["[Rope]"]), Paper(["[Sail]"]), Paper(["[Hitch]"], cites=(0,))]
    few, many = (
        pairs_in(
            tmp_path / str(count), papers + [Paper(["[Hitch]"])] * count, "hitch", ["rope", "sail"]
        ).forward["cites"]
        for count in (0, 20)
    )
    assert few[0] > few[1] == 0
    assert many == pytest.approx(few)
