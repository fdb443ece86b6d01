"""The reason for a dependency between concepts, in words."""

import numpy as np

from conceptatlas.analyse.corpus.concept_usage import is_english
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows
from conceptatlas_ml.dependencies.learned.cues import Mentions
from conceptatlas_ml.dependencies.learned.examples import find_examples

LONGEST_QUOTE = 220


def reasons_for(edges: Edges, corpus: Corpus, mentions: Mentions) -> list[str]:
    count = corpus.summary["concepts"]
    examples = find_examples(edges, mentions, count)
    used = corpus.array("uses", "concept")[is_english(corpus)[corpus.array("uses", "document")]]
    papers = np.bincount(used, minlength=count)[edges.source]
    names = corpus.column("concepts", "name")
    counted = map(
        _counts,
        names.take(edges.source).to_pylist(),
        names.take(edges.target).to_pylist(),
        examples.papers.tolist(),
        papers.tolist(),
    )
    quotes = _quotes(corpus, mentions, examples.prerequisite, examples.concept)
    return [counts + quote for counts, quote in zip(counted, quotes, strict=True)]


def _counts(concept: str, prerequisite: str, both: int, papers: int) -> str:
    if papers == 1 == both:
        return f"The one paper that uses “{concept}” also uses “{prerequisite}”."
    if papers == both:
        return f"{'Both' if both == 2 else f'All {both:,}'} papers that use “{concept}” also use “{prerequisite}”."
    verb = "uses" if both == 1 else "use"
    return f"Of the {papers:,} papers that use “{concept}”, {both:,} also {verb} “{prerequisite}”."


def _quotes(corpus: Corpus, mentions: Mentions, prerequisite: Rows, concept: Rows) -> list[str]:
    found = np.flatnonzero(prerequisite >= 0)
    first = mentions.take(prerequisite[found])
    second = mentions.take(np.where(concept >= 0, concept, prerequisite)[found])
    starts, ends = (corpus.column("texts", name) for name in ("sentence_starts", "sentence_ends"))
    sentence = starts.offsets.to_numpy()[first.document] + first.sentence
    start, end = starts.values.to_numpy()[sentence], ends.values.to_numpy()[sentence]
    # A long sentence is cut to the stretch around the two names, or around the prerequisite if they are far apart.
    low, high = np.minimum(first.start, second.start), np.maximum(first.end, second.end)
    middle = np.where(high - low < LONGEST_QUOTE - 20, low + high, first.start + first.end) // 2
    cut_start = np.maximum(start, np.minimum(middle - LONGEST_QUOTE // 2, end - LONGEST_QUOTE))
    cut_end = np.minimum(end, cut_start + LONGEST_QUOTE)

    ids, texts = corpus.column("documents", "id").to_pylist(), corpus.texts()
    quotes = [""] * len(prerequisite)
    columns = (found, first.document, cut_start, cut_end, cut_start > start, cut_end < end)
    for edge, document, since, until, cut_before, cut_after in zip(
        *(c.tolist() for c in columns), strict=True
    ):
        words = texts[document][since:until].split()
        if cut_before:
            words[:1] = ["…"]
        if cut_after:
            words[-1:] = ["…"]
        quotes[edge] = f" In {ids[document]}: “{' '.join(words)}”"
    return quotes
