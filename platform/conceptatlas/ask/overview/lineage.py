"""A paper's place in the literature: what it builds on, what built on it, and what is cited with it."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best

SHOWN = 6


@dataclass(frozen=True)
class Relative:
    """A paper, or a work if it is not `held`. `together` counts those that cite both it and the paper asked about."""

    id: str
    title: str
    year: int | None
    held: bool
    url: str
    doi: str
    cited_by: int
    together: int


@dataclass(frozen=True)
class Lineage:
    """The closest few of each, by year."""

    builds_on: list[Relative]
    built_on_by: list[Relative]
    cited_with: list[Relative]


def lineage(snapshot: Snapshot, identifier: str) -> Lineage:
    corpus, paper = snapshot.corpus, snapshot.names.document(identifier)
    # Works are numbered on from the papers.
    held = corpus.summary["documents"]
    size = held + len(corpus.column("works", "id"))
    citing = np.concatenate([corpus.array(table, "source") for table in ("citations", "work_citations")])
    cited = np.concatenate(
        [corpus.array("citations", "target"), corpus.array("work_citations", "target") + held]
    )
    references, citers = (
        np.isin(np.arange(size), rows) for rows in (cited[citing == paper], citing[cited == paper])
    )
    counts, together = np.bincount(cited, minlength=size), np.bincount(cited[citers[citing]], minlength=size)
    # Being cited along with it counts for less where a paper is cited along with everything.
    closeness = together / np.sqrt(counts + 1) + np.log(counts + 2) / 10

    def relative(row: int) -> Relative:
        table, place = ("documents", row) if row < held else ("works", row - held)
        facts = {
            name: corpus.column(table, name)[place].as_py() or "" for name in ("id", "title", "url", "doi")
        }
        year = corpus.column(table, "year")[place].as_py()
        return Relative(
            **facts, year=year, held=row < held, cited_by=int(counts[row]), together=int(together[row])
        )

    def closest(among: Values) -> list[Relative]:
        found = map(relative, best(closeness * among * (np.arange(size) != paper), SHOWN).tolist())
        return sorted(found, key=lambda each: (each.year is None, each.year))

    return Lineage(closest(references), closest(citers), closest((together > 1) & ~references & ~citers))
