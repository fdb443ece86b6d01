"""From the model's scores to each concept's few prerequisites, and the other relations between concepts."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, cells_at, ranks_within
from conceptatlas_ml.dependencies.evidence import phi
from conceptatlas_ml.dependencies.learned.contexts import Contexts
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.model import DIRECT, DIRECT_BACK, Described, shipped_model
from conceptatlas_ml.dependencies.ordering import levels, percentiles, without_cycles

# So many concepts are scored however few papers use them, and the rest from this many papers up.
ALWAYS_SCORED, ENOUGH_PAPERS = 12_000, 4
CANDIDATES_EACH = 10
# The main concepts meet more terms, and more people ask about them.
MAIN_CONCEPTS, CANDIDATES_OF_MAIN = 2000, 48
CANDIDATES_FROM_BOOKS = 16
PREREQUISITES_EACH = 10
RELATED_EACH, MOST_RELATED = 3, 40_000
LEAST_SIMILARITY = 0.3
LEAST_CORRELATION, LEAST_TOGETHER = 0.05, 3


class ConceptPairs:
    """The pairs that are worth scoring: each concept with the terms that its papers and its lessons favour."""

    def __init__(self, statistics: Statistics) -> None:
        self.statistics = statistics
        main = statistics.usage.main_concepts()
        enough = statistics.usage.papers[main] >= ENOUGH_PAPERS
        taught = statistics.books.traits["taught"][main] > 0.2
        self.concepts = main[(np.arange(len(main)) < ALWAYS_SCORED) | enough | taught]
        self.contexts = Contexts(statistics.usage, self.concepts)

    @cached_property
    def pairs(self) -> Edges:
        usage, traits, books = self.statistics.usage, self.statistics.traits, self.statistics.books
        found, papers = self.contexts.associations, usage.papers
        # Prerequisites are mostly older, well known, and terms for ideas rather than names of things.
        is_idea = 2 * traits["tool"] + 2 * traits["kinds"] - 3.5 * traits["place"] - traits["capital"]
        appeal = (traits["termhood"] + 0.05) ** 2 * papers**0.3 * np.exp(is_idea + 2 * traits["taught"])
        head_start = np.minimum(traits["onset"][found.source] - traits["onset"][found.target], 0.1)
        known_enough = papers[found.target] ** 2 >= papers[found.source]
        promise = known_enough * found.weight * appeal[found.target] * np.exp(4 * head_start)
        wanted = np.full(len(papers), CANDIDATES_EACH)
        wanted[self.concepts[:MAIN_CONCEPTS]] = CANDIDATES_OF_MAIN
        promising = ranks_within(found.source, promise) < wanted[found.source]
        # The strongest associations stay too, for the other relations.
        found = found.take(known_enough & (promising | (self.contexts.ranks < RELATED_EACH)))

        taught = self.concepts[traits["taught"][self.concepts] > 0.2]
        drawn_on = Edges.of(csr_array(books.homes[taught] @ books.depths[taught].T)).renumbered(taught)
        promise = drawn_on.weight * (traits["taught"] * traits["termhood"] ** 2)[drawn_on.target]
        drawn_on = drawn_on.weighing(promise).strongest(CANDIDATES_FROM_BOOKS)
        return Edges.of(Edges.joined([found, drawn_on]).matrix(usage.concepts))

    @cached_property
    def described(self) -> Described:
        return self.statistics.described(self.pairs, self.contexts)

    def dependencies(self) -> Edges:
        """With the chance that each is specific and right, where that is above the chance of its reverse."""
        chances = shipped_model().chances(self.described)
        return self.pairs.weighing(chances[:, DIRECT]).take(chances[:, DIRECT] > chances[:, DIRECT_BACK])

    def levels(self, dependencies: Edges) -> Values:
        """As ranks. None is lower than its prerequisites."""
        statistics, usage = self.statistics, self.statistics.usage
        own = shipped_model().levels(statistics.traits, statistics.meanings(np.arange(usage.concepts)))
        mass = usage.listed * usage.papers + 1e-9
        return levels(dependencies, percentiles(own, mass), mass)

    def _either_way(self, *names: str) -> Values:
        ways = self.described.forward, self.described.backward
        return np.asarray(np.sum([way[name] for way in ways for name in names], axis=0))

    def similar(self) -> Edges:
        """Concepts that keep the same company, and that papers list side by side, compare or name alike."""
        mutual = self.described.mutual
        alike = mutual["same_head"] | (self._either_way("joined_listed", "joined_compared_with") > 0)
        weight = mutual["context"] * alike * (mutual["context"] >= LEAST_SIMILARITY)
        return self.pairs.weighing(weight * (self._either_way("name_head") == 0)).strongest(
            RELATED_EACH, MOST_RELATED
        )

    def correlated(self) -> Edges:
        usage, pairs = self.statistics.usage, self.pairs
        together = np.rint(np.expm1(self.described.mutual["together"]))
        documents = len(np.unique(usage.uses.document))
        weight = phi(together, usage.papers[pairs.source], usage.papers[pairs.target], documents)
        # A name that holds another meets it by definition.
        trivial = self._either_way("name_head", "name_modifier")
        holds = (together >= LEAST_TOGETHER) & (weight >= LEAST_CORRELATION) & (trivial == 0)
        return pairs.weighing(weight * holds).strongest(RELATED_EACH, MOST_RELATED)

    def narrower(self) -> Edges:
        """A name is narrower than the longest concept that ends it, and an example than what it is one of."""
        usage, pairs = self.statistics.usage, self.pairs
        heads = pairs.weighing(
            self.described.forward["name_head"] * self.statistics.wordforms.lengths[pairs.target]
        ).strongest(1)
        such_as = self.statistics.phrasing.joins["example"].matrix(usage.concepts)
        examples = Edges.of(such_as).reversed()
        surplus = examples.weight - cells_at(such_as, examples.source, examples.target)
        holds = (surplus >= 2) & usage.listed[examples.source] & usage.listed[examples.target]
        holds &= ~np.isin(examples.keys(), heads.keys())
        examples = examples.weighing(holds * surplus / (np.abs(surplus) + 2)).strongest(2)
        found = Edges.joined([heads.weighing(usage.termhood[heads.target].clip(0.1)), examples])
        return found.take(without_cycles(found, usage.concepts))


def settle(proposed: Edges, required: Edges, forbidden: Edges, nodes: int) -> tuple[Edges, Rows]:
    """The learned edges that stay, and the numbers of the required ones that do. They have no cycle."""
    barred = np.concatenate([forbidden.keys(), required.keys()])
    learned = proposed.take(~np.isin(proposed.keys(), barred)).strongest(PREREQUISITES_EACH)
    first = required.weighing(np.full(len(required), np.inf))
    kept = without_cycles(Edges.joined([first, learned]), nodes)
    return learned.take(kept[len(required) :]), np.flatnonzero(kept[: len(required)])
