import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.naming import best_spelling


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("hidden-markov-model", ["Hidden Markov Models", "HIDDEN MARKOV MODELS", " hidden  Markov\nmodel"]),
        ("pretraining", ["pre-training", "Pretraining", "pre training", "pre‐training"]),
        ("part-of-speech-tagging", ["part of speech tagging", "Part-of-Speech Tagging"]),
        ("naive-bayes", ["Naïve Bayes", "nai\u0308ve Bayes", "naive Bayes"]),
        ("zipf-law", ["Zipf's law", "Zipf’s Law", "ZIPF'S LAW"]),
        ("text-summarization", ["text summarisation", "text summarizations"]),
        ("language-modeling", ["language modelling"]),
        ("nearest-neighbor", ["nearest neighbours"]),
        ("supervised-learning", ["Supervised Learning"]),
        ("parallel-corpus", ["parallel corpora", "parallel corpus"]),
        ("error-analysis", ["error analyses", "error analysis"]),
        ("gender-bias", ["gender biases", "gender bias"]),
        ("topic", ["topics"]),
        ("semantics", ["Semantics"]),
        ("llm", ["LLMs", "LLM", "llms"]),
        ("gpu", ["GPUs", "gpus"]),
        ("dataset", ["data sets", "datasets"]),
        ("c-plus-plus", ["C++"]),
        ("机器翻译", ["机器翻译"]),
        ("машинный-перевод", ["Машинный перевод"]),
    ],
)
def test_spellings_of_a_name_share_one_id(expected, spellings):
    assert {concept_id(spelling) for spelling in spellings} == {expected}


@pytest.mark.parametrize("names", [("C", "C++", "C#"), ("news", "new"), ("TTS", "TT"), ("कल", "काल")])
def test_different_names_keep_different_ids(names):
    assert len({concept_id(name) for name in names}) == len(names)


@given(st.lists(st.text("abcdeilnorsuyzé", min_size=1, max_size=9), min_size=1, max_size=4))
def test_an_id_ignores_case_and_hyphens(words):
    name = " ".join(words)
    assert concept_id(name) == concept_id(name.upper()) == concept_id("-".join(words).title()) != ""


@given(st.text())
def test_an_id_holds_no_space_and_no_stray_hyphen(name):
    made = concept_id(name)
    assert made == "" or all(part and not any(map(str.isspace, part)) for part in made.split("-"))


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ({"Hidden Markov Models": 9, "hidden Markov models": 6, "hidden Markov model": 3}, "hidden Markov model"),
        ({"NMT": 60, "neural machine translation": 30, "Neural Machine Translation": 50}, "neural machine translation"),
        ({"BERT": 200, "Bidirectional Encoder Representations from Transformers": 6, "Bert": 4}, "BERT"),
        ({"English": 300, "english": 4}, "English"),
        ({"RAIN GARDEN": 2, "rain garden": 1, "RG": 2}, "rain garden"),
        ({"Parsing Chinese Sentences": 1}, "parsing Chinese sentences"),
        ({"Penn Treebank": 80}, "Penn Treebank"),
        ({"noun phrases": 300, "Noun Phrase": 60, "noun-phrase": 21, "noun phrase": 20}, "noun phrase"),
        ({}, ""),
    ],
)  # fmt: skip
def test_the_display_name_is_the_natural_spelling(counts, expected):
    assert best_spelling(counts) == best_spelling(dict(reversed(counts.items()))) == expected


def test_ids_need_no_heavy_library():
    check = "import sys, conceptatlas_ml.phrases.ids; print({'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
