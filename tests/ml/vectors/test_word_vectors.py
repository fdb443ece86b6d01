import numpy as np
import pyarrow as pa
import pytest

from conceptatlas_ml.vectors.word_classes import with_class_evidence
from conceptatlas_ml.vectors.word_vectors_learning import count_known_words, learn_word_vectors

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


def test_labels_add_a_dimension_each_even_for_words_that_no_labelled_document_uses():
    plain = learn_word_vectors(shards(DOCUMENTS), dimensions=2)
    counts = count_known_words(shards([["Kilns", "ohm"]], [], [["rye"]]), plain)
    vectors = with_class_evidence(plain, counts, np.array([0, 1]))
    np.testing.assert_array_equal(vectors.matrix[:, :2], plain.matrix)
    assert vectors.of(["kiln", "clay", "rye", "yeast"])[:, 2:].argmax(axis=1).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(("words", "dimensions"), [(["kiln"], 34), (["ohm"], 2)])
def test_many_labels_share_dimensions_and_unknown_words_add_none(words, dimensions):
    plain = learn_word_vectors(shards(DOCUMENTS), dimensions=2)
    vectors = with_class_evidence(plain, count_known_words(shards([words] * 50), plain), np.arange(50))
    assert vectors.dimensions == dimensions
    assert np.isfinite(vectors.matrix).all()
