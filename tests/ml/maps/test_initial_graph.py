from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from conceptatlas_ml.maps.features import DEFAULT_FEATURES
from conceptatlas_ml.maps.initial_graph import MOST_NODES, default_graphs, paper_graphs, read_candidates


def candidates_of(*sentences, corpus_size=1000):
    """One document. A name that starts with > is nested in the phrase before it; one with ? is generic."""
    rows, start = [], 0
    for number, names in enumerate(sentences, 1):
        for name in names:
            start += 0 if name[0] == ">" else 20
            rows.append(
                {
                    "row": 0,
                    "concept": name.lstrip(">?"),
                    "sentence": number,
                    "start": start,
                    "end": start + 10,
                    "nested": name[0] == ">",
                    "termhood": 0.3 if name[0] == "?" else 0.9,
                }
            )
    lexicon = SimpleNamespace(documents=corpus_size, idf=lambda ids: np.full(len(ids), 5.0))
    return read_candidates(pa.Table.from_pylist(rows), [" " * (start + 10)], lexicon)


def names(graphs):
    return [graphs.candidates.vocabulary.concepts[concept] for concept in graphs.concepts]


def test_the_papers_graph_links_a_sliding_window_and_scales_frequency_and_location():
    graphs = paper_graphs(candidates_of(["a", "b", "c"], ["d", "e", "b"]))
    assert names(graphs) == ["a", "b", "c", "d", "e"]
    assert graphs.links.toarray()[0].tolist() == [0, 1, 1, 1, 0]
    assert graphs.features.tolist() == [[0, 0], [1, 0.25], [0, 0.5], [0, 0.75], [0, 1]]


def test_the_default_graph_links_within_a_sentence_and_the_nearer_the_stronger():
    links = default_graphs(candidates_of(["a", "b", "c"], ["d"])).links.toarray()
    assert 1 > links[0, 1] > links[0, 2] > 0
    assert not links[3].any()
    assert (links == links.T).all()


def test_generic_phrases_are_nodes_only_where_there_is_nothing_else():
    assert names(default_graphs(candidates_of(["?result", "parsing"]))) == ["parsing"]
    assert names(default_graphs(candidates_of(["?result"]))) == ["result"]


def test_a_doubtful_phrase_is_a_node_unless_many_papers_have_shown_it_to_be_general():
    sentence = ["?state-of-the-art", "parsing"]
    assert names(default_graphs(candidates_of(sentence))) == ["state-of-the-art", "parsing"]
    assert names(default_graphs(candidates_of(sentence, corpus_size=100_000))) == ["parsing"]


@pytest.mark.parametrize(
    ("sentences", "clashes"),
    [
        ([["neural-translation", ">translation"]], True),
        ([["neural-translation"], ["translation"]], True),
        ([["neural-translation"], ["translation"], ["translation"]], False),
        ([["lattice-model", ">lattice"]], True),
        ([["bidirectional-long-short-term-memory", ">lstm"]], True),
        ([["lattice-model"], ["lattice"]], False),
        ([["socratic-questioning"], ["socratic-question"]], True),
        ([["noun-phrase"], ["np"]], True),
        ([["pos"], ["part-of-speech"]], True),
        ([["deep-pyramid-cnn"], ["dpcnn"]], True),
        ([["biomedical-natural-language-processing"], ["bionlp"]], True),
        ([["noun-phrase"], ["vp"]], False),
        ([["language-model"], ["model-language"]], True),
        ([["language-model"], ["topic-model"]], False),
    ],
)
def test_a_phrase_clashes_with_its_part_unless_the_text_gives_cause(sentences, clashes):
    assert bool(default_graphs(candidates_of(*sentences)).clashes[0, 1]) == clashes


def test_a_long_text_keeps_what_it_dwells_on_even_at_its_end():
    graphs = default_graphs(candidates_of(*([f"word{number}"] for number in range(300)), *[["finale"]] * 5))
    assert len(names(graphs)) == MOST_NODES
    assert "finale" in names(graphs)


def test_features_are_small_and_finite(summaries):
    features = default_graphs(summaries.candidates()).features
    assert features.shape[1] == DEFAULT_FEATURES
    assert np.abs(features).max() < 4
