import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.phrases.keys import KeyIndex, SpanKeys, keys_and_lengths, keys_of

KEYS = st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1))


@given(KEYS, KEYS)
def test_an_index_finds_the_first_of_each_known_key_and_no_other(known, others):
    found = KeyIndex(np.array(known, np.uint64)).find(np.array(known + others, np.uint64))
    assert found.tolist() == [known.index(key) if key in known else -1 for key in known + others]


@given(st.lists(st.text("ab-é水", max_size=5), min_size=1))
def test_a_run_of_words_has_the_key_of_its_letters(words):
    span = SpanKeys(*keys_and_lengths(words))(np.array([1]), np.array([len(words)]))
    assert span == keys_of(["-".join(words[1:])]) == keys_of(["".join(words[1:]).replace("-", "")])
    assert keys_of(pa.array(words, pa.large_string())[1:]).tolist() == keys_of(words)[1:].tolist()
