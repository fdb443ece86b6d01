"""What a network learns from. No lesson holds a keyphrase or a map that anybody labelled."""

from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import InitialGraphs, default_graphs
from conceptatlas_ml.maps.occurrences import Indices, Numbers
from conceptatlas_ml.maps.surroundings import Cue
from conceptatlas_ml.vectors.word_vectors import WordVectors

# What ending the map is worth. The pointer ends when it expects less of every node that is left.
WORTH_OF_ENDING = 0.03
# What a candidate's worth is multiplied by when all its occurrences have the cue.
_CUE_FACTORS = {Cue.CUT: 0.5, Cue.BEFORE_OF: 0.5, Cue.AFTER_A_COMMA: 1.7, Cue.INTRODUCED: 1.4}
_TELLING_IDF = 3.5
# In papers.
_WELL_KNOWN = 20


@dataclass(frozen=True)
class Lesson:
    batcher: Batcher
    documents: Indices
    # For every document of the graphs, its shares of the classes; all 0 where they are not known.
    classes: Numbers
    # For every node, what choosing it earns.
    worth: Numbers | None = None


def title_lesson(
    candidates: Candidates, vectors: WordVectors, documents: Indices, classes: Numbers
) -> Lesson:
    """Hide the titles, and reward the nodes that say what they said."""
    occurrences = candidates.occurrences
    graphs = default_graphs(
        Candidates(occurrences[occurrences.sentence > 0], candidates.vocabulary, candidates.documents)
    )
    has_title = np.isin(documents, occurrences.document[occurrences.sentence == 0])
    return Lesson(Batcher(graphs, vectors), documents[has_title], classes, _worth(graphs, candidates))


def _worth(graphs: InitialGraphs, titled: Candidates) -> Numbers:
    body, vocabulary = graphs.candidates, titled.vocabulary
    in_title = titled.largest(titled.occurrences.sentence == 0) > 0

    def concept_keys(candidates: Candidates) -> Indices:
        return candidates.document * len(vocabulary.concepts) + candidates.concept

    def word_keys(candidates: Candidates) -> Indices:
        return candidates.document[candidates.words.owner] * len(vocabulary.words) + candidates.words.word

    is_named = np.isin(concept_keys(body), concept_keys(titled)[in_title])
    word_is_named = np.isin(word_keys(body), word_keys(titled)[in_title[titled.words.owner]])
    by_title = 0.5 * is_named + 0.1 * body.total_of_words(body.words.idf * word_is_named)
    # A title says too little to fill a map, so every concept earns something, and more if the text dwells on it.
    by_text = 0.3 + 0.3 * body.salience
    worth: Numbers = 0.6 * (by_title + by_text) * _fitness(body)
    return worth[graphs.nodes]


def _fitness(body: Candidates) -> Numbers:
    """How well a candidate would do as a name that other papers' maps share."""
    shape = np.where(body.length == 1, 0.5, np.minimum(3 / body.length, 1))
    # Each use as a whole phrase shows that it is one. A term that is only nested must be a well-known one.
    setting = np.prod([factor ** body.share_with(cue) for cue, factor in _CUE_FACTORS.items()], axis=0)
    nested = np.where(body.length > 1, body.termhood, 0.15) * np.clip(body.papers / _WELL_KNOWN, 0.2, 1)
    wholeness = np.where(body.whole_count > 0, np.sqrt(body.whole_count) * setting, nested)
    # What a large part of the corpus mentions says little about one paper.
    rarity = np.sqrt(np.minimum(body.vocabulary.concept_idf[body.concept] / _TELLING_IDF, 1))
    # In a long text, a phrase must come back to matter.
    commonest = body.largest_in_document(body.count)
    weight = np.minimum(8 * body.count / commonest, 1) * np.sqrt(np.minimum(8 / commonest, 1))
    fitness: Numbers = body.termhood * shape * wholeness * rarity * weight
    return fitness
