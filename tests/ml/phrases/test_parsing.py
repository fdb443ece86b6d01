import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.phrases import language
from conceptatlas_ml.phrases.definitions import definition_at
from conceptatlas_ml.phrases.packing import packed, unpacked
from conceptatlas_ml.phrases.parsing import PARSE_SCHEMA, Annotation, parse_texts, parses_from_annotations
from conceptatlas_ml.phrases.tags import Place
from conceptatlas_ml.phrases.tokens import TokenizedText, tokenize


def sentences(text):
    row = parse_texts([text]).to_pylist()[0]
    return [text[start:end] for start, end in zip(row["sentence_starts"], row["sentence_ends"], strict=True)]


def phrases(parses):
    row = parses.to_pylist()[0]
    found = []
    for word, place in zip(row["words"], row["places"], strict=True):
        if place == Place.FIRST:
            found.append(word)
        elif place == Place.INSIDE:
            found[-1] += " " + word
    return found


def test_the_title_is_sentence_zero_even_when_it_is_empty_or_has_stops():
    assert sentences("\nOne here. Two here.") == ["", "One here.", "Two here."]
    assert sentences("Why? Because. Yes\nBody.") == ["Why? Because. Yes", "Body."]


def test_abbreviations_numbers_and_wrapped_lines_do_not_end_a_sentence():
    first = "J. Smith et al. (2003) got 3.5 points, e.g. Fig. 2, with a parser that was trained on the\nPenn Treebank."
    assert sentences(f"T\n{first} It works.")[1:] == [first, "It works."]


def test_text_without_capitals_still_splits_into_sentences():
    assert sentences("t\nthe wing stalls . the flow separates .")[1:] == [
        "the wing stalls .",
        "the flow separates .",
    ]


@pytest.mark.parametrize("recase", [str, str.title, str.upper, str.lower])
def test_phrases_are_found_whatever_the_case(recase):
    found = phrases(
        parse_texts([recase("Improving neural machine translation with monolingual data") + "\n"])
    )
    assert [phrase.lower() for phrase in found] == ["neural machine translation", "monolingual data"]


def test_cited_authors_are_no_phrases():
    text = "\nKoehn et al. (2003) and Chiang (2005) use word alignment (Och and Ney, 2003) and WordNet (Miller, 1995)."
    found = " ".join(phrases(parse_texts([text])))
    assert "alignment" in found and "WordNet" in found
    assert not any(name in found for name in ("Koehn", "Chiang", "Och", "Ney", "Miller"))


def test_tex_and_addresses_are_no_phrases():
    text = "\nThe parser runs in $O(n^3)$ time \\cite{smith}. The code is at https://example.org/parser."
    found = " ".join(phrases(parse_texts([text])))
    assert "parser" in found
    assert not any(junk in found for junk in ("$", "smith", "example"))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("BERT\n", "en"),
        ("A La Carte Embedding\n", "en"),
        ("De Facto Standards for LA Times\n", "en"),
        ("Analyse syntaxique du français\n", "fr"),
        ("Parsing French\nNous présentons dans cet article une méthode pour l'analyse des phrases.", "fr"),
        ("Zur Syntax der deutschen Verben und ihrer Objekte\n", "de"),
        ("水稻灌溉与产量的关系\n", "zh"),
        ("地震による橋の揺れ\n", "ja"),
        ("Машинный перевод\n", "ru"),
        ("\n", "und"),
    ],
)
def test_the_language_is_told_from_little_text(text, language):
    assert parse_texts([text])["language"].to_pylist() == [language]


def test_other_languages_get_rough_phrases():
    assert phrases(parse_texts(["水稻灌溉与产量的关系\n"])) == ["水稻", "灌溉", "产量", "关系"]
    assert phrases(parse_texts(["Analyse syntaxique du français\n"])) == ["Analyse syntaxique", "français"]


def test_a_title_has_a_candidate_unless_it_is_only_stop_words():
    assert phrases(parse_texts(["Looking Ahead\n"]))
    assert not phrases(parse_texts(["To be or not to be\nIt is what it is."]))


@pytest.mark.parametrize(
    ("sentence", "long_form"),
    [
        ("we use neural machine translation (NMT) here", "neural machine translation"),
        ("a tagger for part-of-speech (POS) labels", "part-of-speech"),
        ("with Large Language Models (LLMs; Smith 2020)", "Large Language Models"),
        ("the Internet of Things (IoT)", "Internet of Things"),
        ("a CRF (conditional random field) layer", "conditional random field"),
        ("long short-term memory networks (LSTM)", "long short-term memory"),
        ("a sequence to sequence (S2S) model", "sequence to sequence"),
        ("the best system (BERT)", None),
        ("(NMT)", None),
    ],
)
def test_a_definition_needs_words_that_spell_the_acronym(sentence, long_form):
    words = tokenize(sentence).words
    found = definition_at(words, words.index("("))
    assert (found and " ".join(words[found.first : found.end])) == long_form


def test_another_parser_gives_the_same_kind_of_rows():
    tokens = TokenizedText(
        ["Our", "blue", "frogs", "eat", "flies"], np.array([1, 5, 10, 16, 20]), [0, 1], [0, 25]
    )
    parses = parses_from_annotations(
        [Annotation(tokens, ["PRP$", "JJ", "NNS", "VBP", "NNS"], [(0, 3), (4, 5)])]
    )
    assert parses.schema == PARSE_SCHEMA
    assert phrases(parses) == ["blue frogs", "flies"]


def test_plain_english_needs_no_language_model(monkeypatch):
    monkeypatch.setattr(language, "_identifier", None)
    titles = ["Neural Machine Translation Systems", "Zipf’s Law Revisited – Word Frequency Models"]
    assert parse_texts(titles)["language"].to_pylist() == ["en", "en"]


def test_no_texts_give_no_rows():
    assert parse_texts([]).equals(PARSE_SCHEMA.empty_table())
    assert parses_from_annotations([]).num_rows == 0


PIECES = [
    "BERT-based",
    " model",
    " (",
    "NMT",
    ")",
    ". ",
    "\n",
    " the ",
    "'s",
    "$x$",
    "水稻",
    "é",
    " of ",
    "-",
    "Parsing",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)


@given(st.lists(TEXTS, max_size=4))
def test_words_are_slices_of_their_sentences_whatever_the_batch(texts):
    rows = parse_texts(texts).to_pylist()
    assert unpacked(packed(parse_texts(texts)), texts).to_pylist() == rows
    for text, row in zip(texts, rows, strict=True):
        assert row == parse_texts([text]).to_pylist()[0]
        for word, start, sentence in zip(
            row["words"], row["word_starts"], row["word_sentences"], strict=True
        ):
            assert text[start : start + len(word)] == word
            assert row["sentence_starts"][sentence] <= start < row["sentence_ends"][sentence]
