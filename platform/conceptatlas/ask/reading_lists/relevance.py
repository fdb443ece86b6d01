"""How relevant each paper is to a concept, to some words or to another paper, from 0 to 1.

`allowed` marks the papers that may be recommended. No other paper shapes the result.
"""

import re
from collections.abc import Sequence

import numpy as np

from conceptatlas.ask.reading_lists.library import Library, Values
from conceptatlas.ask.search.lexical import bm25_scores, word_index
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.timeline import UNDATED
from conceptatlas_ml.retrieval.postings import best, spans
from conceptatlas_ml.retrieval.terms import query_words

FEEDBACK_PAPERS = 30
_FEEDBACK_WORDS = 30
_LEADERS = 5
_LEAST_SIMILAR = 0.4
_FEW_TITLES = 40
_TERMS = 0.5
# Most papers of a paper's own year cannot have informed it.
_SAME_YEAR = 0.4
_KINDRED = 300
_ENDINGS = ("ing", "er", "or", "ion")
_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")


def to_words(library: Library, words: str, allowed: Values, terms: Sequence[int] = ()) -> Values:
    """BM25, plus the match with the words of its best hits (relevance feedback).

    `terms` are the concepts that the words name. Without them, a sentence's rare everyday words would lead.
    """
    matches = _scaled(word_index(library.snapshot).scores(*weighed_words(library, words, terms)) * allowed)
    if terms:
        concepts = np.array(terms)
        weights = rarity(library, concepts) * np.array([library.termhood(term) for term in terms]) ** 3
        about = library.by_concept.total(concepts, weights, len(library))
        matches = _scaled(matches + _TERMS * _scaled(about * (matches > 0)))
    matches = _levelled(matches)
    feedback = _levelled(_feedback(library, matches, FEEDBACK_PAPERS) * allowed)
    return _levelled((matches + feedback) * (matches > 0))


def weighed_words(library: Library, text: str, concepts: Sequence[int]) -> tuple[Values, Values]:
    """The words of a name, with its acronym, together count for no more than the concept's rarity.

    Else the four words of "natural language processing (NLP)" would outweigh "crowdsourcing".
    """
    index, words = word_index(library.snapshot), query_words(text)
    terms, counts = index.terms_of(words)
    named = {word: library.snapshot.names.in_text(word) for word in dict.fromkeys(words)} if concepts else {}
    shares = np.ones(len(terms))
    for concept in concepts:
        acronyms = [word for word in named if named[word] == [concept]]
        own = np.isin(terms, index.find([*query_words(library.text("concepts", "name", concept)), *acronyms]))
        together = index.idf(terms[own]).sum()
        shares[own] = np.minimum(shares[own], rarity(library, np.array([concept])) / max(together, 1e-9))
    return terms, counts * shares


def to_concept(library: Library, concept: int, allowed: Values) -> Values:
    """The papers on it and its kin, those that word it otherwise, and last those that are merely similar."""
    relevance, name = _with_kindred(library, concept, allowed), library.text("concepts", "name", concept)
    if " " in name:
        # The fewer titles hold the very term, the likelier it is that others write it differently.
        trust = 0.7 + 0.3 * _FEW_TITLES / (_FEW_TITLES + int((relevance > IN_TITLE).sum()))
        worded = to_words(library, name, allowed)
        # A middling match without the term often has its words in other senses.
        worded = np.where(relevance > 0, worded, worded**1.5 * (worded > _LEAST_SIMILAR))
        relevance = np.maximum(relevance, trust * worded * allowed)
    if not relevance.any():
        return relevance
    similar = _feedback(library, relevance, 100) * allowed
    return np.asarray(np.maximum(relevance, 0.3 * similar * (similar > _LEAST_SIMILAR)))


def belonging(library: Library, relevance: Values) -> Values:
    """The mean of a paper's relevance and its likeness to the best papers, which a passing mention lacks."""
    likeness = _feedback(library, relevance, FEEDBACK_PAPERS)
    return np.asarray((_scaled(relevance) + likeness) / 2 * (relevance > 0))


def to_term(library: Library, concept: int) -> Values:
    """The papers that use a concept's term, or another form of it ("parser" for "parsing")."""
    relevance = library.about(concept)
    for form in forms_of(library, concept):
        relevance = np.maximum(relevance, 0.97 * library.about(form))
    return relevance


def forms_of(library: Library, concept: int) -> list[int]:
    """The other concepts whose names differ from one of several words only in the last word's ending."""
    root = _ENDING.sub("", library.text("concepts", "id", concept))
    rows = (library.corpus.row_of("concepts", root + ending) for ending in ("", *_ENDINGS) if "-" in root)
    return [row for row in rows if row is not None and row != concept]


def _with_kindred(library: Library, concept: int, allowed: Values) -> Values:
    """Also the papers on concepts whose papers mostly use this one too: SQuAD, for question answering."""
    relevance = to_term(library, concept) * allowed
    shared = np.bincount(
        library.by_document.members[spans(library.by_document.starts, np.flatnonzero(relevance))[0]]
    )
    others = np.flatnonzero(shared >= 3)
    shares = shared[others] / (library.by_concept.sizes(others) + 5)
    for place in best(shares * (shares > 0.3), _KINDRED):
        papers, about = library.by_concept.of(others[place])
        relevance[papers] = np.maximum(relevance[papers], shares[place] ** 0.5 * about)
    return np.asarray(relevance * allowed)


def to_paper(library: Library, paper: int, allowed: Values) -> Values:
    """Of the papers that came before it: those that it cites, and those that share its concepts and title."""
    earlier = allowed & (library.years <= library.years[paper])
    citing, cited = library.citing, library.cited
    earlier[[paper, *citing[cited == paper]]] = False
    concepts, about = library.by_document.of(paper)
    alike = library.by_concept.total(concepts, about * rarity(library, concepts), len(library))
    worded = bm25_scores(library.snapshot, library.text("documents", "title", paper))
    relevance = _scaled(2 * _scaled(alike * earlier) + _scaled(worded * earlier))
    if library.years[paper] != UNDATED:
        relevance[library.years == library.years[paper]] *= _SAME_YEAR
    references = cited[citing == paper]
    relevance[references] = 0.8 + 0.6 * relevance[references]
    return _scaled(relevance * earlier)


def rarity(library: Library, concepts: Values) -> Values:
    return np.asarray(np.log1p(len(library) / library.by_concept.sizes(concepts)))


def _feedback(library: Library, scores: Values, papers: int) -> Values:
    """How well each paper matches the words that set the best-scoring papers apart."""
    index = word_index(library.snapshot)
    top = best(scores, papers)
    terms, totals = index.by_document.sparse_total(top, scores[top] ** 4)
    weights = totals * index.idf(terms)
    kept = best(weights, _FEEDBACK_WORDS)
    return _scaled(index.by_term.total(terms[kept], weights[kept], len(library)))


def _levelled(scores: Values) -> Values:
    """Scaled by the best few of many, so that one hit with every rare word does not make the rest irrelevant."""
    leaders = best(scores, min(_LEADERS, 1 + int(np.count_nonzero(scores)) // 100))
    return np.asarray(np.minimum(scores / scores[leaders].mean(), 1) if len(leaders) else scores)


def _scaled(scores: Values) -> Values:
    return np.asarray(scores / scores.max() if scores.any() else scores)
