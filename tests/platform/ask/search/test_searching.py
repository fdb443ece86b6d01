import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.ask.search.lexical import query_coverage, unknown_words
from conceptatlas.errors import InputError, NotFoundError

BERT, SUBWORDS, BLEU = "N19-1423", "P16-1162", "P02-1040"


def ids(hits):
    return [hit.id for hit in hits]


def test_the_paper_that_a_query_describes_comes_first(example_atlas):
    hits = example_atlas.search("translating rare words with subword units", limit=5)
    assert len(hits) == 5
    assert (hits[0].id, hits[0].year) == (SUBWORDS, 2016)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("attention is ALL you need!", "Attention Is All You Need"),
        (BLEU, "Bleu: a Method"),
        ("BERT", "BERT: Pre"),
    ],
)
def test_a_paper_is_named_by_its_title_its_id_or_the_idea_that_it_introduced(example_atlas, query, title):
    assert example_atlas.search(query)[0].title.lower().startswith(title.lower())
    assert all(hit.year <= 2000 for hit in example_atlas.search(query, until=2000))


def test_hits_name_the_querys_concept_first_and_only_links_of_their_own_maps(example_atlas):
    hits = example_atlas.search("neural machine translation", limit=5)
    assert hits[0].concepts[0] == "neural machine translation"
    assert any(hit.links for hit in hits)
    for hit in hits:
        own = example_atlas.concept_map(hit.id)
        names = {concept.id: concept.name for concept in own.concepts}
        assert set(hit.concepts) <= {"neural machine translation", *names.values()}
        assert {(link.source, link.target) for link in hit.links} <= {
            (names[link.source], names[link.target]) for link in own.links
        }


def test_an_acronym_finds_the_papers_of_its_long_form(example_atlas):
    spelt_out = example_atlas.search("conditional random field", limit=3)
    assert len(set(ids(spelt_out)) & set(ids(example_atlas.search("CRFs")))) == 3


def test_filters_hold_for_every_hit_and_combine(example_atlas):
    hits = example_atlas.search("translation", 50, 2016, since=2002, venue="acl")
    assert {BLEU, SUBWORDS} <= set(ids(hits))
    assert all(2002 <= hit.year <= 2016 and hit.venue == "ACL" for hit in hits)


@pytest.mark.parametrize(
    "name", ["Rico Sennrich", "Sennrich, Rico", "sennrich", "R. Sennrich", "rico-sennrich"]
)
def test_an_author_is_known_by_either_order_or_the_family_name(example_atlas, name):
    hits = example_atlas.search("translation", author=name)
    assert SUBWORDS in ids(hits)
    assert all("Rico Sennrich" in hit.authors for hit in hits)


def test_a_topic_keeps_the_papers_that_cover_it(example_atlas):
    topic = example_atlas.topics()[0]
    covering = example_atlas.cypher(
        "MATCH (d:Document)-[:COVERS]->(:Topic {id: $id}) RETURN d.id AS id", id=topic.id
    )
    hits = example_atlas.search("model", 300, topic=topic.name.upper())
    assert hits == example_atlas.search("model", 300, topic=topic.id)
    assert 0 < len(hits) < len(example_atlas.search("model", 300))
    assert set(ids(hits)) <= {row["id"] for row in covering}


@pytest.mark.parametrize(
    ("query", "options", "error", "message"),
    [
        (" ", {}, InputError, "empty"),
        ("a " * 6000, {}, InputError, "the limit is 10,000"),
        ("a", {"limit": 0}, InputError, "limit must be"),
        ("a", {"until": "2020"}, InputError, "not a year"),
        ("a", {"since": 2020, "until": 2010}, InputError, "Swap"),
        ("a", {"venue": "EMNLPP"}, NotFoundError, "Did you mean: EMNLP"),
        ("a", {"author": "Rico Senrich"}, NotFoundError, "Did you mean: Rico Sennrich"),
        ("a", {"topic": "cookery"}, NotFoundError, "no topic 'cookery'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_request_says_what_is_wrong(example_atlas, query, options, error, message):
    with pytest.raises(error, match=message):
        example_atlas.search(query, **options)


@given(st.text(st.characters(), min_size=1).filter(str.strip))
def test_any_text_is_a_query(example_atlas, query):
    assert all(hit.score > 0 for hit in example_atlas.search(query, limit=3))


def test_unknown_words_and_coverage_are_told(example_snapshot):
    assert unknown_words(example_snapshot, "the parsers of zeppelins") == ["zeppelins"]
    assert (
        query_coverage(example_snapshot, "subword translation")[example_snapshot.names.document(SUBWORDS)]
        > 0.99
    )


def test_similar_papers_share_the_subject_and_leave_out_the_paper(example_atlas):
    hits = example_atlas.similar(BERT)
    assert BERT not in ids(hits)
    assert any("RoBERTa" in hit.title for hit in hits)
    assert all(hit.year <= 2018 for hit in example_atlas.similar(BERT, until=2018))


def test_an_expanded_query_has_its_own_concept_and_then_weaker_ones(example_atlas):
    own, *others = example_atlas.expand_query("NMT", limit=8)
    assert (own.name, own.weight, own.in_query) == ("neural machine translation", 1, True)
    assert len(others) == 7
    assert all(0 < other.weight <= 0.5 and not other.in_query for other in others)
    assert example_atlas.expand_query("zeppelin") == []


def test_reranking_lifts_the_fitting_paper_and_loses_no_hit(example_atlas):
    hits = example_atlas.rerank("rare words and subword units", ["elsewhere", BLEU, BLEU, SUBWORDS])
    assert ids(hits) == [SUBWORDS, BLEU, "elsewhere"]


def test_the_other_engines_order_holds_where_we_know_no_better(example_atlas):
    assert ids(example_atlas.rerank("zeppelin", [BLEU, BERT, SUBWORDS])) == [BLEU, BERT, SUBWORDS]
    assert ids(example_atlas.rerank("zeppelin", [(BLEU, -3), (BERT, -1.5)])) == [BERT, BLEU]
    assert example_atlas.rerank("zeppelin", []) == []


@pytest.mark.parametrize("hits", [[BERT, (BLEU, 1.0)], [(BLEU, float("nan"))], [7]])
def test_hits_of_another_shape_are_refused(example_atlas, hits):
    with pytest.raises(InputError, match="Give only ids"):
        example_atlas.rerank("words", hits)


def test_the_commands_print_text_and_json(example_atlas, run):
    atlas = ("--atlas", example_atlas.path)
    assert "concepts: " in run("search", "subword", "units", *atlas).stdout
    assert len(run("search", "--like", BERT, "--limit", 3, "--format", "json", *atlas).json()) == 3
    assert run("search", *atlas).code == run("search", "a", "--like", BERT, *atlas).code == 2
    assert run("rerank", "subword", BLEU, SUBWORDS, "--format", "json", *atlas).json()[0]["id"] == SUBWORDS
    request = run("expand", "NMT", "--format", "opensearch", *atlas).json()
    assert "concept_weights.neural-machine-translation" in json.dumps(request)


def test_ids_may_be_piped_in(example_atlas, run_process):
    done = run_process("rerank", "subword", "--atlas", example_atlas.path, input=f"{BLEU}\r\n\n{SUBWORDS}\n")
    assert done.stdout.index(SUBWORDS) < done.stdout.index(BLEU)


def test_a_search_imports_no_heavy_library(example_atlas):
    script = (
        "import sys, conceptatlas; conceptatlas.Atlas.open(sys.argv[1]).search('parsing', until=2010);"
        "print(*{'torch', 'scipy', 'gensim', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, example_atlas.path], text=True) == "\n"
