"""The candidates for a map: each concept of each document, with its counts and its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas_ml.maps.occurrences import Indices, Numbers, Occurrences, largest_in_groups
from conceptatlas_ml.maps.surroundings import Cue

# A phrase in the title counts as two in the text, and in a long text as this share of its commonest phrase.
_TITLE_COUNT, _TITLE_SHARE = 2.0, 0.25


class Rarities(Protocol):
    """What maps need of a lexicon."""

    documents: int

    def idf(self, ids: Sequence[str]) -> NDArray[Any]: ...


@dataclass(frozen=True)
class Vocabulary:
    """Concept ids, the words that they are made of, and how rare each is."""

    concepts: list[str]
    words: list[str]
    # Concepts by words, with a 1 where the concept holds the word.
    holds: csr_array
    heads: Indices
    concept_idf: Numbers
    word_idf: Numbers
    corpus_size: int

    @classmethod
    def of(cls, concepts: list[str], lexicon: Rarities) -> "Vocabulary":
        numbers: dict[str, int] = {}
        columns, ends = [], [0]
        for concept in concepts:
            columns += [numbers.setdefault(word, len(numbers)) for word in dict.fromkeys(concept.split("-"))]
            ends.append(len(columns))
        heads = np.array([columns[end - 1] for end in ends[1:]], np.int64)
        holds = csr_array((np.ones(len(columns)), columns, ends), shape=(len(concepts), len(numbers)))
        words = list(numbers)
        concept_idf, word_idf = (np.asarray(lexicon.idf(ids), np.float64) for ids in (concepts, words))
        return cls(concepts, words, holds, heads, concept_idf, word_idf, lexicon.documents)


class Candidates:
    """Numbered by document, and then in the order in which the text first names them."""

    def __init__(self, occurrences: Occurrences, vocabulary: Vocabulary, documents: int) -> None:
        self.occurrences, self.vocabulary, self.documents = occurrences, vocabulary, documents
        keys = occurrences.document * len(vocabulary.concepts) + occurrences.concept
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        self.first: Indices = np.sort(firsts)
        self.of_occurrence: Indices = np.searchsorted(self.first, firsts)[groups]
        self.document: Indices = occurrences.document[self.first]
        self.concept: Indices = occurrences.concept[self.first]
        self.termhood: Numbers = self.largest(occurrences.termhood)
        self.uses: Numbers = self.total(np.ones(len(occurrences)))
        commonest = self.largest_in_document(self.total(~occurrences.nested))[self.of_occurrence]
        weights = np.where(occurrences.sentence == 0, np.maximum(_TITLE_COUNT, _TITLE_SHARE * commonest), 1.0)
        self.count: Numbers = self.total(weights)
        self.whole_count: Numbers = self.total(weights * ~occurrences.nested)

    def __len__(self) -> int:
        return len(self.first)

    def places_among(self, some: Indices) -> Indices:
        """For each occurrence, its candidate's place in `some`, or -1."""
        places = np.full(len(self), -1)
        places[some] = np.arange(len(some))
        return places[self.of_occurrence]

    def total(self, by_occurrence: NDArray[Any]) -> Numbers:
        return np.bincount(self.of_occurrence, by_occurrence, len(self)).astype(np.float64)

    def share_with(self, cue: Cue) -> Numbers:
        """Of a candidate's occurrences."""
        return self.total(self.occurrences.cues & cue > 0) / self.uses

    def largest(self, by_occurrence: NDArray[Any]) -> Numbers:
        return largest_in_groups(self.of_occurrence, by_occurrence, len(self))

    def largest_in_document(self, values: NDArray[Any]) -> Numbers:
        return largest_in_groups(self.document, values, self.documents)[self.document]

    @cached_property
    def words(self) -> "CandidateWords":
        held = self.vocabulary.holds[self.concept].tocoo()
        owner, word = held.row.astype(np.int64), held.col.astype(np.int64)
        _, in_document = np.unique(
            self.document[owner] * len(self.vocabulary.words) + word, return_inverse=True
        )
        count = np.bincount(in_document, self.whole_count[owner])[in_document]
        return CandidateWords(
            owner, word, in_document, np.maximum(count, 1.0), self.vocabulary.word_idf[word]
        )

    def total_of_words(self, by_word: NDArray[Any]) -> Numbers:
        return np.bincount(self.words.owner, by_word, len(self)).astype(np.float64)

    def largest_of_words(self, by_word: NDArray[Any]) -> Numbers:
        return largest_in_groups(self.words.owner, by_word, len(self))

    @cached_property
    def length(self) -> Numbers:
        """In words."""
        return self.total_of_words(np.ones(len(self.words.owner)))

    @cached_property
    def papers(self) -> Numbers:
        """About how many papers of the corpus use it."""
        papers: Numbers = self.vocabulary.corpus_size * np.exp(-self.vocabulary.concept_idf[self.concept])
        return papers

    @cached_property
    def salience(self) -> Numbers:
        """The TF-IDF of a candidate's words, summed, as a share of its document's highest."""
        summed = self.total_of_words((1 + np.log(self.words.count)) * self.words.idf) + 1e-6
        return summed / self.largest_in_document(summed)


@dataclass(frozen=True)
class CandidateWords:
    """One entry for each word of each candidate."""

    owner: Indices
    word: Indices
    # Equal for equal words of one document.
    in_document: Indices
    # How often the document uses the word.
    count: Numbers
    idf: Numbers
