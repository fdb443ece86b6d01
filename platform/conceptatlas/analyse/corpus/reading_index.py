"""The arrays from which the ranker of reading lists reads its signals."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.papers.text_citations import text_citations
from conceptatlas_ml.papers.timeline import UNDATED, Timeline, whole_years
from conceptatlas_ml.reading.standing import Papers, standing
from conceptatlas_ml.retrieval.postings import Postings


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, analysed = Corpus(inputs.one("corpus")), inputs.one("papers")
    years = whole_years(corpus.array("documents", "year"))
    document, concept, weight = (column.to_numpy() for column in analysed.table("about").columns)
    about = csr_array((weight, (document, concept)), shape=(len(years), corpus.summary["concepts"]))
    by_document = Postings.of_rows(about)
    written = corpus.array("authorships", "document"), corpus.array("authorships", "author")
    authors = csr_array(
        (np.ones(len(written[0])), written), shape=(len(years), len(corpus.column("authors", "id")))
    )
    named_by, named = text_citations(
        corpus.texts().column, corpus.column("documents", "authors"), years, by_document
    )
    papers = Papers(
        years=years,
        roles=analysed.array("roles"),
        venues=_codes(corpus.column("documents", "venue")),
        volumes=_codes(corpus.column("documents", "booktitle")),
        languages=_codes(corpus.column("documents", "language")),
        pages=_page_counts(corpus.column("documents", "pages")),
        title_lengths=pc.utf8_length(corpus.column("documents", "title")).fill_null(0).to_numpy(),
        citation_counts=np.nan_to_num(corpus.array("documents", "citation_count")).astype(np.int64),
        citing=corpus.array("citations", "source"),
        cited=corpus.array("citations", "target"),
        named_by=named_by,
        named=named,
        authors=Postings.of_rows(authors),
        topics=Postings.of_rows(corpus.matrix("mixtures", "weight")),
        by_document=by_document,
        by_concept=Postings.of_rows(about.T),
        uses=Timeline.of(concept, years[document]),
    )
    today = standing(papers, papers.visible(UNDATED), UNDATED)
    arrays = papers.arrays() | {"standing": np.array(list(today.values()))}
    return {f"{name}.npy": values for name, values in arrays.items()} | {"signals.json": list(today)}


def _codes(names: pa.Array) -> NDArray[np.int32]:
    """A number for each distinct name, and 0 for none."""
    names = names.fill_null("")
    codes = pc.utf8_lower(names).dictionary_encode().indices.to_numpy() + 1
    return np.where(pc.equal(names, "").to_numpy(zero_copy_only=False), 0, codes).astype(np.int32)


def _page_counts(pages: pa.Array) -> NDArray[Any]:
    """0 where there is no range."""
    ends = pc.extract_regex(pages, r"^\D*(?P<first>\d{1,7})\s*[-–—]+\s*\D*(?P<last>\d{1,7})$")
    first, last = (pc.cast(pc.struct_field(ends, end), pa.int32()) for end in ("first", "last"))
    return np.asarray(pc.add(pc.subtract(last, first), 1).fill_null(0).to_numpy().clip(0, 1000))
