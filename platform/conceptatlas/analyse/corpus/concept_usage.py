"""The corpus as the prerequisite model sees it: some of its papers, numbered as in the corpus."""

from dataclasses import fields

import numpy as np

from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Mask
from conceptatlas_ml.dependencies.learned.cues import Mentions, Phrasing
from conceptatlas_ml.dependencies.learned.usage import Usage, Uses


def is_english(corpus: Corpus) -> Mask:
    return np.asarray(corpus.array("documents", "language") == "en")


def mentions_in(corpus: Corpus, papers: Mask) -> Mentions:
    # Not through `corpus.array`, which would keep the whole columns beside this copy of them.
    table = corpus.artifact.table("mentions", [field.name for field in fields(Mentions)])
    mentions = Mentions(*(column.to_numpy() for column in table.columns))
    return mentions.take(papers[mentions.document])


def concept_usage(corpus: Corpus, papers: Mask, phrasing: Phrasing) -> Usage:
    uses = Uses(*(corpus.array("uses", field.name) for field in fields(Uses)))
    return Usage(
        uses.take(papers[uses.document]).main(),
        corpus.array("documents", "year").astype(np.float64),
        corpus.array("documents", "sentences"),
        corpus.matrix("mixtures", "weight"),
        corpus.column("concepts", "id").to_pylist(),
        corpus.array("concepts", "termhood"),
        corpus.array("concepts", "listed"),
        phrasing,
    )
