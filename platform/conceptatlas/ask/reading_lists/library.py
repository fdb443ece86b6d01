"""What reading lists are chosen from, as it stood in a given year."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from conceptatlas.ask import facts, indexes
from conceptatlas.ask.reading_lists.citations import Changes, Citations
from conceptatlas.ask.search.engine import Engine
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.timeline import last_year
from conceptatlas_ml.phrases.ids import words_of_id
from conceptatlas_ml.reading.standing import Papers, Signals, Values, standing

# Until the citations of this share of the papers have changed, what is derived from them over the corpus stands.
_STALE = 0.01


@dataclass(frozen=True)
class Evidence:
    """`visible` marks the research papers up to some year. Nothing here depends on any other."""

    papers: Papers
    visible: Values
    standing: Signals
    until: int | None = None
    # The two ends of each citation of a work that the atlas lacks.
    work_citations: tuple[Values, Values] = (np.zeros(0, int), np.zeros(0, int))


class Library:
    """Get it through `snapshot.load(Library)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.engine = snapshot, snapshot.load(Engine)
        self.papers = snapshot.load(indexes.papers)
        self._citations, self._kept = Citations(snapshot, self.papers), lru_cache(maxsize=4)(self._evidence)

    def evidence(self, until: int | None, *, in_doubt: bool = False) -> Evidence:
        """With the citations that the graph has now. Ask `in_doubt` if one of them was seen to be wrong."""
        return self._kept(until, self._citations.changes(in_doubt=in_doubt))

    def concept_id(self, row: int) -> str:
        return facts.ids_of(self.snapshot, "concepts", [row])[0]

    def words(self, concept: int) -> str:
        """From its id, since a rename must change nothing but the name."""
        return words_of_id(self.concept_id(concept))

    def _evidence(self, until: int | None, changes: Changes) -> Evidence:
        last = last_year(until)
        visible, (citing, cited) = self.papers.visible(last), self._citations.ends(changes)
        is_held = cited < len(visible)
        papers = replace(self.papers, citing=citing[is_held], cited=cited[is_held])
        if until is not None:
            # A source's count is of the day of the export, so it would let later years in.
            papers = replace(papers, citation_counts=np.zeros(len(visible)))
        if until is not None or len(changes) > _STALE * len(visible):
            signals = standing(papers, visible, last)
        else:
            signals = dict(self.snapshot.load(indexes.standing_today))
            counts = np.bincount(papers.cited, visible[papers.citing], len(visible))
            signals["cited"] = np.log1p(counts).astype(np.float32)
        return Evidence(papers, visible, signals, until, (citing[~is_held], cited[~is_held] - len(visible)))
