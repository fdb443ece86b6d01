"""From the model's scores to each concept's few prerequisites, and the other relations between concepts."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.contexts import Contexts
from conceptatlas_ml.dependencies.edges import (
    Edges,
    Rows,
    Values,
    cells_at,
    distributions,
    largest_in_rows,
    ranks_within,
    unit_rows,
)
from conceptatlas_ml.dependencies.evidence import phi
from conceptatlas_ml.dependencies.features import Statistics
from conceptatlas_ml.dependencies.model import Model
from conceptatlas_ml.dependencies.ordering import levels, percentiles, without_cycles
from conceptatlas_ml.dependencies.repeats import without_repeats
from conceptatlas_ml.dependencies.traits import Features

MOST_CONCEPTS = 20_000
CANDIDATES_EACH = 16
# The main concepts meet more terms, and more people ask about them.
MAIN_CONCEPTS, CANDIDATES_OF_MAIN = 1500, 60
CLOSEST_TERMS = 6
PREREQUISITES_EACH = 7
MOST_DEPENDENCIES = 100_000
PREREQUISITES_PER_PAPER = 3
LEAST_PROBABILITY, LEAST_FROM_ONE_PAPER = 0.2, 0.5
# A large subject's papers have little in common, so its true prerequisites score low.
WELL_KNOWN, LEAST_OF_WELL_KNOWN = 300, 0.12
_USUAL_EARLY_RATE = 0.45
RELATED_EACH, MOST_RELATED = 3, 40_000
LEAST_SIMILARITY = 0.3
LEAST_CORRELATION, LEAST_TOGETHER = 0.05, 3


class ConceptPairs:
    """The pairs that are worth scoring: each concept with the terms that its papers favour."""

    def __init__(self, statistics: Statistics) -> None:
        self.statistics = statistics
        self.concepts = statistics.usage.main_concepts(MOST_CONCEPTS)
        self.contexts = Contexts(statistics.usage, self.concepts)

    @cached_property
    def pairs(self) -> Edges:
        found, traits = self.contexts.associations, self.statistics.traits
        papers = self.statistics.usage.papers
        found = found.take(papers[found.target] ** 2 >= papers[found.source])
        head_start = np.minimum(traits["onset"][found.source] - traits["onset"][found.target], 0.1)
        subject = traits["termhood"] * np.exp(0.3 * traits["titled"])
        promise = found.weight * subject[found.target] * np.exp(2 * head_start)
        wanted = np.full(len(papers), CANDIDATES_EACH)
        wanted[self.concepts[:MAIN_CONCEPTS]] = CANDIDATES_OF_MAIN
        return found.take(ranks_within(found.source, promise) < wanted[found.source])

    @cached_property
    def features(self) -> Features:
        return self.features_of(self.pairs)

    def features_of(self, pairs: Edges) -> Features:
        """Besides the pair's own statistics: whether the concept's closest terms, and any others, point there."""
        profiles, papers = unit_rows(self.contexts.profiles), self.statistics.usage.papers
        second_hand = csr_array(distributions(largest_in_rows(profiles, CLOSEST_TERMS)) @ profiles)
        pointed_at = np.bincount(profiles.indices, minlength=len(papers))
        features = self.statistics.features(pairs, self.contexts)
        # With one paper every term is early, and with hundreds the first few are no longer its definition.
        first_papers_matter = (1 - 1 / np.maximum(papers, 1)) * (papers + 120) / (3 * papers + 120)
        return features | {
            "first_papers": (features["early_rate"] - _USUAL_EARLY_RATE) * first_papers_matter[pairs.source],
            "in_profile": cells_at(profiles, pairs.source, pairs.target),
            "second_hand": np.sqrt(cells_at(second_hand, pairs.source, pairs.target)),
            "pointed_at": np.log((pointed_at + 1) / (papers + 1))[pairs.target],
        }

    def dependencies(self, model: Model) -> Edges:
        papers = self.statistics.usage.papers
        likely = self.pairs.weighing(model.direct.probability(self.features))
        least = np.where(papers[likely.source] >= WELL_KNOWN, LEAST_OF_WELL_KNOWN, LEAST_PROBABILITY)
        least[self.features["once"] > 0] = LEAST_FROM_ONE_PAPER
        likely = likely.take(likely.weight >= least).strongest(2 * PREREQUISITES_EACH)
        likely = without_repeats(likely, self.statistics.wordforms, papers)
        return likely.take(
            ranks_within(likely.source, likely.weight) < PREREQUISITES_PER_PAPER * papers[likely.source]
        )

    def similar(self) -> Edges:
        """Concepts that keep the same company, and that papers list side by side or name alike."""
        features = self.features
        alike = features["joined_listed"] + features["reverse_joined_listed"] + features["name_same_head"]
        alike += features["name_overlap"]
        weight = features["context"] * (alike > 0) * (features["context"] >= LEAST_SIMILARITY)
        return self.pairs.weighing(weight).strongest(RELATED_EACH, MOST_RELATED)

    def correlated(self) -> Edges:
        usage, pairs = self.statistics.usage, self.pairs
        together = np.rint(np.expm1(self.features["together"]))
        documents = len(np.unique(usage.uses.document))
        weight = phi(together, usage.papers[pairs.source], usage.papers[pairs.target], documents)
        # A name that holds another meets it by definition.
        trivial = self.features["name_head"] + self.features["name_modifier"] + self.features["name_longer"]
        holds = (together >= LEAST_TOGETHER) & (weight >= LEAST_CORRELATION) & (trivial == 0)
        return pairs.weighing(weight * holds).strongest(RELATED_EACH, MOST_RELATED)

    def narrower(self) -> Edges:
        """A name is narrower than the longest concept that ends it, and an example than what it is one of."""
        usage, pairs = self.statistics.usage, self.pairs
        heads = pairs.weighing(
            self.features["name_head"] * self.statistics.wordforms.lengths[pairs.target]
        ).strongest(1)
        such_as = self.statistics.joined_by("example")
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
    learned = proposed.take(~np.isin(proposed.keys(), barred)).strongest(
        PREREQUISITES_EACH, MOST_DEPENDENCIES
    )
    first = required.weighing(np.full(len(required), np.inf))
    kept = without_cycles(Edges.joined([first, learned]), nodes)
    return learned.take(kept[len(required) :]), np.flatnonzero(kept[: len(required)])


def concept_levels(statistics: Statistics, dependencies: Edges) -> Values:
    """A concept is advanced if it is rare, late, or stands on advanced ones."""
    usage = statistics.usage
    mass = usage.listed * usage.papers + 1e-9
    base = (percentiles(-usage.papers, mass) + percentiles(statistics.traits["onset"], mass)) / 2
    return levels(dependencies, base, mass)
