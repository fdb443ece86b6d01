import subprocess
import sys
from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas import map_text, map_texts
from conceptatlas.errors import InputError, NotFoundError
from tests.corpora import example_papers

PAPERS = example_papers()


def assert_whole(found, size=10):
    ids, weights = [c.id for c in found.concepts], [c.weight for c in found.concepts]
    assert len(set(ids)) == len(ids) <= size
    assert all(concept.name.strip() for concept in found.concepts)
    assert weights == sorted(weights, reverse=True)
    assert all(0 < each.weight <= 1 for each in (*found.concepts, *found.links))
    graph = nx.Graph((link.source, link.target) for link in found.links)
    graph.add_nodes_from(ids)
    assert len(graph) == len(ids)
    assert graph.number_of_edges() == len(found.links)
    assert not ids or nx.is_connected(graph)
    for link in found.links:
        assert (link.sentence is None) == (not link.sentence_text)
        assert link.phrase.split()[:1] == [] or link.phrase.split()[0] in link.sentence_text


def test_every_stored_map_is_connected_and_most_links_have_a_sentence(example_atlas):
    maps = [example_atlas.concept_map(paper["id"]) for paper in PAPERS]
    for found in maps:
        assert found.concepts
        assert_whole(found)
    links = [link for found in maps for link in found.links]
    assert sum(link.sentence is not None for link in links) > 0.7 * len(links)
    assert not {"paper", "result", "approach"} & {concept.id for found in maps for concept in found.concepts}


def test_a_text_gets_the_map_that_it_has_as_a_document_whatever_its_batch(example_atlas):
    together = example_atlas.map_texts([(paper["title"], paper["abstract"]) for paper in PAPERS[:40]])
    for paper, found in list(zip(PAPERS, together, strict=False))[::8]:
        stored = example_atlas.concept_map(paper["id"])
        assert found == example_atlas.map_text(paper["abstract"], paper["title"])
        assert [(c.id, c.name, c.weight) for c in found.concepts] == [
            (c.id, c.name, c.weight) for c in stored.concepts
        ]
        assert set(found.links) == set(stored.links)


def test_a_link_shows_its_sentence_and_its_joining_words():
    found = map_text("It is old. The Viterbi algorithm decodes a hidden Markov model.")
    (link,) = found.links
    assert replace(link, weight=1) == type(link)(
        "viterbi-algorithm",
        "hidden-markov-model",
        1,
        2,
        "The Viterbi algorithm decodes a hidden Markov model.",
        "decodes",
        "used_for",
    )


def test_a_title_alone_and_another_language_get_maps():
    title, french = map_texts(
        [
            ("Conditional Random Fields for Named Entity Recognition", ""),
            "Nous étudions la traduction automatique des langues.",
        ]
    )
    assert {concept.id for concept in title.concepts} == {
        "conditional-random-field",
        "named-entity-recognition",
    }
    assert any("traduction" in concept.id for concept in french.concepts)


def test_another_language_is_mapped_from_its_title_and_well_known_terms():
    text = "Nous étudions dans cet article les erreurs qui sont produites par le modèle (BERT)."
    found = map_text(text, "La traduction automatique des langues")
    assert {concept.id for concept in found.concepts} - {"langue"} == {"traduction-automatique", "bert"}


def test_a_long_text_is_mapped_to_its_end():
    text = (
        " ".join(paper["abstract"] for paper in PAPERS[:25])
        + " Tidal turbines suffer from blade fatigue." * 25
    )
    assert "tidal-turbine" in {concept.id for concept in map_text(text).concepts}


def test_texts_without_concepts_get_empty_maps_in_their_places():
    maps = map_texts(["", "of the and", "Dependency parsing needs a treebank.", "\ud800"])
    assert [bool(found.concepts) for found in maps] == [False, False, True, False]
    assert map_text("").concepts == ()
    assert map_texts([]) == []


@settings(max_examples=25)
@given(
    st.text(),
    st.lists(st.sampled_from([*PAPERS[0]["abstract"].split(), "\n", "(", "水稻"]) | st.text(max_size=4)),
)
def test_any_text_gets_a_whole_map(title, words):
    assert_whole(map_text(" ".join(words), title))


@pytest.mark.parametrize(
    "item", [None, ("title", None), ("a", "b", "c"), b"bytes", "x" * 10_000_001], ids=range(5)
)
def test_a_wrong_item_is_refused_by_its_number(item):
    with pytest.raises(InputError, match="Text 2 "):
        map_texts(["fine", item])


def test_an_unknown_document_is_named(example_atlas):
    with pytest.raises(NotFoundError, match="N19-142"):
        example_atlas.concept_map("N19-142")


def test_new_texts_follow_the_users_edits(own_atlas):
    own_atlas.edit("hide", "hidden Markov model")
    own_atlas.edit("rename", "machine translation", "MT proper")
    found = own_atlas.map_text("A hidden Markov model helps machine translation.")
    assert [concept.name for concept in found.concepts] == ["MT proper"]


def test_mapping_a_text_loads_no_torch():
    code = "import conceptatlas, sys; conceptatlas.map_text('Dependency parsing.'); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
