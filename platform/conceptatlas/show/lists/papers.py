"""Any papers, such as a search's hits or the whole library, for a reference manager or a spreadsheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.errors import InputError
from conceptatlas.show.escaping.spreadsheet import csv_text
from conceptatlas.show.lists.bibliographies import Noted, bibtex_of, ris_of
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names
from conceptatlas_ml.retrieval.postings import Rows

_COLUMNS = ("id", "title", "year", "authors", "venue", "booktitle", "book", "url", "doi")


def _csv_of(noted: Noted) -> str:
    def cells(entry: Entry, keywords: list[str]) -> Iterator[Any]:
        for value in (*(getattr(entry, name) for name in _COLUMNS), entry.abstract, keywords):
            yield "; ".join(value) if isinstance(value, list | tuple) else value

    rows = (list(cells(entry, keywords)) for entry, _, keywords in noted)
    return csv_text((*_COLUMNS, "abstract", "keywords"), rows)


WRITERS = {"bibtex": bibtex_of, "ris": ris_of, "csv": _csv_of}


def bibliography(corpus: Corpus, ids: Iterable[str], format: str) -> str:
    if format not in WRITERS:
        raise InputError(f"A bibliography has no format {format!r}. Choose from {', '.join(WRITERS)}.")
    rows = np.fromiter(map(Names(corpus).document, dict.fromkeys(ids)), np.int64)
    return WRITERS[format](_noted(corpus, rows))


def write_library(format: str, corpus: Corpus, path: Path) -> None:
    text = WRITERS[format](_noted(corpus, np.arange(corpus.summary["documents"])))
    path.write_text(text, encoding="utf-8", newline="")


def _noted(corpus: Corpus, rows: Rows) -> Noted:
    """A paper's keywords are its own, and then its map's concepts."""
    papers = corpus.table("documents", [*_COLUMNS, "keywords"]).take(rows).to_pylist()
    abstracts = corpus.artifact.table("texts", ["abstract"])["abstract"].take(rows).to_pylist()
    mapped = corpus.table("map_concepts").filter(np.isin(corpus.array("map_concepts", "document"), rows))
    mapped = mapped.sort_by("rank")
    names = corpus.column("concepts", "name").take(mapped["concept"].combine_chunks()).to_pylist()
    keywords = {row: paper.pop("keywords") for row, paper in zip(rows.tolist(), papers, strict=True)}
    for row, name in zip(mapped["document"].to_pylist(), names, strict=True):
        if name.casefold() not in map(str.casefold, keywords[row]):
            keywords[row].append(name)
    return [
        (Entry(**paper, abstract=abstract, reason="", step=0), "", keywords[row])
        for row, paper, abstract in zip(rows.tolist(), papers, abstracts, strict=True)
    ]
