"""The pairs that are worth scoring, and what the model and the counts say of them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, ranks_within
from conceptatlas_ml.dependencies.evidence import phi
from conceptatlas_ml.dependencies.learned.between_concepts import RELATED_EACH
from conceptatlas_ml.dependencies.learned.features import described
from conceptatlas_ml.dependencies.learned.model import DIRECT, DIRECT_BACK, Described, shipped_model
from conceptatlas_ml.dependencies.learned.profiles import Library

# So many concepts are scored however few papers use them, and the rest from this many papers up.
ALWAYS_SCORED, ENOUGH_PAPERS = 12_000, 4
CANDIDATES_EACH = 10
# The main concepts meet more terms, and more people ask about them.
MAIN_CONCEPTS, CANDIDATES_OF_MAIN = 2000, 48
CANDIDATES_FROM_BOOKS = 16
COMPARED_CONCEPTS = 300
LEAST_SIMILARITY = 0.3
LEAST_CORRELATION, LEAST_TOGETHER = 0.05, 3


def scored_concepts(library: Library) -> Rows:
    """The main ones first."""
    main = library.usage.main_concepts
    enough = library.usage.sizes[main] >= ENOUGH_PAPERS
    return main.compress((np.arange(len(main)) < ALWAYS_SCORED) | enough | np.isin(main, library.taught))


def compared_concepts(library: Library) -> Rows:
    """Those among which every method proposes edges."""
    return library.usage.main_concepts[:COMPARED_CONCEPTS]


def candidates_of(library: Library, concepts: Rows, share: slice = slice(None)) -> Iterator["Candidates"]:
    """Chunk by chunk, for this share of the chunks."""
    return (Candidates(library, np.sort(chunk)) for chunk in library.usage.in_chunks(concepts)[share])


class Candidates:
    """Some concepts, each with the terms that its papers and its lessons favour."""

    def __init__(self, library: Library, concepts: Rows) -> None:
        self._library, self.profiles = library, library.profiles(concepts)

    @cached_property
    def pairs(self) -> Edges:
        library, concepts, terms = self._library, self.profiles.concepts, self._library.terms
        (found, ranks), sizes, traits = self.profiles.associations, library.usage.sizes, terms.traits
        source, target = _places(concepts)[found.source], _places(terms.concepts)[found.target]
        # Prerequisites are mostly older, well known, and terms for ideas rather than names of things.
        is_idea = 2 * traits["tool"] + 2 * traits["kinds"] - 3.5 * traits["place"] - traits["capital"]
        appeal = (traits["termhood"] + 0.05) ** 2 * np.exp(is_idea + 2 * traits["taught"])
        appeal *= sizes[terms.concepts] ** 0.3
        head_start = np.minimum(self.profiles.traits["onset"][source] - traits["onset"][target], 0.1)
        known_enough = sizes[found.target] >= np.sqrt(sizes[concepts])[source]
        promise = known_enough * found.weight * appeal[target] * np.exp(4 * head_start)
        is_main = np.isin(concepts, library.usage.main_concepts[:MAIN_CONCEPTS])
        wanted = np.where(is_main, CANDIDATES_OF_MAIN, CANDIDATES_EACH)
        # The strongest associations stay too, for the other relations.
        kept = (ranks_within(source, promise) < wanted[source]) | (ranks < RELATED_EACH)

        drawn_on = library.books.drawn_on(np.intersect1d(concepts, library.taught), library.taught)
        appeal = (traits["taught"] * traits["termhood"] ** 2)[terms.concepts.searchsorted(drawn_on.target)]
        drawn_on = drawn_on.weighing(drawn_on.weight * appeal).strongest(CANDIDATES_FROM_BOOKS)
        return Edges.joined([found.take(known_enough & kept), drawn_on]).summed()

    @cached_property
    def described(self) -> Described:
        return described(self._library, self.pairs, (self.profiles, self._library.terms))

    def dependencies(self) -> Edges:
        """With the chance that each is specific and right, where that is above the chance of its reverse."""
        chances = shipped_model().chances(self.described)
        # Two forms of one phrase are no steps to each other. Two of one word may be: a robot, and robotics.
        words = self.described.traits["words"][self.described.target]
        are_forms = (self._either_way("name_covered") == 2) & (words > 0)
        is_likelier = chances[:, DIRECT] > chances[:, DIRECT_BACK]
        return self.pairs.weighing(chances[:, DIRECT]).take(is_likelier & ~are_forms)

    def _either_way(self, *names: str) -> Values:
        ways = self.described.forward, self.described.backward
        return np.asarray(np.sum([way[name] for way in ways for name in names], axis=0))

    def similar(self) -> Edges:
        """Concepts that keep the same company, and that papers list side by side, compare or name alike."""
        mutual = self.described.mutual
        alike = mutual["same_head"] | (self._either_way("joined_listed") > 0)
        holds = alike & (mutual["context"] >= LEAST_SIMILARITY) & (self._either_way("name_head") == 0)
        return self.pairs.weighing(mutual["context"] * holds).strongest(RELATED_EACH)

    def correlated(self) -> Edges:
        usage, pairs = self._library.usage, self.pairs
        together = np.rint(np.expm1(self.described.mutual["together"]))
        documents = int(np.count_nonzero(usage.lengths))
        weight = phi(together, usage.sizes[pairs.source], usage.sizes[pairs.target], documents)
        # A name that holds another meets it by definition.
        trivial = self._either_way("name_head", "name_modifier")
        holds = (together >= LEAST_TOGETHER) & (weight >= LEAST_CORRELATION) & (trivial == 0)
        return pairs.weighing(weight * holds).strongest(RELATED_EACH)

    def heads(self) -> Edges:
        """From a name to the longest concept that ends it."""
        length = np.exp(self.described.traits["words"][self.described.target])
        heads = self.pairs.weighing(self.described.forward["name_head"] * length).strongest(1)
        return heads.weighing(self._library.usage.concepts.termhood[heads.target].clip(0.1))


def _places(concepts: Rows) -> Rows:
    """For each of these concepts, its place among them."""
    places = np.zeros(concepts.max(initial=0) + 1, np.intp)
    places[concepts] = np.arange(len(concepts))
    return places
