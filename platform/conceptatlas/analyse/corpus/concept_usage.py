"""The corpus as the prerequisite model sees it: some of its papers, numbered as in the corpus."""

from dataclasses import fields

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Mask
from conceptatlas_ml.dependencies.learned.books import Books
from conceptatlas_ml.dependencies.learned.cues import Mentions, Phrasing, phrasing_of
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.usage import Usage, Uses

RELATIONS = ("used_for", "kind_of", "part_of", "compared_with", "evaluates")


def is_english(corpus: Corpus) -> Mask:
    return np.asarray(corpus.array("documents", "language") == "en")


def _mentions_in(corpus: Corpus, papers: Mask) -> Mentions:
    # Not through `corpus.array`, which would keep the whole columns beside this copy of them.
    table = corpus.layers.table("mentions", [field.name for field in fields(Mentions)])
    mentions = Mentions(*(column.to_numpy() for column in table.columns))
    return mentions.take(papers[mentions.document])


def citations_of(corpus: Corpus, papers: Mask) -> csr_array:
    source, target = corpus.array("citations", "source"), corpus.array("citations", "target")
    cited = Edges(source, target, np.ones(len(source), np.float32))
    return cited.take(papers[source] & papers[target]).matrix(len(papers))


def phrasing_in(corpus: Corpus, papers: Mask) -> Phrasing:
    mentions, texts = _mentions_in(corpus, papers), corpus.texts()["text"].to_pylist()
    ends = corpus.array("map_links", "source"), corpus.array("map_links", "target")
    links, relation = Edges(*ends, np.ones(len(ends[0]))), corpus.column("map_links", "relation")
    counted = papers[corpus.array("map_links", "document")]
    stated = {
        name: links.take(counted & np.asarray(pc.fill_null(pc.equal(relation, name), False)))
        for name in RELATIONS
    }
    stated["definition"] = _in_definitions(corpus, mentions, texts)
    return phrasing_of(mentions, texts, corpus.summary["concepts"], stated)


def _in_definitions(corpus: Corpus, mentions: Mentions, texts: list[str]) -> Edges:
    """From each concept to those that its definition names."""
    defined = np.flatnonzero(corpus.column("concepts", "definition").is_valid())
    documents = corpus.column("concepts", "defined_in").take(defined).to_numpy()
    # Mentions are in order of document and place, so a sentence's are one stretch.
    keys, named = (mentions.document.astype(np.int64) << 32) | mentions.start, []
    for concept, document, sentence in zip(
        defined.tolist(),
        documents.tolist(),
        corpus.column("concepts", "definition").take(defined).to_pylist(),
        strict=True,
    ):
        if (start := texts[document].find(sentence[:40])) >= 0:
            first, last = keys.searchsorted(
                [(document << 32) + start, (document << 32) + start + len(sentence)]
            )
            named += [(concept, other) for other in set(mentions.concept[first:last].tolist())]
    source, target = np.array(named, np.int64).reshape(-1, 2).T
    return Edges(source, target, np.ones(len(named)))


def statistics_of(corpus: Corpus, papers: Mask, phrasing: Phrasing) -> Statistics:
    uses = Uses(*(corpus.array("uses", field.name) for field in fields(Uses)))
    uses = uses.take(papers[uses.document])
    position = corpus.array("documents", "position").astype(np.float64)
    in_book = ~np.isnan(position)
    usage = Usage(
        uses.main(),
        # A book's year says nothing of when an idea came up.
        np.where(in_book, np.nan, corpus.array("documents", "year").astype(np.float64)),
        corpus.array("documents", "sentences"),
        corpus.matrix("mixtures", "weight"),
        citations_of(corpus, papers),
        corpus.column("concepts", "id").to_pylist(),
        corpus.array("concepts", "termhood"),
        corpus.array("concepts", "listed"),
        corpus.array("concepts", "kind"),
    )
    book = pc.fill_null(corpus.column("documents", "book"), "").dictionary_encode().indices.to_numpy()
    return Statistics(usage, phrasing, Books(usage, uses.take(in_book[uses.document]), book, position))
