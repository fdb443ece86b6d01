"""What the encoder is told about each node, apart from its words' vectors."""

import numpy as np

from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.occurrences import Numbers, places_in_groups
from conceptatlas_ml.maps.surroundings import Cue

PAPER_FEATURES = 2
DEFAULT_FEATURES = 40
_USUAL_IDF = 8.0


def paper_features(candidates: Candidates) -> Numbers:
    """Frequency and location, min-max scaled in each graph (section 4.2)."""

    def scaled(values: Numbers) -> Numbers:
        lowest, highest = -candidates.largest_in_document(-values), candidates.largest_in_document(values)
        return (values - lowest) / np.maximum(highest - lowest, 1.0)

    location = candidates.occurrences.start[candidates.first].astype(np.float64)
    return np.column_stack([scaled(candidates.uses), scaled(location)])


def default_features(candidates: Candidates) -> Numbers:
    """Statistics that mean the same in any field, each about as large as 1."""
    groups = (_counts, _places, _shapes, _words, _surroundings, _standing)
    return np.column_stack([column for group in groups for column in group(candidates)])


def _counts(candidates: Candidates) -> list[Numbers]:
    count = np.log1p(candidates.count)
    idf = candidates.vocabulary.concept_idf[candidates.concept] / _USUAL_IDF
    tf_idf = count * idf + 1e-6
    return [
        count / 2,
        count / candidates.largest_in_document(count),
        np.log1p(candidates.whole_count) / 2,
        np.minimum(candidates.whole_count, 1.0),
        idf,
        tf_idf / candidates.largest_in_document(tf_idf),
        candidates.termhood,
        np.log(candidates.termhood + 0.01) / 2,
        np.minimum(8 * candidates.count / candidates.largest_in_document(candidates.count), 1),
    ]


def _places(candidates: Candidates) -> list[Numbers]:
    occurrences = candidates.occurrences
    place = places_in_groups(occurrences.document)
    first, last = place[candidates.first], candidates.largest(place)
    length = candidates.largest_in_document(last) + 1
    sentence = occurrences.sentence[candidates.first].astype(np.float64)
    sentence += candidates.largest_in_document(-sentence)
    return [first / length, last / length, 1 / (1 + sentence), 1 / np.sqrt(1 + first), np.log(length) / 5]


def _shapes(candidates: Candidates) -> list[Numbers]:
    occurrences = candidates.occurrences
    letters = np.array([len(concept) for concept in candidates.vocabulary.concepts])[candidates.concept]
    shortest = -candidates.largest(occurrences.start - occurrences.end)
    is_abbreviated = 2 * shortest < letters
    lengths = [np.minimum(candidates.length, 5) == words for words in range(1, 6)]
    return [np.log1p(letters) / 3, *(flag.astype(np.float64) for flag in (is_abbreviated, *lengths))]


def _words(candidates: Candidates) -> list[Numbers]:
    words = candidates.words
    is_head = words.word == candidates.vocabulary.heads[candidates.concept[words.owner]]
    count = np.log1p(words.count)
    count /= candidates.largest_in_document(candidates.largest_of_words(count))[words.owner]
    idf = words.idf / _USUAL_IDF
    columns = [candidates.salience]
    for values in (count, idf, count * idf):
        columns += [
            candidates.total_of_words(values) / candidates.length,
            candidates.largest_of_words(values),
            -candidates.largest_of_words(-values),
            candidates.total_of_words(values * is_head),
        ]
    return columns


def _surroundings(candidates: Candidates) -> list[Numbers]:
    cues = (Cue.CUT, Cue.BEFORE_OF, Cue.AFTER_A_COMMA, Cue.INTRODUCED)
    return list(map(candidates.share_with, cues))


def _standing(candidates: Candidates) -> list[Numbers]:
    """How well established a phrase is, in its text and in the corpus."""
    return [np.log(np.maximum(candidates.whole_count, 1)) / 2, np.log(np.clip(candidates.papers, 1, 100)) / 3]
