"""How a query's words are weighed."""

import numpy as np
import pytest

from conceptatlas.ask.reading_lists.library import library_of
from conceptatlas.ask.reading_lists.relevance import rarity, weighed_words
from conceptatlas.ask.search.lexical import word_index
from conceptatlas.store.snapshot import Snapshots


def test_a_name_and_its_acronym_count_as_one_concept_beside_another_keyword(example_atlas):
    snapshot, text = (
        Snapshots(example_atlas.path).current(),
        "long short-term memory (LSTM), tweets, ambiguous",
    )
    library, index, concept = library_of(snapshot), word_index(snapshot), snapshot.names.concept("LSTM")
    terms, weights = weighed_words(library, text, [concept])
    is_own = np.isin(terms, index.find(["long", "short", "term", "memory", "lstm"]))
    assert is_own.sum() == 5
    assert weights[is_own] @ index.idf(terms[is_own]) == pytest.approx(
        rarity(library, np.array([concept]))[0]
    )
    assert set(weights[~is_own]) == {1}
