"""BM25 over two fields, the title and the body (BM25F: Robertson, Zaragoza and Taylor 2004)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Lists, Postings, Rows, Scores
from conceptatlas_ml.retrieval.segments import WithKeys, WithMembers, with_rows
from conceptatlas_ml.retrieval.terms import STOP_WORDS, term_keys, words_of

K1 = 1.5
B = 0.75
TITLE_WEIGHT = 2.0
# An abstract repeats its title's words, so a paper that lacks one would otherwise always rank lower.
LONE_TITLE_WEIGHT = 3.5

_ARRAYS = ("first_keys", "later_keys", "averages", "title_keys")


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

    def of(self, documents: Rows) -> "TermCounts":
        """Of these rising rows alone. The others leave no trace."""
        if len(documents) == len(self.title_lengths):
            return self
        kept = np.isin(self.document, documents)
        terms, term = np.unique(self.term[kept], return_inverse=True)
        lengths = self.title_lengths[documents], self.body_lengths[documents]
        document = np.searchsorted(documents, self.document[kept])
        return TermCounts(self.keys[terms], *lengths, document, term, self.in_title[kept], self.in_body[kept])

    def title_keys(self) -> NDArray[np.uint64]:
        """For each document, the sum of the keys of its title's words. The sums wrap around."""
        held, keys = np.flatnonzero(self.in_title), np.zeros(len(self.title_lengths), np.uint64)
        np.add.at(
            keys, self.document[held], self.keys[self.term[held]] * self.in_title[held].astype(np.uint64)
        )
        return keys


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


def inverse_frequency(holders: Rows, documents: int) -> Scores:
    """Lucene's form, which is never negative."""
    return np.log1p((documents - holders + 0.5) / (holders + 0.5))


def saturate(frequency: Scores) -> Scores:
    return frequency / (frequency + K1)


def _frequencies(counts: TermCounts, averages: Scores) -> Scores:
    """A field counts for less where it is longer than the average of those that are not empty."""
    title, body = (
        (1 / (1 - B + B * lengths / average)).astype(np.float32)
        for lengths, average in zip((counts.title_lengths, counts.body_lengths), averages, strict=True)
    )
    title *= np.where(counts.body_lengths > 0, TITLE_WEIGHT, LONE_TITLE_WEIGHT)
    return saturate(counts.in_title * title[counts.document] + counts.in_body * body[counts.document])


@dataclass(frozen=True)
class WordIndex:
    """A posting's weight is its saturated frequency; the inverse frequency follows from their number."""

    # Of the terms, in rising order; and after them those that a segment brought, likewise.
    first_keys: NDArray[np.uint64]
    later_keys: NDArray[np.uint64]
    # The average lengths of a title and of a body.
    averages: Scores
    title_keys: NDArray[np.uint64]
    by_term: Lists
    by_document: Lists

    @classmethod
    def build(cls, parts: Callable[[], Iterable[TermCounts]], base: "WordIndex | None" = None) -> "WordIndex":
        """It goes through the parts twice. With a `base` it is a segment, on that one's terms and averages."""
        keys, titles, bodies = zip(
            *((each.keys, each.title_lengths, each.body_lengths) for each in parts()), strict=True
        )
        distinct, none = np.unique(np.concatenate(keys)), Postings.of_entries(0, *np.zeros((3, 0), int))
        if base is None:
            lengths = np.concatenate(titles), np.concatenate(bodies)
            averages = np.array(
                [each.sum() / np.count_nonzero(each) if each.any() else 1.0 for each in lengths]
            )
            index = cls(distinct, distinct[:0], averages, distinct[:0], none, none)
        else:
            index = replace(base, later_keys=distinct[base._terms(distinct) < 0])
        lists, title_keys = [], []
        for part in parts():
            entries = part.document, index._terms(part.keys)[part.term], _frequencies(part, index.averages)
            lists.append(Postings.of_entries(len(part.title_lengths), *entries))
            title_keys.append(part.title_keys())
        by_document = Postings.joined(lists)
        del lists
        by_term = by_document.transposed(len(index.first_keys) + len(index.later_keys))
        return replace(index, title_keys=np.concatenate(title_keys), by_term=by_term, by_document=by_document)

    @classmethod
    def load(cls, array: Callable[[str], NDArray[Any]]) -> "WordIndex":
        keys, later, averages, titles = map(array, _ARRAYS)
        return cls(
            keys, later, averages, titles, Postings.load(array, "term"), Postings.load(array, "document_term")
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        own = {name: getattr(self, name) for name in _ARRAYS}
        return own | self.by_term.arrays("term") | self.by_document.arrays("document_term")

    def with_segment(self, rows: Rows, segment: "WordIndex") -> "WordIndex":
        """The segment's documents take these rows."""
        return replace(
            segment,
            title_keys=with_rows(self.title_keys, rows, segment.title_keys),
            by_term=WithMembers(self.by_term, rows, segment.by_term, self.documents),
            by_document=WithKeys(self.by_document, rows, segment.by_document),
        )

    @property
    def documents(self) -> int:
        return len(self.by_document)

    def find(self, words: Sequence[str]) -> Rows:
        """Each word's term, or -1 where no document has it."""
        terms = self._terms(term_keys(words))
        terms[terms >= 0] = np.where(self.by_term.sizes(terms[terms >= 0]) > 0, terms[terms >= 0], -1)
        return terms

    def _terms(self, keys: NDArray[np.uint64]) -> Rows:
        terms = np.full(len(keys), -1)
        for run, start in ((self.first_keys, 0), (self.later_keys, len(self.first_keys))):
            if len(run):
                places = np.searchsorted(run, keys).clip(max=len(run) - 1)
                terms = np.where(run[places] == keys, start + places, terms)
        return terms

    def keys_of(self, terms: Rows) -> list[int]:
        first = len(self.first_keys)
        return [
            int(self.first_keys[each] if each < first else self.later_keys[each - first]) for each in terms
        ]

    def titled(self, text: str) -> Rows:
        """The documents with this whole title, whatever its case and punctuation."""
        words = words_of(text, indexing=True)
        return np.flatnonzero(self.title_keys == term_keys(words).sum()) if words else np.zeros(0, np.int64)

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
        rarities, (owners, holders, _) = self.idf(terms), self.by_term.entries(terms)
        return np.bincount(holders, (rarities / rarities.sum())[owners], self.documents).astype(np.float32)

    def scores_of(self, documents: Rows, terms: Rows, weights: Scores) -> Scores:
        """`scores` for a few documents, which is quicker when the terms are many or common."""
        asked = np.zeros(len(self.by_term), np.float32)
        asked[terms] = weights * self.idf(terms)
        owners, own, frequencies = self.by_document.entries(documents)
        return np.bincount(owners, asked[own] * frequencies, len(documents)).astype(np.float32)
