from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import MENTION_SCHEMA, find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts

PAPERS = [
    "Depth of Tide Pools\nA tide pool (TP) holds water at low tide. We measure the tide pool every hour.",
    "Crabs on the shore\nTide pools shelter crabs. In this paper we count the crabs in forty tide pools.",
    "A SURVEY OF THE COAST\nTHE TIDE POOL WAS DRY IN JULY. WE SAMPLED THE TIDE POOL AGAIN.",
    "Salt in summer\nThe salinity of tide pools (TPs) rises in summer. This paper shows that TPs dry out.",
    "Snails\nSnails gather in a TP when the wind is strong.",
    "Reviews\nWe apply sentiment analysis (SA) to reviews. SA is hard.",
    "Timetables\nWe apply simulated annealing (SA) to timetables. SA is slow.",
    "Cooling schedules\nSimulated annealing needs a schedule. We tune SA for speed.",
    "Unclear\nWe report on SA in this paper.",
    "Les marées\nNous étudions les flaques de la côte et les flaques de la baie dans cet article.",
    "La côte\nNous comptons les flaques de la côte pour une étude sur les crabes et les algues.",
]


@pytest.fixture(scope="module")
def parses():
    return parse_texts(PAPERS)


@pytest.fixture(scope="module")
def lexicon(parses):
    return learn_lexicon([parses])


@pytest.fixture(scope="module")
def starter():
    return Lexicon.starter()


def terms(lexicon):
    return {term["id"]: term for term in lexicon.to_tables()["terms"].to_pylist()}


def mentions(text, lexicon, **options):
    return find_mentions(parse_texts([text]), [text], lexicon, **options).to_pylist()


def concepts(text, lexicon, nested=False):
    return [mention["concept"] for mention in mentions(text, lexicon) if mention["nested"] == nested]


def test_case_number_and_acronym_make_one_term(lexicon):
    pool = terms(lexicon)["tide-pool"]
    assert (pool["name"], pool["aliases"], pool["documents"]) == ("tide pool", ["TP"], 5)
    assert pool["termhood"] > 0.5 > terms(lexicon)["paper"]["termhood"]
    assert "tp" not in terms(lexicon)


def test_an_acronym_with_two_meanings_is_resolved_by_each_paper(parses, lexicon):
    found = find_mentions(parses, PAPERS, lexicon).to_pylist()
    meanings = {mention["row"]: mention["concept"] for mention in found if mention["spelling"] == "SA"}
    assert meanings == {5: "sentiment-analysis", 6: "simulated-annealing", 7: "simulated-annealing", 8: "sa"}


def test_an_acronym_that_few_spell_out_is_the_name():
    papers = ["Scores\nWe compute the bilingual evaluation understudy (BLEU) for each system."]
    papers += [f"Run {number}\nWe report BLEU on the test set." for number in range(9)]
    lexicon = learn_lexicon([parse_texts(papers)])
    assert terms(lexicon)["bleu"]["aliases"] == ["bilingual evaluation understudy"]
    assert "bleu" in concepts(papers[0], lexicon)


def test_other_languages_get_mentions_but_do_not_shape_the_lexicon(lexicon):
    assert "flaque" in concepts(PAPERS[-1], lexicon)
    assert "flaque" not in terms(lexicon)


def test_the_lexicon_does_not_depend_on_order_or_shards(parses, lexicon):
    shuffled = learn_lexicon(parses[row : row + 1] for row in reversed(range(len(parses))))
    assert shuffled.to_tables() == lexicon.to_tables()


def test_a_stored_lexicon_finds_the_same_mentions(parses, lexicon):
    stored = Lexicon.from_tables(lexicon.to_tables())
    assert find_mentions(parses, PAPERS, stored) == find_mentions(parses, PAPERS, lexicon)


