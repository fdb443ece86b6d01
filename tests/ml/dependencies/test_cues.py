import numpy as np
import pyarrow as pa
import pytest

from conceptatlas_ml.dependencies.learned.cues import CLASSES, Mentions, Texts, neighbours, wording_of
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms


def mentions_of(text, *names):
    start = np.array([text.index(name) for name in names])
    end = start + [len(name) for name in names]
    zero = np.zeros(len(names), dtype=int)
    return Mentions(zero + 1, np.arange(len(names)), zero + 1, start, end, zero > 0)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("It is based on the kernel.", "means"),
        ("Using a kernel, we win.", "means"),
        ("Naïve 图 tests with kernel data.", "means"),
        ("Tools such as kernel machines.", "example"),
        ("A common kernel.", None),
        ("kernel", None),
    ],
)
def test_the_words_before_a_mention_give_its_cue(text, cue):
    wording = wording_of(mentions_of(text, "kernel"), Texts(["An earlier paper ends on", text]))
    assert wording.cue.tolist() == [CLASSES.get(cue, 0)]


def test_only_phrases_with_nothing_but_a_cue_between_them_are_neighbours():
    text = "Taggers and parsers were run by many people in those years, and lexers too."
    mentions = mentions_of(text, "Taggers", "parsers", "lexers")
    found = neighbours(mentions, wording_of(mentions, Texts(["", text])).cue)
    assert [column.tolist() for column in found] == [[0], [1], [CLASSES["listed"]]]


def test_a_name_is_found_inside_another_by_whole_words():
    forms = Wordforms(
        pa.array(
            ["neural-machine-translation", "machine-translation", "neural", "neural-translation", "chine"]
        )
    )
    assert forms.place_within(np.zeros(5, dtype=int), np.arange(5)).tolist() == [-1, 0, 2, -1, -1]
