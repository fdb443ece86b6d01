"""BM25 alone, for the parts of the product that rank papers in their own way."""

from conceptatlas.ask import indexes
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.postings import Scores
from conceptatlas_ml.retrieval.terms import query_words


def word_index(snapshot: Snapshot) -> WordIndex:
    return snapshot.load(indexes.words)


def bm25_scores(snapshot: Snapshot, query: str) -> Scores:
    """One score for each row of the documents: 0 where it has none of the query's words."""
    index = word_index(snapshot)
    return index.scores(*index.terms_of(query_words(query)))


def query_coverage(snapshot: Snapshot, query: str) -> Scores:
    """For each document, the share that it holds of the query's known words, each weighed by its rarity."""
    index = word_index(snapshot)
    return index.coverage(index.terms_of(query_words(query))[0])


def unknown_words(snapshot: Snapshot, query: str) -> list[str]:
    """The query's words that no document has, in any inflection."""
    words = list(dict.fromkeys(query_words(query)))
    return [word for word, term in zip(words, word_index(snapshot).find(words), strict=True) if term < 0]
