"""From a query to its subject: the concepts that it is about, and how relevant each paper is to it."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.errors import NotFoundError
from conceptatlas.reading.library import Library, Values
from conceptatlas.search.lexical import bm25_scores, query_coverage, unknown_words, word_index
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words

# The best matches, whose concepts say what a query is about.
_FEEDBACK_PAPERS = 30
_FEEDBACK_CONCEPTS = 20
_ANCHORS = 4


@dataclass(frozen=True)
class Subject:
    name: str
    # From 0 to 1 for every paper.
    relevance: Values
    # The concepts whose prerequisites are the subject's, each with a weight up to 1.
    anchors: dict[int, float]
    # The concept or the paper that the query names, if it is just that.
    concept: int | None = None
    paper: int | None = None
    notes: tuple[str, ...] = ()


def subject_of(library: Library, query: str, allowed: Values) -> Subject:
    """`allowed` marks the papers that may be recommended."""
    if (paper := library.corpus.row_of("documents", query)) is not None:
        return _paper_subject(library, paper, allowed)
    concept = library.snapshot.names.find_concept(query)
    if concept is not None and len(library.by_concept.of(concept)[0]):
        return concept_subject(library, concept)
    return _keyword_subject(library, query, allowed)


def concept_subject(library: Library, concept: int) -> Subject:
    return Subject(library.text("concepts", "name", concept), library.about(concept), {concept: 1.0}, concept)


def _keyword_subject(library: Library, query: str, allowed: Values) -> Subject:
    notes = _coverage_notes(library, query)
    words = _scaled(bm25_scores(library.snapshot, query) * allowed)
    named = library.snapshot.names.in_text(query)
    concepts, shares = _typical_concepts(library, words)
    typical = dict(zip(concepts.tolist(), shares.tolist(), strict=True))
    anchors = {concept: typical[concept] for concept in named if concept in typical}
    relevance = words * (1 + 0.5 * _likeness(library, concepts, shares))
    return Subject(query, _scaled(relevance), _strongest(anchors or typical), notes=notes)


def _paper_subject(library: Library, paper: int, allowed: Values) -> Subject:
    title = library.text("documents", "title", paper)
    earlier = allowed & (library.years <= library.years[paper])
    earlier[paper] = False
    concepts, about = library.by_document.of(paper)
    shares = about * _rarity(library, concepts)
    likeness = _scaled(_likeness(library, concepts, shares) * earlier)
    relevance = 2 * likeness + _scaled(bm25_scores(library.snapshot, title) * earlier)
    citing, cited = library.corpus.array("citations", "source"), library.corpus.array("citations", "target")
    references = cited[citing == paper]
    relevance = _scaled(relevance)
    relevance[references] = 0.6 + 0.6 * relevance[references]
    relevance[citing[cited == paper]] = 0
    anchors = _strongest(dict(zip(concepts.tolist(), about.tolist(), strict=True)))
    name = title or library.text("documents", "id", paper)
    return Subject(name, _scaled(relevance * earlier), anchors, paper=paper)


def _typical_concepts(library: Library, scores: Values) -> tuple[Values, Values]:
    """The concepts that set the best matches apart, and how strongly."""
    papers = best(scores, _FEEDBACK_PAPERS)
    concepts, totals = library.by_document.sparse_total(papers, scores[papers] ** 4)
    shares = totals * _rarity(library, concepts)
    top = best(shares, _FEEDBACK_CONCEPTS)
    return concepts[top], shares[top]


def _likeness(library: Library, concepts: Values, shares: Values) -> Values:
    return _scaled(library.by_concept.total(concepts, shares, len(library)))


def _rarity(library: Library, concepts: Values) -> Values:
    return np.asarray(np.log1p(len(library) / library.by_concept.sizes(concepts)))


def _scaled(scores: Values) -> Values:
    return np.asarray(scores / scores.max() if scores.any() else scores)


def _strongest(weights: dict[int, float]) -> dict[int, float]:
    ranked = sorted(weights, key=lambda concept: (-weights[concept], concept))[:_ANCHORS]
    return {concept: weights[concept] / weights[ranked[0]] for concept in ranked}


def _coverage_notes(library: Library, query: str) -> tuple[str, ...]:
    """Warnings for a query that the papers cover in part. One that they do not cover is refused."""
    snapshot = library.snapshot
    index = word_index(snapshot)
    unknown = unknown_words(snapshot, query)
    rarities = index.idf(index.terms_of(query_words(query))[0])
    held = query_coverage(snapshot, query).max(initial=0) * rarities.sum()
    missing = len(unknown) * np.log1p(2 * len(library))
    listed = ", ".join(f"“{word}”" for word in unknown[:5]) + (" and more" if len(unknown) > 5 else "")
    lacking = f"No paper uses {listed}." if unknown else ""
    if held <= missing:
        shown = query if len(query) <= 80 else query[:80] + "…"
        message = f"This atlas does not cover {shown!r}. {lacking}".strip()
        raise NotFoundError(message, snapshot.names.near_concepts(query))
    notes = [f"{lacking} The list answers the rest of the query."] if unknown else []
    if held <= 0.55 * rarities.sum() and len(rarities) <= 4:
        notes.append("This atlas hardly covers the subject: each paper matches only a part of the query.")
    return tuple(notes)
