"""From a query to its subject: the concepts that it is about, and how relevant each paper is to it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from conceptatlas.errors import NotFoundError
from conceptatlas.reading.library import Library, Values
from conceptatlas.search.lexical import bm25_scores, query_coverage, unknown_words, word_index
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.retrieval.postings import best, spans
from conceptatlas_ml.retrieval.terms import query_words

# The best matches, whose concepts say what a query is about.
_FEEDBACK_PAPERS = 30
_FEEDBACK_WORDS = 30
_LEAST_SIMILAR = 0.4
_FEW_TITLES = 40
_ANCHORS = 4
_ENDINGS = ("ing", "er", "or", "ion")
_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")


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
        return wide_subject(library, concept, allowed)
    return _keyword_subject(library, query, allowed)


def concept_subject(library: Library, concept: int) -> Subject:
    """For a prerequisite: just the papers that use the term."""
    return Subject(library.text("concepts", "name", concept), library.about(concept), {concept: 1.0}, concept)


def wide_subject(library: Library, concept: int, allowed: Values) -> Subject:
    """With the papers on kindred concepts (SQuAD, for question answering), those that word it otherwise
    ("unsupervised dependency parsing", for "unsupervised parsing"), and last the merely similar."""
    subject = concept_subject(library, concept)
    relevance = subject.relevance.copy()
    # The fewer titles hold the very term, the likelier it is that others write it differently.
    trust = 0.7 + 0.3 * _FEW_TITLES / (_FEW_TITLES + int((relevance[allowed] > IN_TITLE).sum()))
    for other, kinship in _kindred_concepts(library, concept).items():
        papers, about = library.by_concept.of(other)
        relevance[papers] = np.maximum(relevance[papers], kinship * about)
    if " " in subject.name:
        worded = _keyword_relevance(library, subject.name, allowed)
        relevance = np.maximum(relevance, trust * worded * (worded > _LEAST_SIMILAR))
    similar = _feedback(library, relevance * allowed, 100) * allowed
    return replace(subject, relevance=np.maximum(relevance, 0.3 * similar * (similar > _LEAST_SIMILAR)))


def _kindred_concepts(library: Library, concept: int) -> dict[int, float]:
    """Those whose papers mostly use this one too, and its other word forms ("parser" for "parsing")."""
    users = library.by_concept.of(concept)[0]
    shared = np.bincount(library.by_document.members[spans(library.by_document.starts, users)[0]])
    others = np.flatnonzero(shared >= 3)
    shares = shared[others] / (library.by_concept.sizes(others) + 5)
    kindred = {
        int(others[place]): float(shares[place] ** 0.5) for place in best(shares * (shares > 0.3), 300)
    }
    root = _ENDING.sub("", identifier := library.text("concepts", "id", concept))
    if root != identifier and "-" in root:
        forms = (library.corpus.row_of("concepts", root + ending) for ending in _ENDINGS)
        kindred |= {form: 0.97 for form in forms if form is not None}
    return kindred


def _keyword_subject(library: Library, query: str, allowed: Values) -> Subject:
    notes = _coverage_notes(library, query)
    relevance = _keyword_relevance(library, query, allowed)
    papers = best(relevance, _FEEDBACK_PAPERS)
    concepts, totals = library.by_document.sparse_total(papers, relevance[papers] ** 4)
    typical = dict(zip(concepts.tolist(), (totals * _rarity(library, concepts)).tolist(), strict=True))
    named = {
        concept: typical[concept] for concept in library.snapshot.names.in_text(query) if concept in typical
    }
    # A term of the query that its best matches hardly use is not what it is about.
    least = 0.2 * max(typical.values(), default=0)
    anchors = {concept: weight for concept, weight in named.items() if weight >= least}
    return Subject(query, relevance, _strongest(anchors or typical), notes=notes)


def _keyword_relevance(library: Library, query: str, allowed: Values) -> Values:
    matches = _scaled(bm25_scores(library.snapshot, query) * allowed)
    return _scaled((matches + _feedback(library, matches, _FEEDBACK_PAPERS)) * (matches > 0))


def _feedback(library: Library, scores: Values, papers: int) -> Values:
    """How well each paper matches the words that set the best-scoring papers apart."""
    index = word_index(library.snapshot)
    top = best(scores, papers)
    terms, totals = index.by_document.sparse_total(top, scores[top] ** 4)
    weights = totals * index.idf(terms)
    kept = best(weights, _FEEDBACK_WORDS)
    return _scaled(index.by_term.total(terms[kept], weights[kept], len(library)))


def _paper_subject(library: Library, paper: int, allowed: Values) -> Subject:
    title = library.text("documents", "title", paper)
    earlier = allowed & (library.years <= library.years[paper])
    earlier[paper] = False
    concepts, about = library.by_document.of(paper)
    shares = about * _rarity(library, concepts)
    likeness = _scaled(library.by_concept.total(concepts, shares, len(library)) * earlier)
    relevance = 2 * likeness + _scaled(bm25_scores(library.snapshot, title) * earlier)
    citing, cited = library.corpus.array("citations", "source"), library.corpus.array("citations", "target")
    references = cited[citing == paper]
    relevance = _scaled(relevance)
    relevance[references] = 0.6 + 0.6 * relevance[references]
    relevance[citing[cited == paper]] = 0
    anchors = _strongest(dict(zip(concepts.tolist(), about.tolist(), strict=True)))
    name = title or library.text("documents", "id", paper)
    return Subject(name, _scaled(relevance * earlier), anchors, paper=paper)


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
