"""The paper's baseline maps (section 5.1): TextRank's words, and a text's best phrases."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array, csr_array

from conceptatlas_ml.maps.candidates import Candidates, Rarities
from conceptatlas_ml.maps.features import paper_features
from conceptatlas_ml.maps.initial_graph import InitialGraphs, read_candidates
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers, places_in_groups
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS, Tag

_DAMPING = 0.85
_ROUNDS = 30


def word_candidates(parses: pa.Table, texts: Sequence[str], lexicon: Rarities) -> Candidates:
    """TextRank's candidates (Mihalcea and Tarau 2004): single nouns and adjectives."""

    def flat(name: str) -> pa.Array:
        return parses[name].combine_chunks().flatten()

    coded = flat("words").dictionary_encode()
    ids = pa.array(map(concept_id, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
    words = pa.table(
        {
            "row": pc.list_parent_indices(parses["words"].combine_chunks()),
            "concept": ids,
            "sentence": flat("word_sentences"),
            "start": flat("word_starts"),
            "end": pc.add(flat("word_starts"), pc.utf8_length(flat("words"))),
            "nested": np.zeros(len(ids), np.bool_),
            "termhood": np.ones(len(ids)),
        }
    )
    is_stop_word = np.asarray(pc.is_in(ids, value_set=pa.array(["", *FUNCTION_WORDS])))
    is_tagged = np.isin(flat("tags").to_numpy(), (Tag.NOUN, Tag.ADJECTIVE))
    return read_candidates(words.filter(is_tagged & ~is_stop_word), texts, lexicon)


def textrank(words: Candidates) -> Numbers:
    """PageRank over the links between candidates that follow each other in a sentence."""
    found = words.occurrences
    first = np.flatnonzero((np.diff(found.document) == 0) & (np.diff(found.sentence) == 0))
    links = _links(words.of_occurrence[first], words.of_occurrence[first + 1], len(words)).sign()
    degrees = np.maximum(links.sum(axis=1), 1)
    ranks = np.ones(len(words))
    for _ in range(_ROUNDS):
        ranks = 1 - _DAMPING + _DAMPING * (links @ (ranks / degrees))
    return ranks


def phrase_textrank(phrases: Candidates, words: Candidates) -> Numbers:
    """The sum of each phrase's words' ranks."""
    ranks = {
        (document, word): rank
        for (document, concept), rank in zip(named(words), textrank(words), strict=True)
        for word in concept.split("-")
    }
    return np.array(
        [sum(ranks.get((row, word), 0) for word in name.split("-")) for row, name in named(phrases)]
    )


def named(candidates: Candidates) -> list[tuple[int, str]]:
    """Each candidate's document and id."""
    ids = candidates.vocabulary.concepts
    return [
        (row, ids[concept])
        for row, concept in zip(candidates.document.tolist(), candidates.concept, strict=True)
    ]


def best(candidates: Candidates, scores: Numbers, allowed: Mask, size: int = 10) -> Indices:
    """Each document's best candidates, best first."""
    some = np.flatnonzero(allowed)
    some = some[np.lexsort((-scores[some], candidates.document[some]))]
    return some[places_in_groups(candidates.document[some]) < size]


def textrank_maps(words: Candidates) -> InitialGraphs:
    return linked(words, best(words, textrank(words), words.count > 0))


def top_phrase_maps(phrases: Candidates) -> InitialGraphs:
    """In AutoPhrase's place: the whole phrases of the highest quality, which here is termhood."""
    return linked(phrases, best(phrases, phrases.termhood, phrases.whole_count > 0))


def spellings(candidates: Candidates, texts: Sequence[str], some: Indices) -> list[str]:
    """As the text first writes each."""
    found = candidates.occurrences[candidates.first[some]]
    return [
        texts[row][start:end] for row, start, end in zip(found.document, found.start, found.end, strict=True)
    ]


def linked(candidates: Candidates, chosen: Indices) -> InitialGraphs:
    """Two concepts that share c sentences have a link of weight 1 - exp(-c)."""
    nodes, found = np.sort(chosen), candidates.occurrences
    sentences = np.cumsum(
        (np.diff(found.document, prepend=0) != 0) | (np.diff(found.sentence, prepend=0) != 0)
    )
    stands_in = coo_array((np.ones(len(found)), (candidates.of_occurrence, sentences))).tocsr()[nodes].sign()
    links = csr_array(stands_in @ stands_in.T)
    links.setdiag(0)
    links.eliminate_zeros()
    links.data = 1 - np.exp(-links.data)
    offsets = np.searchsorted(candidates.document[nodes], np.arange(candidates.documents + 1))
    none = csr_array(links.shape)
    return InitialGraphs(candidates, nodes, offsets, paper_features(candidates)[nodes], links, none, none)


def _links(first: Indices, second: Indices, size: int) -> csr_array:
    half = coo_array((np.ones(len(first)), (first, second)), shape=(size, size)).tocsr()
    return csr_array(half + half.T)
