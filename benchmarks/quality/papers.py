"""An atlas's papers and citations, and the plain ways to choose among them that reading lists are set beside."""

import numpy as np
from numpy.typing import NDArray

from conceptatlas import Atlas
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas_ml.retrieval.postings import best

_DOCUMENTS = "MATCH (d:Document) RETURN d.id AS id, d.title AS title, d.year AS year, d.role AS role"
_CITATIONS = "MATCH (a:Document)-[:CITES]->(b:Document) RETURN a.id AS citing, b.id AS cited"
_VOTERS = 100


class Papers:
    """Numbered as the word index numbers them. A paper with no year is later than any."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self._snapshot = atlas, atlas._now()
        self.ids: list[str] = self._snapshot.corpus.column("documents", "id").to_pylist()
        self.row_of = {paper: row for row, paper in enumerate(self.ids)}
        facts = sorted(atlas.cypher(_DOCUMENTS), key=lambda paper: self.row_of[paper["id"]])
        self.titles: list[str] = [paper["title"] for paper in facts]
        self.years = np.array([paper["year"] or np.inf for paper in facts])
        self.roles = np.array([paper["role"] for paper in facts])
        citations = atlas.cypher(_CITATIONS)
        self.citing, self.cited = (
            np.array([self.row_of[each[end]] for each in citations], np.int64) for end in ("citing", "cited")
        )

    def bm25(self, query: str) -> NDArray[np.float64]:
        return np.asarray(bm25_scores(self._snapshot, query), np.float64)

    def vote(self, query: str, until: int) -> NDArray[np.float64]:
        """The best hits that have references vote for what they cite."""
        size, scores = len(self.ids), self.bm25(query) * (self.years <= until)
        scores, weights = scores / (scores.max() or 1), np.zeros(size)
        voters = self.first(scores * (np.bincount(self.citing, minlength=size) > 0), _VOTERS)
        weights[voters] = scores[voters] ** 3
        cited = np.bincount(self.cited, self.years[self.citing] <= until, size)
        return np.bincount(self.cited, weights[self.citing], size) / (cited + 10) ** 0.3 * (0.3 + scores)

    @staticmethod
    def first(scores: NDArray[np.float64], count: int) -> list[int]:
        return list(best(scores.astype(np.float32), count))
