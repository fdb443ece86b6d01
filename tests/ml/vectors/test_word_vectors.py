import numpy as np
import pyarrow as pa

from conceptatlas_ml.vectors.word_vectors_learning import learn_word_vectors

DOCUMENTS = [["Kilns", "clay-glaze"], ["kiln", "clay"], ["rye", "dough"], ["dough", "rye", "yeast"]] * 3


def shards(*parts):
    return [pa.chunked_array([part], pa.list_(pa.string())) for part in parts]


def test_words_of_one_subject_lie_together_and_an_unknown_word_is_zero():
    kiln, clay, rye, unknown = learn_word_vectors(shards(DOCUMENTS), dimensions=2).of(
        ["kiln", "clay", "rye", "ohm"]
    )
    assert kiln @ clay > 10 * abs(kiln @ rye)
    assert not unknown.any()


def test_the_vectors_do_not_depend_on_the_shards():
    whole = learn_word_vectors(shards(DOCUMENTS), dimensions=2)
    parts = learn_word_vectors(shards(DOCUMENTS[:1], [], DOCUMENTS[1:]), dimensions=2)
    assert whole.words == parts.words
    np.testing.assert_allclose(whole.matrix, parts.matrix, atol=1e-5)


def test_a_corpus_without_words_has_no_vectors():
    assert learn_word_vectors(shards([[".", "12"]])).dimensions == 0
