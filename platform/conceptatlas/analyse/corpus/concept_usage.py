"""The corpus as the prerequisite model sees it: some of its papers, numbered as in the corpus."""

from dataclasses import fields, replace
from itertools import starmap

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.relation_tables import citations_of, mixtures_of, parts_of
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Mask, Rows
from conceptatlas_ml.dependencies.learned.books import Books
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.profiles import Library
from conceptatlas_ml.dependencies.learned.usage import Concepts, Papers, Usage, Uses


def library_of(corpus: Corpus, papers: Mask, phrasing: Phrasing) -> Library:
    position = corpus.array("documents", "position").astype(np.float64)
    in_book = ~np.isnan(position)
    usage = Usage(
        starmap(_uses_of, parts_of(corpus, np.flatnonzero(papers))),
        Papers(
            # A book's year says nothing of when an idea came up.
            np.where(in_book, np.nan, corpus.array("documents", "year").astype(np.float64)),
            corpus.array("documents", "sentences"),
            mixtures_of(corpus),
            csr_array(citations_of(corpus, papers).T),
        ),
        Concepts(
            corpus.column("concepts", "id"),
            corpus.array("concepts", "termhood"),
            corpus.array("concepts", "listed"),
            corpus.column("concepts", "kind"),
        ),
    )
    lessons = np.flatnonzero(papers & in_book)
    book = pc.fill_null(corpus.column("documents", "book"), "").dictionary_encode().indices.to_numpy()
    books = Books(usage, _uses_of(lessons, corpus.part(lessons)), book, position)
    return Library(usage, phrasing, books)


def _uses_of(rows: Rows, part: Corpus) -> Uses:
    columns = part.table("uses", [field.name for field in fields(Uses)]).column_names
    uses = Uses(*(part.array("uses", name) for name in columns))
    return replace(uses, document=rows[uses.document])
