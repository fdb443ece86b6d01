import numpy as np
import pytest

from conceptatlas_ml.retrieval.bm25 import WordIndex, count_terms
from conceptatlas_ml.retrieval.estimation import with_estimates

TITLES = ["bees honey", "wind bridge", "lava ash", "honey harvest", "bridge deck", "unheard", ""]
WORDS = WordIndex.build(lambda: [count_terms(TITLES, [""] * len(TITLES))])


def test_a_document_gets_the_vector_of_those_that_share_its_words():
    vectors = with_estimates(WORDS, np.arange(7) < 3, np.eye(3, dtype=np.float16))
    assert vectors[:3].tolist() == np.eye(3).tolist()
    assert vectors[3:5] == pytest.approx(np.eye(3)[:2], abs=0.05)
    assert not vectors[5:].any()


def test_with_the_whole_sample_removed_no_document_is_near_anything():
    assert not with_estimates(WORDS, np.zeros(7, bool), np.zeros((0, 3), np.float16)).any()
