"""A paper's place in the literature: what it builds on, what built on it, and what is cited with it."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Library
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
    paper, evidence = snapshot.names.document(identifier), snapshot.load(Library).evidence(None)
    papers, (work_citing, works) = evidence.papers, evidence.work_citations
    # Works are numbered on from the papers.
    held = len(papers.years)
    size = held + int(works.max(initial=-1)) + 1
    citing, cited = np.append(papers.citing, work_citing), np.append(papers.cited, works + held)
    references, citers = (
        np.isin(np.arange(size), rows) for rows in (cited[citing == paper], citing[cited == paper])
    )
    counts, together = np.bincount(cited, minlength=size), np.bincount(cited[citers[citing]], minlength=size)
    # Being cited along with it counts for less where a paper is cited along with everything.
    closeness = (together / np.sqrt(counts + 1) + np.log(counts + 2) / 10) * (np.arange(size) != paper)
    # Through their later versions, two papers may cite each other. Then the older is what the other builds on.
    is_older = np.pad(papers.years <= papers.years[paper], (0, size - held))
    sides = (
        references & (is_older | ~citers),
        citers & ~(is_older & references),
        (together > 1) & ~references & ~citers,
    )

    def closest(among: Values) -> list[Relative]:
        rows = best(closeness * among, SHOWN)
        own, outside = rows[rows < held], rows[rows >= held]
        paper_ids, work_ids = (
            facts.ids_of(snapshot, "documents", own),
            facts.ids_of(snapshot, "works", outside - held),
        )
        described = facts.documents(snapshot, paper_ids)
        described |= {work["id"]: work for work in (snapshot.rows("works", ids=work_ids) if work_ids else [])}
        found = [
            Relative(
                **{name: described[each][name] or "" for name in ("id", "title", "url", "doi")},
                year=described[each]["year"],
                held=row < held,
                cited_by=int(counts[row]),
                together=int(together[row]),
            )
            for row, each in zip(np.append(own, outside).tolist(), paper_ids + work_ids, strict=True)
            if each in described
        ]
        return sorted(found, key=lambda each: (each.year is None, each.year))

    return Lineage(*map(closest, sides))
