"""Which papers use which concepts, how centrally and when: the counts behind every statistic."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Mask, Rows, Values, ranks_within, runs, share

# A full text counts by its main concepts. That makes it like an abstract, and keeps the pairs few.
CONCEPTS_PER_PAPER = 100
# The last so many years with papers. Earlier ones count as one.
YEARS_TOLD_APART = 48
ERAS = 12
# The concepts that are worked on together have about this many uses, which bounds the memory.
USES_AT_ONCE = 250_000
# A concept counts as at least this many uses, for the rows of numbers that each has.
_LEAST_USES = 50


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

    def focus(self) -> Values:
        """How far the paper is about the concept, from 0 to 1."""
        repeats = np.minimum(self.whole + 0.3 * (self.count - self.whole), 4)
        return np.asarray(0.1 * repeats + 0.6 * self.in_title * np.where(self.whole > 0, 1, 0.5), np.float32)


@dataclass(frozen=True)
class Papers:
    # NaN where there is none.
    years: Values
    sentences: Rows
    mixtures: csr_array
    # Papers by the papers that cite them.
    cited_by: csr_array


@dataclass(frozen=True)
class Concepts:
    # The words of each name, joined by hyphens.
    ids: pa.Array
    termhood: Values
    # Whether it is a node of the graph.
    listed: Mask
    kinds: pa.Array

    def __len__(self) -> int:
        return len(self.ids)


class Usage:
    """Takes the uses part by part, in order of paper, and keeps eight bytes of each."""

    def __init__(self, parts: Iterable[Uses], papers: Papers, concepts: Concepts) -> None:
        self.papers, self.concepts = papers, concepts
        self._sums = {name: np.zeros((2, len(concepts)), np.float32) for name in ("titled", "whole", "place")}
        # For each paper, the number of its concepts.
        self.lengths = np.zeros(len(papers.years), np.int32)
        # These grow in place, where joining the parts would hold them twice.
        held, focus = bytearray(), bytearray()
        for uses in map(Uses.main, parts):
            self._count(uses)
            held += uses.concept.astype(np.int32).tobytes()
            focus += uses.focus().tobytes()
        starts = np.append(0, self.lengths.cumsum()).astype(np.int32)
        cells = np.frombuffer(focus, np.float32), np.frombuffer(held, np.int32), starts
        # Concepts by papers.
        self.focus = csr_array(csr_array(cells, shape=(len(self.lengths), len(concepts))).T)
        # For each concept, the number of its papers.
        self.sizes = np.diff(self.focus.indptr)

    def _count(self, uses: Uses) -> None:
        documents, lengths = np.unique(uses.document, return_counts=True)
        self.lengths[documents] = lengths
        sentences = self.papers.sentences[uses.document]
        for name, values, counted in (
            ("titled", uses.in_title, sentences > 1),
            ("whole", uses.whole > 0, sentences >= 0),
            ("place", uses.first_sentence / np.maximum(sentences - 1, 1), (sentences > 1) & ~uses.in_title),
        ):
            np.add.at(self._sums[name][0], uses.concept, (values * counted).astype(np.float32))
            np.add.at(self._sums[name][1], uses.concept, counted.astype(np.float32))

    def mean(self, name: str, concepts: Rows, prior: float) -> Values:
        """A mean over each concept's uses, which leans towards the corpus's while they are few."""
        sums, counts = self._sums[name][:, concepts]
        return np.asarray((sums + prior * self._usual[name]) / (counts + prior))

    @cached_property
    def _usual(self) -> dict[str, float]:
        return {name: float(share(*each.sum(axis=1, dtype=float))) for name, each in self._sums.items()}

    def in_chunks(self, concepts: Rows) -> list[Rows]:
        """In their order, a bounded number of uses at a time."""
        costs = np.maximum(self.sizes[concepts], _LEAST_USES)
        return [concepts[run] for run in runs(costs.cumsum() // USES_AT_ONCE)]

    @cached_property
    def main_concepts(self) -> Rows:
        """The listed concepts that papers are most about, best first."""
        listed = np.flatnonzero(self.concepts.listed & (self.sizes > 0))
        return listed[np.argsort(-self.focus.sum(axis=1)[listed].round(2), kind="stable")]

    @cached_property
    def _usual_length(self) -> float:
        """Of the paper in which a use stands."""
        return float(share(np.square(self.lengths, dtype=float).sum(), self.lengths.sum())) or 1.0

    @cached_property
    def room(self) -> Values:
        """For each paper, how many concepts it names, against the usual. A bare title has little room."""
        return np.asarray(self.lengths / self._usual_length, np.float32)

    @cached_property
    def chance(self) -> Values:
        """For each concept, how likely a paper with the usual room is to use it."""
        return np.asarray(self.sizes * (self._usual_length / max(self.lengths.sum(), 1)), np.float32)

    @cached_property
    def time(self) -> Values:
        """For each paper, the share of all uses that came in earlier years; a half without a year."""
        dated = ~np.isnan(self.papers.years)
        _, year = np.unique(self.papers.years[dated], return_inverse=True)
        totals = np.bincount(year, self.lengths[dated])
        time = np.full(len(dated), 0.5)
        time[dated] = share(np.cumsum(totals) - totals / 2, totals.sum())[year]
        return time

    @cached_property
    def year(self) -> Rows:
        """For each paper, its year as a number below `YEARS_TOLD_APART`."""
        times, year = np.unique(self.time, return_inverse=True)
        return np.asarray(np.maximum(year - len(times) + YEARS_TOLD_APART, 0))

    @cached_property
    def eras(self) -> csr_array:
        """Papers by eras, with a 1 for each paper's own. Early eras hold fewer papers, as a field's youth does."""
        era = np.minimum(ERAS * np.sqrt(self.time), ERAS - 1).astype(np.int32)
        cells = (np.ones(len(era), np.float32), era, np.arange(len(era) + 1, dtype=np.int32))
        return csr_array(cells, shape=(len(era), ERAS))

    @cached_property
    def room_by_era(self) -> Values:
        return np.asarray(self.room @ self.eras)

    @cached_property
    def times_cited(self) -> Values:
        return np.asarray(np.diff(self.papers.cited_by.indptr), np.float32)

    @cached_property
    def has_references(self) -> Mask:
        return np.asarray(self.papers.cited_by.sum(axis=0) > 0)

    @cached_property
    def purity(self) -> Values:
        """For each paper, the chance that two draws from its mixture give one topic."""
        return np.asarray(self.papers.mixtures.power(2).sum(axis=1))

    @cached_property
    def usual_overlap(self) -> float:
        """The same, for draws from any two papers."""
        sizes = self.lengths @ self.papers.mixtures
        return float(np.square(share(sizes, sizes.sum())).sum()) or 1.0

    @cached_property
    def varieties(self) -> Values:
        """For each concept, how much is written on the terms that are its name with a word before it."""
        # A name that one paper uses has no varieties worth the count, and most names are such.
        ids, known = self.concepts.ids, np.flatnonzero(self.sizes > 1)
        shorter = pc.replace_substring_regex(ids, "^[^-]*-?", "", max_replacements=1)
        general = pc.fill_null(pc.index_in(shorter, value_set=ids.take(known)), len(known)).to_numpy()
        written = np.bincount(general, self.concepts.termhood * np.sqrt(self.sizes), len(known) + 1)
        varieties = np.zeros(len(ids), np.float32)
        varieties[known] = written[:-1]
        return varieties
