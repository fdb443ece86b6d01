"""The graph's citations, as arrays for the ranker.

To read them all takes a second in the Anthology. So the reading index has a copy, which every question checks
against the graph's total. Only if that differs are the counts compared, and what differs is read from the graph.
"""

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.standing import Papers, Values

# The id of each paper or work on which the index is wrong, with the ids of the papers that cite it.
Changes = tuple[tuple[str, tuple[str, ...]], ...]
# So many are read again for each question, since a user may move an edge and leave the total as it was.
_WATCHED = 100


class Citations:
    """Works are numbered on from the papers."""

    def __init__(self, snapshot: Snapshot, papers: Papers) -> None:
        self._snapshot, self._held = snapshot, len(papers.years)
        citing, works = (snapshot.corpus.array("work_citations", end) for end in ("source", "target"))
        self._citing = np.concatenate([papers.citing, citing])
        self._cited = np.concatenate([papers.cited, works + self._held])
        self._seen: tuple[int, Changes] = (len(self._cited), ())

    def changes(self, *, in_doubt: bool = False) -> Changes:
        total, changes = self._snapshot.rows("citation_total")[0]["citations"], self._seen[1]
        if len(changes) <= _WATCHED:
            changes = self._citers([each for each, _ in changes])
        if in_doubt or (total, changes) != self._seen:
            self._seen = total, self._citers(self._miscounted())
        return self._seen[1]

    def ends(self, changes: Changes) -> tuple[Values, Values]:
        """The rows of the citing and of the cited."""
        changed = self._rows([each for each, _ in changes])
        citing = facts.rows_of(self._snapshot, "documents", [each for _, own in changes for each in own])
        cited = np.repeat(changed, [len(own) for _, own in changes] or 0)
        kept, known = ~np.isin(self._cited, changed), (citing >= 0) & (cited >= 0)
        return np.append(self._citing[kept], citing[known]), np.append(self._cited[kept], cited[known])

    def _miscounted(self) -> list[str]:
        groups = self._snapshot.rows("citation_counts")
        rows = self._rows([each for group in groups for each in group["ids"]])
        counts = np.array([group["cited_by"] for group in groups for _ in group["ids"]], float)
        size = max(rows.max(initial=0), self._cited.max(initial=0)) + 1
        theirs = np.bincount(rows[rows >= 0], counts[rows >= 0], size)
        wrong = np.flatnonzero(theirs != np.bincount(self._cited, minlength=size))
        papers, works = wrong[wrong < self._held], wrong[wrong >= self._held] - self._held
        return facts.ids_of(self._snapshot, "documents", papers) + facts.ids_of(
            self._snapshot, "works", works
        )

    def _citers(self, ids: list[str]) -> Changes:
        found = {row["id"]: row["citers"] for row in (self._snapshot.rows("citers", ids=ids) if ids else [])}
        return tuple((each, tuple(found.get(each, ()))) for each in ids)

    def _rows(self, ids: list[str]) -> Values:
        papers, works = (facts.rows_of(self._snapshot, table, ids) for table in ("documents", "works"))
        return np.where(works >= 0, works + self._held, papers)
