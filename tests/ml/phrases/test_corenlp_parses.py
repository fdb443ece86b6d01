import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.phrases.constituents import base_noun_phrases
from conceptatlas_ml.phrases.coreference import Reference, antecedents
from conceptatlas_ml.phrases.corenlp_parses import LONGEST_PASSAGE, LONGEST_SENTENCE, parse_with_corenlp
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import PARSE_SCHEMA, parse_texts
from conceptatlas_ml.phrases.tokens import tokenize

TEXT = "Frogs\nThe marsh frog ate bigger flies. It sang."
GERMAN = "Über Frösche\nDer Frosch ist ein Tier, das in dem Teich lebt und sich von den Fliegen ernährt."


def sentence(tree, *tokens):
    keys = ("word", "pos", "lemma")
    return {"parse": tree, "tokens": [dict(zip(keys, token.split(), strict=True)) for token in tokens]}


ANSWER = {
    "sentences": [
        sentence("(ROOT (NP (NNS Frogs)))", "Frogs NNS frog"),
        sentence(
            "(ROOT (S (NP (DT The) (NN marsh) (NN frog)) (VP (VBD ate) (NP (JJR bigger) (NNS flies))) (. .)))",
            *("The DT the", "marsh NN marsh", "frog NN frog", "ate VBD eat"),
            *("bigger JJR big", "flies NNS fly", ". . ."),
        ),
        sentence("(ROOT (S (NP (PRP It)) (VP (VBD sang)) (. .)))", "It PRP it", "sang VBD sing", ". . ."),
    ],
    "corefs": {"1": [{"sentNum": 2, "headIndex": 3}, {"sentNum": 3, "headIndex": 1}]},
}


class AllNouns:
    """Stands in for the server, and keeps what it was sent."""

    def __init__(self):
        self.passages = []

    def __call__(self, passage):
        lines = [line.split() for line in passage.splitlines()]
        self.passages.append(lines)
        leaves = [[f"(NN {'-LRB-' if word in '()' else word})" for word in words] for words in lines]
        trees = [f"(ROOT (NP {' '.join(each)}))" for each in leaves]
        tokens = [[f"{word} NN {word}" for word in words] for words in lines]
        return {"sentences": [sentence(tree, *each) for tree, each in zip(trees, tokens, strict=True)]}


def test_only_noun_phrases_that_hold_no_other_are_base():
    tree = """(ROOT (S (NP (NP (DT a) (NML (NN parse) (NN tree)) (NN bank)) (PP (IN of) (NP (NNS texts))))
        (VP (VBZ grows) (NP-TMP (NN today)))))"""
    assert base_noun_phrases(tree, 8) == [(0, 4), (5, 6), (7, 8)]


def test_a_noun_phrase_deep_inside_another_counts_against_it():
    assert base_noun_phrases("(NP (NN work) (SBAR (S (VP (VBG using) (NP (NNS trees))))))", 3) == [(2, 3)]


@pytest.mark.parametrize("tree", ["(NP (NN a)", "(NP (NN a)))", "(NP (NN a) (NN b))", ""])
def test_a_tree_that_does_not_fit_its_sentence_is_refused(tree):
    with pytest.raises(ValueError, match=r"bracket|not a tree"):
        base_noun_phrases(tree, 1)


TREES = st.recursive(
    st.just("(NN word)"),
    lambda inner: st.builds(
        "({} {})".format, st.sampled_from(["NP", "VP"]), st.lists(inner, min_size=1).map(" ".join)
    ),
    max_leaves=12,
)


@given(TREES)
def test_base_noun_phrases_never_overlap(tree):
    spans = base_noun_phrases(tree, tree.count("word"))
    bounds = [bound for span in spans for bound in span]
    assert bounds == sorted(bounds)
    assert bool(spans) == ("(NP" in tree)


def test_a_pronoun_goes_to_the_nearest_noun_before_it_or_else_the_first_after():
    members = [
        (9, "It", "PRP"),
        (0, "its", "PRP$"),
        (2, "parser", "NN"),
        (6, "tool", "NN"),
        (12, "system", "NN"),
    ]
    assert antecedents([[Reference(*member) for member in members]]) == {0: 2, 9: 6}


def test_the_authors_and_chains_with_no_noun_are_not_merged():
    authors = [Reference(0, "researchers", "NNS"), Reference(4, "we", "PRP")]
    assert antecedents([authors, [Reference(6, "it", "PRP"), Reference(9, "its", "PRP$")]]) == {}


def test_mentions_use_lemmas_and_count_a_pronoun_for_its_phrase():
    parses = parse_with_corenlp([TEXT], lambda passage: ANSWER)
    mentions = find_mentions(parses, [TEXT], Lexicon.starter(), all_kinds=True).to_pylist()
    whole = {TEXT[each["start"] : each["end"]]: each for each in mentions if not each["nested"]}
    assert (whole["It"]["concept"], whole["It"]["spelling"], whole["It"]["sentence"]) == (
        "marsh-frog",
        "marsh frog",
        2,
    )
    assert [(whole[verb]["concept"], whole[verb]["word_class"]) for verb in ("ate", "sang")] == [
        ("eat", "verb"),
        ("sing", "verb"),
    ]
    assert [each["start"] for each in mentions] == sorted(each["start"] for each in mentions)


def test_other_languages_keep_the_default_parse_and_their_row():
    parses = parse_with_corenlp([GERMAN, TEXT, GERMAN], lambda passage: ANSWER)
    assert parses.select(PARSE_SCHEMA.names).take([0, 2]).equals(parse_texts([GERMAN, GERMAN]))
    assert [len(each) for each in parses["pronouns"]] == [0, 1, 0]


def test_long_sentences_and_texts_are_sent_in_pieces():
    server = AllNouns()
    parse_with_corenlp(["Frogs\n" + "the frog " * 700], server)
    assert max(len(line) for passage in server.passages for line in passage) <= LONGEST_SENTENCE
    sizes = [sum(map(len, passage)) for passage in server.passages]
    assert max(sizes) <= LONGEST_PASSAGE
    assert sum(sizes) == 1401


def test_words_are_sent_as_the_treebank_writes_them():
    server = AllNouns()
    parse_with_corenlp(["It doesn’t fit “the” $f(x) + 1$ (yet)"], server)
    assert server.passages == [[["It", "does", "n't", "fit", '"', "the", '"', "$f_x__+_1$", "(", "yet", ")"]]]


def test_no_words_need_no_server():
    assert parse_with_corenlp([], None).num_rows == 0
    assert parse_with_corenlp(["", "\n "], None)["words"].to_pylist() == [[], []]


PIECES = st.sampled_from([" the frog", "(", ")", "$f(x) + 1$", ". ", "\n", "\u2028", "\x00"])


@given(st.lists(PIECES | st.text(max_size=4), max_size=20).map("".join))
def test_any_text_keeps_its_sentences_and_its_words_their_places(text):
    (parse,) = parse_with_corenlp([text], AllNouns()).to_pylist()
    assert parse["sentence_starts"] == tokenize(text).sentence_starts
    assert set(parse["word_starts"]) >= set(tokenize(text).word_starts.tolist())
    assert all(map(text.startswith, parse["words"], parse["word_starts"]))
