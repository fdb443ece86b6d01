import numpy as np
import pytest

from conceptatlas.analyse.corpus.concept_usage import is_english
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned.contexts import Contexts
from conceptatlas_ml.dependencies.learned.key_words import key_word_features
from scripts.train.prerequisite_examples import statistics_of
from tests.platform.analyse.corpus.toy_corpus import Paper, toy_inputs


def pairs_in(root, papers, concept, candidates):
    corpus = Corpus(toy_inputs(root, papers).one("corpus"))
    source, *targets = (corpus.row_of("concepts", each) for each in (concept, *candidates))
    pairs = Edges(np.full(len(targets), source), np.array(targets), np.ones(len(targets)))
    return statistics_of(corpus, is_english(corpus)), pairs


def test_a_fashion_of_the_concepts_time_is_no_more_than_chance(tmp_path):
    early = [Paper(["[Old matter]", "It has [one thing] and [another thing]."], 1990)] * 60
    late = [Paper(["[New matter]", "It has [fashion] and [another thing]."], 2020)] * 30
    ours = [Paper(["[Our matter]", "It has [fashion] and [foundation]."], 2020)] * 10
    statistics, pairs = pairs_in(tmp_path, early + late + ours, "our-matter", ["fashion", "foundation"])
    features = statistics.features(pairs, Contexts(statistics.usage, pairs.source[:1]))
    assert np.exp(features["lift"][0]) > 2
    assert np.exp(features["era_lift"]) == pytest.approx([1, 4], rel=0.1)


def test_a_word_in_other_phrases_speaks_for_the_term_that_holds_it(tmp_path):
    wordings = ["[tension]", "[tension value]", "[high tension]"]
    ours = [Paper(["[Our matter]", f"It has {wording}."]) for wording in wordings] * 4
    others = [Paper(["[Tension mechanism]", "Or a [locking mechanism]."])] + [Paper(["[A]", "[B]."])] * 80
    statistics, pairs = pairs_in(
        tmp_path, ours + others, "our-matter", ["tension-mechanism", "locking-mechanism"]
    )
    features = key_word_features(pairs, statistics.usage, statistics.wordforms)
    assert features["key_word_rate"] == pytest.approx([1, 0], abs=0.05)
    assert features["first_word_lift"][0] > 1 > 0 > features["first_word_lift"][1]
