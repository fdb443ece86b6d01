"""What reading lists are chosen from, as it stood in a given year."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from conceptatlas.ask.search.engine import Engine
from conceptatlas.errors import ServiceError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.timeline import last_year
from conceptatlas_ml.reading.standing import Papers, Signals, Values, standing
from conceptatlas_ml.retrieval.postings import best


@dataclass(frozen=True)
class Evidence:
    """`visible` marks the research papers up to some year. Nothing here depends on any other."""

    papers: Papers
    visible: Values
    standing: Signals


class Library:
    """Get it through `snapshot.load(Library)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.engine = snapshot, snapshot.load(Engine)
        self.papers = Papers.load(snapshot.artifacts["reading_index"].array)
        self.evidence = lru_cache(maxsize=4)(self._evidence)

    def text(self, table: str, column: str, row: int) -> str:
        return str(self.snapshot.corpus.column(table, column)[int(row)].as_py() or "")

    def words(self, concept: int) -> str:
        """From its id, since a rename must change nothing but the name."""
        return self.text("concepts", "id", concept).partition("-other-sense")[0].replace("-", " ")

    def row(self, table: str, identifier: str) -> int:
        """For an id that came from the graph."""
        row = self.snapshot.corpus.row_of(table, identifier)
        if row is None:
            raise out_of_date(identifier)
        return row

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The words of the most used concepts' names, and their plurals."""
        corpus = self.snapshot.corpus
        names = (self.text("concepts", "name", row) for row in best(corpus.array("concepts", "uses"), 5000))
        return frozenset(
            word + ending for name in names for word in name.lower().split() for ending in ("", "s")
        )

    def _evidence(self, until: int | None) -> Evidence:
        last, stored = last_year(until), self.snapshot.artifacts["reading_index"]
        visible = self.papers.visible(last)
        if until is None:
            signals = dict(zip(stored.json("signals"), stored.array("standing"), strict=True))
            return Evidence(self.papers, visible, signals)
        # A source's count is of the day of the export, so it would let later years in.
        papers = replace(self.papers, citation_counts=np.zeros(len(visible)))
        return Evidence(papers, visible, standing(papers, visible, last))


def out_of_date(identifier: str) -> ServiceError:
    return ServiceError(f"The graph and the atlas disagree about {identifier!r}. Run `conceptatlas publish`.")
