"""What can be said of each concept alone, from how papers use it."""

import weakref
from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Rows,
    Values,
    binary,
    ranks_within,
    share,
    with_values,
)
from conceptatlas_ml.dependencies.learned.books import Books
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.model import Features, shipped_model
from conceptatlas_ml.dependencies.learned.usage import YEARS_TOLD_APART, Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.keys import keys_of
from conceptatlas_ml.phrases.meanings import shipped_meanings

MOST_TERMS = 10_000
CONTEXT_SIZE = 20
_MAIN_TOPICS = 4
KINDS = ("task", "method", "data", "metric")
# The focus of a concept in the title, or named four times.
_ABOUT = 0.35
# A term that gets less than this share of a concept's papers, or hardly more than by chance, is noise.
_LEAST_RATE = 0.01
_LEAST_LIFT = 1.2


class Library:
    """All that the model knows of a corpus."""

    def __init__(self, usage: Usage, phrasing: Phrasing, books: Books) -> None:
        self.usage, self.phrasing, self.books = usage, phrasing, books
        main = usage.main_concepts
        self.taught = np.sort(main[books.traits["taught"][main] > 0.2])
        # Prerequisites are sought among these. In a circle of references, all of it would outlast its task.
        self.terms = Profiles(weakref.proxy(self), np.union1d(main[:MOST_TERMS], self.taught))
        self._measured: Features | None = None

    def measure_terms(self, measured: Features | None = None) -> Features:
        """In bounded memory. What an earlier call returned spares the work."""
        self._measured = measured or self.terms.measure()
        self.terms.adopt(self._measured)
        return self._measured

    def profiles(self, concepts: Rows) -> "Profiles":
        profiles = Profiles(self, concepts)
        if self._measured and np.isin(concepts, self.terms.concepts).all():
            rows = self.terms.concepts.searchsorted(concepts)
            profiles.adopt({name: values[rows] for name, values in self._measured.items()})
        return profiles