def test_unseen_ids_are_scored_by_their_words(lexicon, starter):
    for known in (lexicon, starter):
        technical, generic = known.termhood(["mitochondrial-gene-editing", "considerable-recent-effort"])
        assert technical > 0.5 > generic
        rare, common = known.idf(["mitochondrial-gene-editing", "paper"])
        assert rare > common > 0
        assert len(known.idf([])) == len(known.termhood([])) == 0


@pytest.mark.parametrize(
    "name",
    ["paper", "model", "approach", "performance", "state of the art", "experimental results", "case study"],
)
def test_the_phrases_of_any_paper_are_no_terms(starter, name):
    assert starter.termhood([concept_id(name)])[0] < 0.5


@pytest.mark.parametrize(
    "name",
    [
        "part of speech tagging",
        "bag of words",
        "question answering",
        "named entity recognition",
        "chain-of-thought prompting",
        "large language models",
    ],
)
def test_terms_with_function_words_gerunds_or_participles_stay_whole(starter, name):
    assert concepts(f"\nWe rely on {name} in our work.", starter)[0] == concept_id(name)


def test_leading_filler_is_dropped(starter):
    found = mentions("\nOur proposed novel attention mechanism is fast.", starter)
    assert [mention["spelling"] for mention in found if not mention["nested"]] == ["attention mechanism"]


def test_known_terms_inside_a_phrase_are_nested_and_fragments_are_not(starter):
    text = "Multilingual Neural Machine Translation\nWe train a BERT-based tagger."
    assert concepts(text, starter) == ["multilingual-neural-machine-translation", "bert-based-tagger"]
    nested = concepts(text, starter, nested=True)
    assert {"neural-machine-translation", "machine-translation", "bert"} <= set(nested)
    assert "neural-machine" not in nested


def test_an_empty_head_folds_into_its_term_only_where_the_term_stands_alone(starter):
    text = "\nWe compare the BERT model with a language model on the question answering task."
    assert concepts(text, starter) == ["bert", "language-model", "question-answering"]


def test_verbs_and_adjectives_come_only_when_asked_for(starter):
    text = "\nThe parser builds trees and is robust."
    kinds = {
        mention["spelling"]: mention["word_class"] for mention in mentions(text, starter, all_kinds=True)
    }
    assert kinds == {"parser": "noun", "builds": "verb", "trees": "noun", "robust": "adjective"}
    assert {mention["word_class"] for mention in mentions(text, starter)} == {"noun"}


def test_parses_and_texts_must_pair_up(parses, lexicon):
    with pytest.raises(ValueError, match="11 parses were given for 1 texts"):
        find_mentions(parses, PAPERS[:1], lexicon)
    assert find_mentions(parses[:0], [], lexicon).equals(MENTION_SCHEMA.empty_table())


PIECES = [
    "tide pool",
    " (TP)",
    " TPs",
    " novel ",
    "BERT-based",
    " model",
    ". ",
    "\n",
    " of ",
    "'s",
    " bag of words",
    "水",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join)


@given(st.lists(TEXTS, max_size=3))
def test_whole_phrases_never_overlap_and_hold_the_nested_ones(texts):
    parses = parse_texts(texts)
    found = find_mentions(parses, texts, learn_lexicon([parses]), all_kinds=True).to_pylist()
    whole = [mention for mention in found if not mention["nested"]]
    assert all((a["row"], a["end"]) <= (b["row"], b["start"]) for a, b in pairwise(whole))
    for mention in found:
        assert mention["concept"] and 0 <= mention["termhood"] <= 1
        assert texts[mention["row"]][mention["start"] : mention["end"]] == mention["spelling"]
        assert any(
            outer["row"] == mention["row"]
            and outer["start"] <= mention["start"] < mention["end"] <= outer["end"]
            for outer in whole
        )


def test_a_version_is_no_empty_head():
    papers = [
        f"Run {number}\nWe tune GPT-2 and compare it with GPT. GPT is smaller than GPT-2."
        for number in range(20)
    ]
    assert {"gpt", "gpt-2"} <= set(concepts(papers[0], learn_lexicon([parse_texts(papers)])))
