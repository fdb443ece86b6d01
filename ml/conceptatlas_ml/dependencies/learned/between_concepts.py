"""From the model's scores to each concept's few prerequisites, and the other relations between concepts."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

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
from conceptatlas_ml.dependencies.learned.consensus import standing
from conceptatlas_ml.dependencies.learned.contexts import Contexts
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.key_words import key_word_features
from conceptatlas_ml.dependencies.learned.model import Model
from conceptatlas_ml.dependencies.learned.repeats import without_repeats
from conceptatlas_ml.dependencies.learned.traits import Features
from conceptatlas_ml.dependencies.ordering import levels, percentiles, without_cycles
from conceptatlas_ml.phrases.ids import IS_TERM

MOST_CONCEPTS = 20_000
CANDIDATES_EACH = 13
# The main concepts meet more terms, and more people ask about them.
MAIN_CONCEPTS, CANDIDATES_OF_MAIN = 1500, 48
CLOSEST_TERMS = 6
PREREQUISITES_EACH = 10
MOST_DEPENDENCIES = 100_000
PREREQUISITES_PER_PAPER = 3
LEAST_PROBABILITY, LEAST_FROM_ONE_PAPER = 0.2, 0.5
# A large subject's papers have little in common, so its true prerequisites score low.
WELL_KNOWN, LEAST_OF_WELL_KNOWN = 100, 0.12
# An edge to a concept that looks more advanced is mostly wrong, and would drag the levels of both.
LEAST_PER_LEVEL = 4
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
        """The weight is how promising the pair looks before its statistics are known."""
        found, traits = self.contexts.associations, self.statistics.traits
        papers = self.statistics.usage.papers
        # Prerequisites are mostly older, well known, and terms for ideas rather than names of things.
        is_idea = 0.4 * traits["method"] + 2 * traits["kinds"] - 3.5 * traits["place"] - traits["capital"]
        appeal = (traits["termhood"] + 0.05) ** 2.5 * papers**0.3 * np.exp(is_idea)
        head_start = np.minimum(traits["onset"][found.source] - traits["onset"][found.target], 0.1)
        promise = found.weight * appeal[found.target] * np.exp(4 * head_start)
        known_enough = papers[found.target] ** 2 >= papers[found.source]
        wanted = np.full(len(papers), CANDIDATES_EACH)
        wanted[self.concepts[:MAIN_CONCEPTS]] = CANDIDATES_OF_MAIN
        promising = ranks_within(found.source, promise * known_enough) < wanted[found.source]
        # The strongest associations stay too, for the other relations.
        return found.weighing(promise).take(known_enough & (promising | (self.contexts.ranks < RELATED_EACH)))

    @cached_property
    def features(self) -> Features:
        """Besides the pair's own statistics: whether the concept's closest terms, and any others, point there."""
        pairs = self.pairs
        profiles, papers = unit_rows(self.contexts.profiles), self.statistics.usage.papers
        second_hand = csr_array(distributions(largest_in_rows(profiles, CLOSEST_TERMS)) @ profiles)
        pointed_at = np.bincount(profiles.indices, minlength=len(papers))
        features = self.statistics.features(pairs, self.contexts)
        features |= key_word_features(pairs, self.statistics.usage, self.statistics.wordforms)
        features |= standing(pairs, "promise", pairs.weight) | standing(pairs, "rate", features["rate"])
        # With one paper every term is early, and with hundreds the first few are no longer its definition.
        first_papers_matter = (1 - 1 / np.maximum(papers, 1)) * (papers + 120) / (3 * papers + 120)
        return features | {
            "first_papers": (features["early_rate"] - _USUAL_EARLY_RATE) * first_papers_matter[pairs.source],
            "in_profile": cells_at(profiles, pairs.source, pairs.target),
            "second_hand": np.sqrt(cells_at(second_hand, pairs.source, pairs.target)),
            "pointed_at": np.log((pointed_at + 1) / (papers + 1))[pairs.target],
        }

    def dependencies(self, model: Model, own_level: Values) -> Edges:
        usage, pairs = self.statistics.usage, self.pairs
        papers, is_term = usage.papers, usage.termhood >= IS_TERM
        well_known = (papers >= WELL_KNOWN) & is_term
        least = np.where(well_known[pairs.source], LEAST_OF_WELL_KNOWN, LEAST_PROBABILITY)
        least[self.features["once"] > 0] = LEAST_FROM_ONE_PAPER
        least = np.maximum(least, LEAST_PER_LEVEL * (own_level[pairs.target] - own_level[pairs.source]))
        likely = pairs.weighing(model.directly_needed(pairs, self.features, usage.concepts))
        likely = likely.stronger_ways(usage.concepts, least).strongest(2 * PREREQUISITES_EACH)
        likely = without_repeats(likely, self.statistics.wordforms, papers, is_term)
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


def own_levels(statistics: Statistics, model: Model) -> Values:
    """How advanced each concept looks by its traits alone, as a rank from 0 to 1."""
    return percentiles(model.level.log_odds(statistics.traits), _mass(statistics))


def concept_levels(statistics: Statistics, own_level: Values, dependencies: Edges) -> Values:
    """The concepts' own levels, moved so that none is lower than its prerequisites."""
    return levels(dependencies, own_level, _mass(statistics))


def _mass(statistics: Statistics) -> Values:
    return np.asarray(statistics.usage.listed * statistics.usage.papers + 1e-9)
