"""What a network learns from. No lesson holds a keyphrase or a map that anybody labelled."""

from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import InitialGraphs, default_graphs
from conceptatlas_ml.maps.occurrences import Indices, Numbers
from conceptatlas_ml.vectors.word_vectors import WordVectors

# What ending the map is worth. The pointer ends when it expects less of every node that is left.
WORTH_OF_ENDING = 0.02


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
    body, width = graphs.candidates, len(titled.vocabulary.words)
    in_title = titled.largest(titled.occurrences.sentence == 0)[titled.words.owner] > 0
    title_words = (titled.document[titled.words.owner] * width + titled.words.word)[in_title]
    is_said = np.isin(body.document[body.words.owner] * width + body.words.word, title_words)
    said = body.total_of_words(body.words.idf * is_said) / 10
    worth = body.termhood * (said + 0.3 * body.salience) * np.where(body.whole_count > 0, 1, 0.4)
    return worth[graphs.nodes]