class Profiles:
    """Some concepts, in ascending order. Each array has a row for each, which owes nothing to the others."""

    def __init__(self, library: Library, concepts: Rows) -> None:
        self._library, self._usage, self.concepts = library, library.usage, concepts

    def measure(self) -> Features:
        """The `traits` and `counts`, found chunk by chunk in bounded memory."""
        chunks = self._usage.in_chunks(self.concepts) or [self.concepts]
        parts = [
            {f"trait.{name}": values for name, values in each.traits.items()}
            | {f"count.{name}": values for name, values in each.counts.items()}
            for each in (Profiles(self._library, chunk) for chunk in chunks)
        ]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def adopt(self, measured: Features) -> None:
        self.traits, self.counts = (
            {name.removeprefix(prefix): each for name, each in measured.items() if name.startswith(prefix)}
            for prefix in ("trait.", "count.")
        )

    @cached_property
    def focus(self) -> csr_array:
        """Concepts by papers."""
        return self._usage.focus[self.concepts]

    @cached_property
    def by_paper(self) -> csr_array:
        """Its transpose."""
        return csr_array(self._usage.focus[self.concepts].T)

    @cached_property
    def present(self) -> csr_array:
        """The same, with a 1 for each use."""
        return binary(self.by_paper)

    @cached_property
    def citers(self) -> csr_array:
        """Concepts by papers, with a 1 where the paper cites one that is about the concept."""
        about = csr_array(self._usage.focus[self.concepts] >= _ABOUT)
        return binary(csr_array(about @ self._usage.papers.cited_by))

    @cached_property
    def citers_by_paper(self) -> csr_array:
        return csr_array(self.citers.T)

    @cached_property
    def meanings(self) -> Values:
        return shipped_meanings().phrase_vectors(self._usage.concepts.ids.take(self.concepts).to_pylist())

    def levels(self) -> Values:
        """How advanced each looks by itself. A word of unknown meaning says nothing of that."""
        ids = self._usage.concepts.ids.take(self.concepts).to_pylist()
        return shipped_model().levels(self.traits, shipped_meanings().phrase_vectors(ids, invent=False))

    @cached_property
    def _earliness(self) -> tuple[Values, Values]:
        """Near 1 among a concept's first papers and near 0 among the rest: by year, and for each use."""
        sizes = np.diff(self.focus.indptr)
        cell = (
            np.repeat(np.arange(len(sizes)) * YEARS_TOLD_APART, sizes) + self._usage.year[self.focus.indices]
        )
        counts = np.bincount(cell, minlength=len(sizes) * YEARS_TOLD_APART).astype(np.float32)
        counts = counts.reshape(-1, YEARS_TOLD_APART)
        before = (counts.cumsum(axis=1) - counts / 2) / sizes.clip(1).astype(np.float32)[:, None]
        by_year = np.exp(-6 * before)
        return by_year, by_year.ravel()[cell]

    @cached_property
    def traits(self) -> Features:
        """What the model reads."""
        usage, concepts = self._usage, self.concepts
        sizes, forms = usage.sizes[concepts], Wordforms(usage.concepts.ids.take(concepts))
        titled, early = usage.mean("titled", concepts, 3), with_values(self.focus, self._earliness[1])
        keys, kinds = keys_of(["", *forms.vocabulary]), usage.concepts.kinds.take(concepts)
        commonness = shipped_background().of_words("commonness", keys)[forms.words]
        evenness = shipped_background().of_words("evenness", keys)[forms.words]
        traits = {
            "papers": np.log1p(sizes),
            "reach": np.log(usage.chance[concepts] + 1e-4),
            "titled": np.log((titled + 0.01) / (1.01 - titled)),
            "whole": usage.mean("whole", concepts, 1),
            # Data sets and metrics come late in an abstract.
            "place": usage.mean("place", concepts, 2),
            "onset": (early @ usage.time + 0.003) / (early.sum(axis=1) + 0.01),
            "narrow": self._narrowness(),
            "termhood": usage.concepts.termhood[concepts],
            "words": np.log(forms.lengths),
            "rarest_word": np.where(forms.words > 0, commonness, 0).min(axis=1),
            "evenness": np.where(forms.words > 0, evenness, 1).min(axis=1),
            "kinds": np.sqrt(usage.varieties[concepts] / (sizes + 2)),
            **{kind: np.asarray(pc.equal(kinds, kind)) for kind in KINDS},
            **self._library.phrasing.habits(concepts),
            **{name: values[concepts] for name, values in self._library.books.traits.items()},
        }
        return {name: values.astype(np.float32) for name, values in traits.items()}

    def _narrowness(self) -> Values:
        """How much likelier two of the concept's papers are to share a topic than any two papers, as a log."""
        usage, present = self._usage, binary(self.focus)
        sums, sizes = present @ usage.papers.mixtures, usage.sizes[self.concepts].astype(float)
        shared = np.maximum(with_values(sums, sums.data**2).sum(axis=1) - present @ usage.purity, 0)
        # Until its own papers say more, a concept counts as three times as narrow as chance.
        return np.asarray(np.log((shared / usage.usual_overlap + 3 * 6) / (sizes * (sizes - 1) + 6)))

    @cached_property
    def counts(self) -> Features:
        """What the statistics of a pair are measured against."""
        usage, focus = self._usage, self.focus
        earliness, early = self._earliness
        topics = (focus @ usage.papers.mixtures).toarray()
        found, ranks = self.associations
        telling = np.flatnonzero(ranks < CONTEXT_SIZE)
        cells = self.concepts.searchsorted(found.source[telling]), ranks[telling]
        terms, weights = (np.zeros((len(self.concepts), CONTEXT_SIZE), kind) for kind in ("i4", "f4"))
        terms[cells], weights[cells] = found.target[telling], np.sqrt(found.weight[telling])
        counts = {
            # The room of the papers about it is the denominator of "they mention X".
            "room": focus @ usage.room,
            "early_room": with_values(focus, early * (focus.data + 0.1)) @ usage.room,
            "room_by_era": (
                with_values(focus, focus.data * usage.room[focus.indices]) @ usage.eras
            ).toarray(),
            "chance_by_era": share((binary(focus) @ usage.eras).toarray(), usage.room_by_era),
            "renown": focus.power(2) @ usage.times_cited,
            # Only papers with references count, since the others may cite anything.
            "citing": focus @ usage.has_references,
            "cited": share(np.diff(self.citers.indptr), usage.has_references.sum()),
            "context": weights,
        }
        return {name: values.astype(np.float32) for name, values in counts.items()} | {
            "earliness": earliness.astype(np.float16),
            "context_terms": terms,
            # The roots of its papers' shares of the topics, in 255ths.
            "topics": np.rint(255 * np.sqrt(topics / (topics.sum(axis=1)[:, None] + 1e-9))).astype(np.uint8),
        }

    @cached_property
    def main_topics(self) -> Rows:
        return np.argsort(~self.counts["topics"], axis=1, kind="stable")[:, :_MAIN_TOPICS].copy()

    @cached_property
    def context(self) -> csr_array:
        """By all concepts: its most telling terms, which are what a topic's top phrases are to a topic."""
        terms, weights = self.counts["context_terms"], self.counts["context"]
        row, place = weights.nonzero()
        shape = len(self.concepts), len(self._usage.concepts)
        return csr_array((weights[row, place], (row, terms[row, place])), shape=shape)

    @cached_property
    def associations(self) -> tuple[Edges, Rows]:
        """The terms that its papers use more than other papers do, and the place of each among them.

        The weight grows with how often the two meet, and with how far that is above chance.
        """
        usage, terms = self._usage, self._library.terms
        met = (self.focus @ terms.present).tocoo()
        room = (self.focus @ usage.room)[met.row]
        lift = met.data / (room * usage.chance[terms.concepts][met.col])
        kept = np.flatnonzero((lift > _LEAST_LIFT) & (met.data > _LEAST_RATE * room))
        weight = met.data[kept] * np.log(lift[kept])
        found = Edges(self.concepts[met.row[kept]], terms.concepts[met.col[kept]], weight)
        found = found.take((found.source != found.target) & (usage.sizes[found.target] > 1))
        return found, ranks_within(found.source, found.weight)
