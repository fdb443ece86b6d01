"""Which papers use which concepts, how centrally and when: the counts behind every feature."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Mask, Rows, Values, binary, ranks_within, share

# A full text counts by its main concepts. That makes it like an abstract, and keeps the pairs few.
CONCEPTS_PER_PAPER = 100
# The last so many years with papers. Earlier ones count as one.
_YEARS_TOLD_APART = 48
_ERAS = 12
# The focus of a concept in the title, or named four times.
_ABOUT = 0.35


@dataclass(frozen=True)
class Uses:
    """One entry for each paper and concept, in order of paper."""

    document: Rows
    concept: Rows
    count: Rows
    whole: Rows
    in_title: Mask
    first_sentence: Rows

    def take(self, chosen: Rows | Mask) -> "Uses":
        return Uses(*(column[chosen] for column in vars(self).values()))

    def main(self) -> "Uses":
        """Of a long paper, the concepts that it repeats or names early."""
        long = np.flatnonzero(np.bincount(self.document)[self.document] > CONCEPTS_PER_PAPER)
        if len(long) == 0:
            return self
        salience = np.log1p(self.whole[long]) + 15 / (5 + self.first_sentence[long])
        kept = np.ones(len(self.document), dtype=bool)
        kept[long] = ranks_within(self.document[long], salience) < CONCEPTS_PER_PAPER
        return self.take(kept)


@dataclass(frozen=True)
class Usage:
    uses: Uses
    # For each paper: its year or NaN, its number of sentences, its shares of the topics, and what it cites.
    years: Values
    sentences: Rows
    mixtures: csr_array
    citations: csr_array
    # For each concept: the words of its name joined by hyphens, how much it looks like a term,
    # whether it is a node of the graph, and its kind.
    ids: list[str]
    termhood: Values
    listed: Mask
    kinds: NDArray[np.object_]

    @property
    def concepts(self) -> int:
        return len(self.ids)

    def total(self, values: Values | Mask | None = None) -> Values:
        """For each concept, the sum of a value over its uses."""
        return np.bincount(self.uses.concept, values, self.concepts).astype(np.float64)

    def mean(self, values: Values | Mask, weights: Values | Mask, prior: float = 1.0) -> Values:
        """For each concept, a weighted mean over its uses that leans towards the corpus's while they are few."""
        sums, counts = self.total(values * weights), self.total(weights)
        return share(sums + prior * share(sums.sum(), counts.sum()), counts + prior)

    def matrix(self, values: Values | Mask, concepts: Rows) -> csr_array:
        """These concepts by papers."""
        place = np.full(self.concepts, -1, dtype=np.int32)
        place[concepts] = np.arange(len(concepts))
        rows = place[self.uses.concept]
        kept = np.flatnonzero((rows >= 0) & (values > 0))
        cells = (rows[kept], self.uses.document[kept])
        return csr_array((values[kept].astype(np.float32), cells), shape=(len(concepts), len(self.years)))

    @cached_property
    def presence(self) -> csr_array:
        """Concepts by papers, with a 1 for each use."""
        return self.matrix(np.ones(len(self.uses.concept)), np.arange(self.concepts))

    def main_concepts(self) -> Rows:
        """The listed concepts that papers are most about, best first."""
        listed = np.flatnonzero(self.listed & (self.papers > 0))
        return listed[np.argsort(-self.total(self.focus)[listed], kind="stable")]

    @cached_property
    def papers(self) -> Values:
        """For each concept, the number of papers that use it."""
        return self.total()

    @cached_property
    def room(self) -> Values:
        """For each use, how many concepts its paper names, against the usual. A bare title has little room."""
        sizes = np.bincount(self.uses.document)[self.uses.document]
        return share(sizes, np.mean(sizes) if len(sizes) else 0)

    @cached_property
    def chance(self) -> Values:
        """For each concept, how likely a paper with the usual room is to use it."""
        sizes = np.bincount(self.uses.document).astype(np.float64)
        return np.asarray(self.papers * np.square(sizes).sum() / max(sizes.sum(), 1) ** 2)

    @cached_property
    def focused_room(self) -> Values:
        """For each concept, the room of the papers about it: the denominator of "they mention X"."""
        return self.total(self.focus * self.room)

    @cached_property
    def place(self) -> Values:
        """For each use, where it begins in its paper, from 0 (the title) to 1 (the last sentence)."""
        return self.uses.first_sentence / np.maximum(self.sentences[self.uses.document] - 1, 1)

    @cached_property
    def focus(self) -> Values:
        """For each use, how far the paper is about the concept, from 0 to 1."""
        uses = self.uses
        repeats = np.minimum(uses.whole + 0.3 * (uses.count - uses.whole), 4)
        return np.asarray(0.1 * repeats + 0.6 * uses.in_title * np.where(uses.whole > 0, 1, 0.5))

    @cached_property
    def time(self) -> Values:
        """For each use, the share of all uses that came in earlier years; a half without a year."""
        return self._paper_time[self.uses.document]

    @cached_property
    def _paper_time(self) -> Values:
        dated = ~np.isnan(self.years)
        sizes = np.bincount(self.uses.document, minlength=len(self.years))
        _, year = np.unique(self.years[dated], return_inverse=True)
        totals = np.bincount(year, sizes[dated])
        time = np.full(len(self.years), 0.5)
        time[dated] = share(np.cumsum(totals) - totals / 2, totals.sum())[year]
        return time

    @cached_property
    def eras(self) -> csr_array:
        """Papers by eras, with a 1 for each paper's own. Early eras hold fewer papers, as a field's youth does."""
        era = np.minimum(_ERAS * np.sqrt(self._paper_time), _ERAS - 1).astype(np.int32)
        cells = (np.ones(len(era), np.float32), era, np.arange(len(era) + 1, dtype=np.int32))
        return csr_array(cells, shape=(len(era), _ERAS))

    def by_era(self, values: Values, concepts: Rows) -> Values:
        """These concepts by eras: the sum of a value over their uses."""
        return np.asarray((self.matrix(values, concepts) @ self.eras).toarray())

    @cached_property
    def room_by_era(self) -> Values:
        sizes = np.bincount(self.uses.document, minlength=len(self.years)).astype(np.float64)
        return share(sizes @ self.eras * sizes.sum(), np.square(sizes).sum())

    @cached_property
    def age_rank(self) -> Values:
        """For each use, the share of the concept's papers that came before it, ties counting half."""
        times, time = np.unique(self._paper_time, return_inverse=True)
        steps = min(len(times), _YEARS_TOLD_APART)
        step = np.maximum(time - (len(times) - steps), 0)
        cell = self.uses.concept.astype(np.int64) * steps + step[self.uses.document]
        counts = np.bincount(cell, minlength=self.concepts * steps).astype(np.float32).reshape(-1, steps)
        before = counts.cumsum(axis=1) - counts / 2
        return np.asarray(before.ravel()[cell] / self.papers[self.uses.concept])

    @cached_property
    def earliness(self) -> Values:
        """For each use, near 1 among the concept's first papers and near 0 among the rest."""
        return np.exp(-6 * self.age_rank)

    @cached_property
    def renown(self) -> Values:
        """For each use, its part in the concept's classics: the papers about it that are cited most."""
        weight = self.focus**2 * self.citations.sum(axis=0)[self.uses.document]
        return share(weight, self.total(weight)[self.uses.concept] + 1)

    @cached_property
    def cited_subjects(self) -> csr_array:
        """Papers by concepts, with a 1 where the paper cites one that is about the concept."""
        about = self.matrix(self.focus >= _ABOUT, np.arange(self.concepts))
        return binary(csr_array(self.citations @ about.T))
