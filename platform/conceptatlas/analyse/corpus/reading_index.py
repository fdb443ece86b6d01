"""The arrays from which the ranker of reading lists reads its signals."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.rows import numbers
from conceptatlas.analyse.corpus.paper_notes import read_about, read_cited
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.papers.text_citations import text_citations
from conceptatlas_ml.papers.timeline import UNDATED, Timeline, whole_years
from conceptatlas_ml.reading.standing import Papers, standing
from conceptatlas_ml.retrieval.postings import Postings

# For each of these columns, the number of each value in lower case.
Codes = dict[str, dict[str, int]]
_CODED = ("venue", "booktitle", "language")


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, codes = Corpus(inputs.one("corpus")), Codes()
    notes, roles = inputs.each("paper_notes"), numbers(inputs.one("papers").table("roles"), "role")
    papers = papers_in(corpus, roles, read_about(notes), codes)
    named_by, named = text_citations(
        read_cited(notes), corpus.column("documents", "authors"), papers.years, papers.by_document
    )
    citing, cited = corpus.array("citations", "source"), corpus.array("citations", "target")
    papers = replace(papers, named_by=named_by, named=named, citing=citing, cited=cited)
    today = standing(papers, papers.visible(UNDATED), UNDATED)
    arrays = papers.arrays() | {"standing": np.array(list(today.values()))}
    return {f"{name}.npy": values for name, values in arrays.items()} | {
        "signals.json": list(today),
        "codes.json": codes,
    }


def papers_in(corpus: Corpus, roles: NDArray[Any], by_document: Postings, codes: Codes) -> Papers:
    """Without citations of either kind. `codes` gains the values that it lacked."""
    years, none = whole_years(corpus.array("documents", "year")), np.zeros(0, np.int32)
    venues, volumes, languages = (
        _coded(corpus.column("documents", name), codes.setdefault(name, {"": 0})) for name in _CODED
    )
    written, covered = corpus.table("authorships"), corpus.table("mixtures")
    return Papers(
        years=years,
        roles=roles.astype(np.int8),
        venues=venues,
        volumes=volumes,
        languages=languages,
        pages=_page_counts(corpus.column("documents", "pages")),
        title_lengths=np.asarray(pc.utf8_length(corpus.column("documents", "title"))),
        citation_counts=np.nan_to_num(corpus.array("documents", "citation_count")).astype(np.int64),
        citing=none,
        cited=none,
        named_by=none,
        named=none,
        authors=Postings.of_entries(
            len(years), numbers(written, "document"), numbers(written, "author"), np.ones(len(written))
        ),
        topics=Postings.of_entries(len(years), *(numbers(covered, name) for name in covered.column_names)),
        by_document=by_document,
        by_concept=by_document.transposed(corpus.summary["concepts"]),
        uses=Timeline.of(
            by_document.cells >> by_document.bits, np.repeat(years, np.diff(by_document.starts))
        ),
    )


def _coded(names: pa.Array, codes: dict[str, int]) -> NDArray[np.int32]:
    encoded = pc.utf8_lower(names).dictionary_encode()
    own = [codes.setdefault(name, len(codes)) for name in encoded.dictionary.to_pylist()]
    return np.asarray(np.array(own, np.int32)[np.asarray(encoded.indices)])


def _page_counts(pages: pa.Array) -> NDArray[Any]:
    """0 where there is no range."""
    ends = pc.extract_regex(pages, r"^\D*(?P<first>\d{1,7})\s*[-–—]+\s*\D*(?P<last>\d{1,7})$")
    first, last = (pc.cast(pc.struct_field(ends, end), pa.int32()) for end in ("first", "last"))
    return np.asarray(pc.add(pc.subtract(last, first), 1).fill_null(0).to_numpy().clip(0, 1000))
