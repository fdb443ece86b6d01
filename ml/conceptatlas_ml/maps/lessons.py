"""What a network learns from. No lesson holds a keyphrase or a map that anybody labelled."""

from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import InitialGraphs, default_graphs
from conceptatlas_ml.maps.occurrences import Indices, Numbers
from conceptatlas_ml.vectors.word_vectors import WordVectors

# What ending the map is worth. The pointer ends when it expects less of every node that is left.
WORTH_OF_ENDING = 0.015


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
    # A title says too little to fill a map, so the words that the text dwells on earn something too.
    says = 0.5 * is_named + 0.1 * body.total_of_words(body.words.idf * word_is_named) + 0.3 * body.salience
    worth: Numbers = says * _fitness(body)
    return worth[graphs.nodes]


def _fitness(body: Candidates) -> Numbers:
    """How well a candidate would do as a name that other papers' maps share."""
    shape = np.where(body.length == 1, 0.5, np.minimum(3 / body.length, 1))
    # A well-known term inside a longer phrase is as good as a whole phrase.
    wholeness = np.where(body.whole_count > 0, 1, np.where(body.length > 1, body.termhood, 0.3))
    # In a long text, a phrase must come back to matter.
    weight = np.minimum(8 * body.count / body.largest_in_document(body.count), 1)
    fitness: Numbers = body.termhood * shape * wholeness * weight
    return fitness
