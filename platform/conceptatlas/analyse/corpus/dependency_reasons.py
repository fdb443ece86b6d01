"""The reason for a dependency between concepts: the best evidence that a person can check."""

import numpy as np

from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, cells_at, row_products
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.meetings import Meetings

LONGEST_DEFINITION = 200


def reasons_for(edges: Edges, corpus: Corpus, statistics: Statistics) -> list[str]:
    """A book's order, else the concept's definition, else how many of its papers use or cite the prerequisite."""
    stated = _by_definitions(edges, corpus, statistics) | _by_books(edges, corpus, statistics)
    return [stated.get(edge, counted) for edge, counted in enumerate(_by_papers(edges, corpus, statistics))]


def _by_books(edges: Edges, corpus: Corpus, statistics: Statistics) -> dict[int, str]:
    ordered, later, earlier = statistics.books.in_order(edges)
    builds = cells_at(statistics.books.depths, edges.target[ordered], later)
    builds = builds + cells_at(statistics.usage.citations, later, earlier)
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


def _by_definitions(edges: Edges, corpus: Corpus, statistics: Statistics) -> dict[int, str]:
    named = np.flatnonzero(np.isin(edges.keys(), statistics.phrasing.joins["definition"].keys()))
    sentences = corpus.column("concepts", "definition").take(edges.source[named]).to_pylist()
    return {
        edge: f"The definition uses it: “{sentence}”"
        for edge, sentence in zip(named.tolist(), sentences, strict=True)
        if len(sentence) <= LONGEST_DEFINITION
    }


def _by_papers(edges: Edges, corpus: Corpus, statistics: Statistics) -> list[str]:
    # Counted afresh, as the concept's own `uses` is: the model sees only English, and a long paper's main concepts.
    document, concept = (corpus.array("uses", name) for name in ("document", "concept"))
    usage, names = statistics.usage, corpus.column("concepts", "name")
    columns = (
        np.bincount(concept, minlength=usage.concepts)[edges.source],
        Meetings(edges, document, concept, usage.concepts).total(),
        row_products(usage.presence, usage.cited_subjects.T.tocsr(), edges),
    )
    ends = (names.take(end).to_pylist() for end in (edges.source, edges.target))
    return list(map(_counts, *ends, *(each.astype(int).tolist() for each in columns)))


def _counts(concept: str, prerequisite: str, papers: int, both: int, citing: int) -> str:
    if citing > both:
        verb = "cites" if citing == 1 else "cite"
        return f"Of the papers that use “{concept}”, {citing:,} {verb} work on “{prerequisite}”."
    if papers == 1 == both:
        return f"The one paper that uses “{concept}” also uses “{prerequisite}”."
    if papers == both:
        return f"{'Both' if both == 2 else f'All {both:,}'} papers that use “{concept}” also use “{prerequisite}”."
    verb = "uses" if both == 1 else "use"
    return f"Of the {papers:,} papers that use “{concept}”, {both:,} also {verb} “{prerequisite}”."
