"""From a query to its subject: the concepts that it is about, and how relevant each paper is to it."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from conceptatlas.ask.reading_lists.library import Library, Values
from conceptatlas.ask.reading_lists.relevance import (
    FEEDBACK_PAPERS,
    belonging,
    rarity,
    to_concept,
    to_paper,
    to_words,
)
from conceptatlas.ask.search.lexical import query_coverage, unknown_words, word_index
from conceptatlas.errors import NotFoundError
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words

_ANCHORS = 4
_TYPICAL = 12
_FEW_PAPERS = 10
# The least `belonging` in a subject's step. It falls more steeply for words or a paper than for a concept.
_OF_A_CONCEPT, _OF_OTHERS = 0.36, 0.2
# A paper that is this far about a concept belongs, however it reads.
_DWELT_ON = 0.25


@dataclass(frozen=True)
class Subject:
    name: str
    # From 0 to 1 for every paper.
    relevance: Values
    # Marks the papers that are close enough to stand in its step. A list is not padded with others.
    belongs: Values
    # The concepts whose prerequisites are the subject's, each with a weight up to 1.
    anchors: dict[int, float]
    # The concept or the paper that the query names, if it is just that.
    concept: int | None = None
    paper: int | None = None
    notes: tuple[str, ...] = ()
    # For keywords or a rare term, the concepts that their best matches are about, weighed as the anchors are.
    typical: dict[int, float] = field(default_factory=dict)


def subject_of(library: Library, query: str, allowed: Values) -> Subject:
    """`allowed` marks the papers that may be recommended."""
    if (paper := library.corpus.row_of("documents", query)) is not None:
        return _paper_subject(library, paper, allowed)
    concept = library.snapshot.names.find_concept(query)
    if concept is not None and len(library.by_concept.of(concept)[0]):
        relevance = to_concept(library, concept, allowed)
        belongs = (belonging(library, relevance) >= _OF_A_CONCEPT) | (library.about(concept) >= _DWELT_ON)
        is_rare = len(library.by_concept.of(concept)[0]) < min(_FEW_PAPERS, belongs.sum() / 3)
        typical = _strongest(_typical_concepts(library, relevance), _TYPICAL) if is_rare else {}
        return replace(
            concept_subject(library, concept), relevance=relevance, belongs=belongs, typical=typical
        )
    notes = _coverage_notes(library, query)
    terms = library.snapshot.names.in_text(query)
    relevance = to_words(library, query, allowed, terms)
    typical = _typical_concepts(library, relevance)
    # A term of the query that its best matches hardly use is not what it is about.
    least = 0.2 * max(typical.values(), default=1)
    named = {each: typical[each] for each in terms if typical.get(each, 0) >= least}
    anchors, belongs = _strongest(named or typical), belonging(library, relevance) >= _OF_OTHERS
    return Subject(query, relevance, belongs, anchors, notes=notes, typical=_strongest(typical, _TYPICAL))


def concept_subject(library: Library, concept: int) -> Subject:
    """With just the papers that use the term."""
    about = library.about(concept)
    return Subject(library.text("concepts", "name", concept), about, about > 0, {concept: 1.0}, concept)


def _typical_concepts(library: Library, relevance: Values) -> dict[int, float]:
    """The concepts of the most relevant papers, each with how far it sets them apart."""
    papers = best(relevance, FEEDBACK_PAPERS)
    concepts, totals = library.by_document.sparse_total(papers, relevance[papers] ** 4)
    return dict(zip(concepts.tolist(), (totals * rarity(library, concepts) ** 1.5).tolist(), strict=True))


def _paper_subject(library: Library, paper: int, allowed: Values) -> Subject:
    concepts, about = library.by_document.of(paper)
    is_given = ~np.isin(concepts, library.introduced_by([paper], library.evidence(None)))
    concepts, about = concepts[is_given], about[is_given]
    # Only what other papers had written of by then can be learned first.
    others = [
        (library.years[library.by_concept.of(each)[0]] <= library.years[paper]).sum() - 1 for each in concepts
    ]
    termhood = [library.termhood(each) for each in concepts]
    weights = about * termhood * rarity(library, concepts) * np.log(np.minimum(others, 50) + 1.1)
    anchors = _strongest(dict(zip(concepts.tolist(), weights.tolist(), strict=True)), 2 * _ANCHORS)
    name = library.text("documents", "title", paper) or library.text("documents", "id", paper)
    relevance = to_paper(library, paper, allowed)
    return Subject(name, relevance, belonging(library, relevance) >= _OF_OTHERS, anchors, paper=paper)


def _strongest(weights: dict[int, float], most: int = _ANCHORS) -> dict[int, float]:
    ranked = sorted(weights, key=lambda concept: (-weights[concept], concept))[:most]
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
        if re.fullmatch(r"\S*\d\S*", query):
            # It is no paper's id, or it would not be here, but this error offers the nearest ids.
            snapshot.names.document(query)
        shown = query if len(query) <= 80 else query[:80] + "…"
        message = f"This atlas does not cover {shown!r}. {lacking}".strip()
        raise NotFoundError(message, snapshot.names.near_concepts(query))
    notes = [f"{lacking} The list answers the rest of the query."] if unknown else []
    if held <= 0.55 * rarities.sum() and len(rarities) <= 4:
        notes.append("This atlas hardly covers the subject: each paper matches only a part of the query.")
    return tuple(notes)
