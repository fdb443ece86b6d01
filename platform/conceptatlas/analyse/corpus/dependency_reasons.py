"""The reason for a dependency between concepts: the best evidence that a person can check."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.relation_tables import is_english, parts_of, share_of_citations
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, binary, cells_at
from conceptatlas_ml.dependencies.learned.meetings import over_meetings
from conceptatlas_ml.dependencies.learned.profiles import Library
from conceptatlas_ml.dependencies.learned.usage import CONCEPTS_PER_PAPER

LONGEST_DEFINITION = 200


def reasons_for(edges: Edges, corpus: Corpus, library: Library) -> list[str]:
    """A book's order, else the concept's definition, else how many of its papers use or cite the prerequisite."""
    stated = _by_definitions(edges, corpus, library) | _by_books(edges, corpus, library)
    return [stated.get(edge, counted) for edge, counted in enumerate(_by_papers(edges, corpus, library))]


def _by_books(edges: Edges, corpus: Corpus, library: Library) -> dict[int, str]:
    ordered, later, earlier = library.books.in_order(edges)
    builds = cells_at(library.books.depths, edges.target[ordered], later)
    builds = builds + cells_at(library.usage.papers.cited_by, earlier, later)
    titles, books = corpus.column("documents", "title"), corpus.column("documents", "book")
    reasons = {}
    for edge, ours, theirs in zip(
        *(each[builds > 0].tolist() for each in (ordered, later, earlier)), strict=True
    ):
        book = books[ours].as_py() or "The book"
        reasons[edge] = f"{book} teaches it first, in the same section, “{titles[ours]}”."
        if ours != theirs:
            reasons[edge] = (
                f"{book} teaches it first, in “{titles[theirs]}”, and “{titles[ours]}” builds on it."
            )
    return reasons


def _by_definitions(edges: Edges, corpus: Corpus, library: Library) -> dict[int, str]:
    named = np.flatnonzero(library.phrasing.times("definition", edges))
    sentences = corpus.column("concepts", "definition").take(edges.source[named]).to_pylist()
    return {
        edge: f"The definition uses it: “{sentence}”"
        for edge, sentence in zip(named.tolist(), sentences, strict=True)
        if len(sentence) <= LONGEST_DEFINITION
    }


def _by_papers(edges: Edges, corpus: Corpus, library: Library) -> list[str]:
    usage, (concepts, source) = library.usage, np.unique(edges.source, return_inverse=True)
    ours, terms = binary(usage.focus[concepts]), library.terms
    local = Edges(source, terms.concepts.searchsorted(edges.target), edges.weight)
    (citing,) = over_meetings(local, ours, terms.citers_by_paper, None)
    # The model sees only English, and a long paper's main concepts. The other papers are counted afresh.
    is_whole = is_english(corpus) & (usage.lengths < CONCEPTS_PER_PAPER)
    papers = ours @ is_whole
    (both,) = over_meetings(local, ours, terms.by_paper, lambda met: is_whole[met.paper].astype(float))
    for _, part in parts_of(corpus, np.flatnonzero(~is_whole)):
        uses = part.matrix("uses", "count")
        ours = csr_array(uses[:, concepts].T)
        papers += np.diff(ours.indptr)
        both += over_meetings(local, ours, uses[:, terms.concepts], None)[0]
    names = (corpus.column("concepts", "name").take(end).to_pylist() for end in (edges.source, edges.target))
    counts = (each.astype(int).tolist() for each in (papers[source], both, citing))
    return list(map(partial(_counts, "at least " * (share_of_citations(corpus) < 1)), *names, *counts))


def _counts(bound: str, concept: str, prerequisite: str, papers: int, both: int, citing: int) -> str:
    if citing > both:
        verb = "cites" if citing == 1 else "cite"
        return f"Of the papers that use “{concept}”, {bound}{citing:,} {verb} work on “{prerequisite}”."
    if papers == 1 == both:
        return f"The one paper that uses “{concept}” also uses “{prerequisite}”."
    if papers == both:
        return f"{'Both' if both == 2 else f'All {both:,}'} papers that use “{concept}” also use “{prerequisite}”."
    verb = "uses" if both == 1 else "use"
    return f"Of the {papers:,} papers that use “{concept}”, {both:,} also {verb} “{prerequisite}”."
