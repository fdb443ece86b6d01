"""BM25 over two fields, the title and the body (BM25F: Robertson, Zaragoza and Taylor 2004)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Postings, Rows, Scores, spans
from conceptatlas_ml.retrieval.terms import STOP_WORDS, term_keys, words_of

K1 = 1.5
B = 0.75
TITLE_WEIGHT = 2.0
# An abstract repeats its title's words, so a paper that lacks one would otherwise always rank lower.
LONE_TITLE_WEIGHT = 3.5


@dataclass(frozen=True)
class TermCounts:
    """Of some documents. The columns from `document` on hold one row for each term of each document."""

    keys: NDArray[np.uint64]
    title_lengths: Rows
    body_lengths: Rows
    document: Rows
    term: Rows
    in_title: Rows
    in_body: Rows

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "TermCounts":
        return cls(*(array(field.name) for field in fields(cls)))


def count_terms(titles: Sequence[str], bodies: Sequence[str]) -> TermCounts:
    """Stop words are kept in titles only."""
    title_keys = [term_keys(words_of(title, indexing=True)) for title in titles]
    body_keys = [
        term_keys(word for word in words_of(body, indexing=True) if word not in STOP_WORDS) for body in bodies
    ]
    title_lengths = np.array([len(keys) for keys in title_keys], np.int32)
    body_lengths = np.array([len(keys) for keys in body_keys], np.int32)
    keys, terms = np.unique(np.concatenate([term_keys([]), *title_keys, *body_keys]), return_inverse=True)
    rows = np.arange(len(titles))
    documents = np.concatenate([np.repeat(rows, title_lengths), np.repeat(rows, body_lengths)])
    cells, places = np.unique(documents * len(keys) + terms, return_inverse=True)
    document, term = np.divmod(cells, max(len(keys), 1))
    in_title, in_body = (
        np.bincount(part, minlength=len(cells)).clip(max=np.iinfo(np.uint16).max).astype(np.uint16)
        for part in np.split(places, [title_lengths.sum()])
    )
    return TermCounts(
        keys, title_lengths, body_lengths, document.astype(np.int32), term.astype(np.int32), in_title, in_body
    )


def merge_counts(parts: Sequence[TermCounts], origin_parts: Rows, origin_rows: Rows) -> TermCounts:
    """The counts of the documents that the origins name, in that order. The others leave no trace."""
    title_lengths, body_lengths = np.zeros((2, len(origin_parts)), np.int32)
    kept = []
    for number, part in enumerate(parts):
        targets = np.flatnonzero(origin_parts == number)
        title_lengths[targets] = part.title_lengths[origin_rows[targets]]
        body_lengths[targets] = part.body_lengths[origin_rows[targets]]
        renumbered = np.full(len(part.title_lengths), -1, np.int32)
        renumbered[origin_rows[targets]] = targets
        documents = renumbered[part.document]
        alive = documents >= 0
        kept.append((documents[alive], part.term[alive], part.in_title[alive], part.in_body[alive]))
    used = (part.keys[np.flatnonzero(np.bincount(rows[1]))] for part, rows in zip(parts, kept, strict=True))
    keys = np.unique(np.concatenate(list(chain([term_keys([])], used))))
    columns = [
        (documents, np.searchsorted(keys, part.keys).astype(np.int32)[terms], in_title, in_body)
        for part, (documents, terms, in_title, in_body) in zip(parts, kept, strict=True)
    ]
    return TermCounts(keys, title_lengths, body_lengths, *map(np.concatenate, zip(*columns, strict=True)))


def inverse_frequency(holders: Rows, documents: int) -> Scores:
    """Lucene's form, which is never negative."""
    return np.log1p((documents - holders + 0.5) / (holders + 0.5))


def saturate(frequency: Scores) -> Scores:
    return frequency / (frequency + K1)


def length_factors(lengths: Rows) -> Scores:
    """Below 1 for a field that is longer than those that are not empty."""
    average = lengths[lengths > 0].mean() if lengths.any() else 1.0
    factors: Scores = (1 / (1 - B + B * lengths / average)).astype(np.float32)
    return factors


@dataclass(frozen=True)
class WordIndex:
    """A posting's weight is its saturated frequency; the inverse frequency follows from their number."""

    keys: NDArray[np.uint64]
    by_term: Postings
    by_document: Postings

    @classmethod
    def build(cls, counts: TermCounts) -> "WordIndex":
        from scipy.sparse import csr_array

        title_weights = np.where(counts.body_lengths > 0, TITLE_WEIGHT, LONE_TITLE_WEIGHT).astype(np.float32)
        frequency = counts.in_title * (title_weights * length_factors(counts.title_lengths))[counts.document]
        frequency += counts.in_body * length_factors(counts.body_lengths)[counts.document]
        shape = (len(counts.title_lengths), len(counts.keys))
        matrix = csr_array((saturate(frequency), (counts.document, counts.term)), shape=shape)
        return cls(counts.keys, Postings.of_rows(matrix.T), Postings.of_rows(matrix))

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "WordIndex":
        return cls(array("term_keys"), Postings.load(array, "term"), Postings.load(array, "document_term"))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return (
            {"term_keys": self.keys} | self.by_term.arrays("term") | self.by_document.arrays("document_term")
        )

    @property
    def documents(self) -> int:
        return len(self.by_document)

    def find(self, words: Sequence[str]) -> Rows:
        """Each word's term, or -1 where no document has it."""
        if not len(self.keys):
            return np.full(len(words), -1)
        keys = term_keys(words)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)

    def terms_of(self, words: Sequence[str]) -> tuple[Rows, Scores]:
        """The known terms among the words, and how often each is there."""
        found = self.find(words)
        terms, counts = np.unique(found[found >= 0], return_counts=True)
        return terms, counts.astype(np.float32)

    def idf(self, terms: Rows) -> Scores:
        return inverse_frequency(self.by_term.sizes(terms), self.documents)

    def rarities(self, words: Sequence[str]) -> Scores:
        """The inverse frequency of each word. One that no document has is the rarest."""
        terms = self.find(words)
        holders = np.zeros(len(terms), np.int64)
        holders[terms >= 0] = self.by_term.sizes(terms[terms >= 0])
        return inverse_frequency(holders, self.documents)

    def scores(self, terms: Rows, weights: Scores) -> Scores:
        return self.by_term.total(terms, weights * self.idf(terms), self.documents)

    def coverage(self, terms: Rows) -> Scores:
        """For each document, the share that it holds of the terms, each weighed by its rarity."""
        rarities, coverage = self.idf(terms), np.zeros(self.documents, np.float32)
        for term, share in zip(terms.tolist(), rarities / rarities.sum(), strict=True):
            coverage[self.by_term.of(term)[0]] += share
        return coverage

    def scores_of(self, documents: Rows, terms: Rows, weights: Scores) -> Scores:
        """`scores` for a few documents, which is quicker when the terms are many or common."""
        asked = np.zeros(len(self.keys), np.float32)
        asked[terms] = weights * self.idf(terms)
        places, owners = spans(self.by_document.starts, documents)
        found = asked[self.by_document.members[places]] * self.by_document.weights[places]
        return np.bincount(owners, found, len(documents)).astype(np.float32)
