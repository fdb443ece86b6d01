"""The labelled pairs that the prerequisite model learns from, with their statistics in several libraries."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.quality.prerequisite_labels import VERDICTS, model_labels, read_set
from conceptatlas.analyse.corpus.concept_usage import concept_usage, is_english, mentions_in
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values, cells_at
from conceptatlas_ml.dependencies.learned.cues import phrasing_of
from conceptatlas_ml.dependencies.learned.features import Statistics
from conceptatlas_ml.dependencies.learned.traits import Features
from conceptatlas_ml.dependencies.learned.usage import Usage

OPENLY_LICENSED_FROM = 2016
# Of the pairs with no label, this share serves as wrong ones.
UNLABELLED_KEPT = 0.25
# Beside LectureBank, where a few very general prerequisites make up half of the pairs.
MODEL_LABEL_WEIGHT = 0.15
# Where this many of a concept's best candidates were read, the rest are probably wrong.
WELL_READ = 8
ESSENTIAL_WEIGHT = 3


@dataclass(frozen=True)
class Examples:
    features: Features
    true: Mask
    weights: Values
    # The ids of each pair's two concepts.
    ends: NDArray[np.str_]

    @classmethod
    def of(cls, pairs: Edges, features: Features, ids: list[str], weights: Values | float) -> "Examples":
        ends = np.array([[ids[a], ids[b]] for a, b in zip(pairs.source, pairs.target, strict=True)])
        return cls(features, pairs.weight > 0, weights * np.ones(len(pairs)), ends.reshape(-1, 2))

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        features = {
            name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features
        }
        true, weights, ends = zip(*((part.true, part.weights, part.ends) for part in parts), strict=True)
        return cls(features, np.concatenate(true), np.concatenate(weights), np.concatenate(ends))

    def take(self, kept: Mask) -> "Examples":
        features = {name: values[kept] for name, values in self.features.items()}
        return Examples(features, self.true[kept], self.weights[kept], self.ends[kept])

    def ends_among(self, ids: Collection[str]) -> Rows:
        """For each pair, how many of its two concepts are among these."""
        return np.asarray(np.isin(self.ends, list(ids)).sum(axis=1))


@dataclass(frozen=True)
class Library:
    """Some papers of one atlas, the model's labels for its concepts, and how much they count in a fit."""

    statistics: Statistics
    labels: Edges
    weight: float

    @property
    def right(self) -> Edges:
        papers, labels = self.statistics.usage.papers, self.labels
        return labels.take((labels.weight > 0) & (papers[labels.source] > 1) & (papers[labels.target] > 1))


class Teaching:
    """No model-labelled example joins two LectureBank concepts, so that LectureBank can test edges and levels."""

    def __init__(self, data: Path, anthology: Corpus, arxiv: Corpus) -> None:
        self.lecturebank = read_set(data / "prerequisites" / "lecturebank", Names(anthology))
        self._held_out = anthology.column("concepts", "id").take(self.lecturebank.concepts).to_pylist()
        self._anthology, self._arxiv = anthology, arxiv
        self._recent = is_english(anthology) & (anthology.array("documents", "year") >= OPENLY_LICENSED_FROM)

    @cached_property
    def anthology(self) -> Library:
        return library_of(self._anthology, self._recent, 0.6)

    @cached_property
    def arxiv(self) -> Library:
        return library_of(self._arxiv, is_english(self._arxiv), 1)

    def other_shapes(self) -> Iterator[Library]:
        """Small libraries, and one whose older papers are mostly bare titles, as the whole Anthology's are."""
        yield replace(
            self.anthology, statistics=Statistics(_with_bare_titles(self.anthology.statistics.usage))
        )
        for corpus, papers, labels, size in (
            (self._anthology, self._recent, self.anthology.labels, 3000),
            (self._anthology, self._recent, self.anthology.labels, 500),
            (self._arxiv, is_english(self._arxiv), self.arxiv.labels, 800),
        ):
            drawn = np.random.default_rng(size).random(len(papers)) < size / papers.sum()
            yield Library(statistics_of(corpus, papers & drawn), labels, 0.3)

    def allowed(self, parts: Sequence[Examples]) -> Examples:
        examples = Examples.joined(parts)
        return examples.take(examples.ends_among(self._held_out) < 2)


def library_of(corpus: Corpus, papers: Mask, weight: float) -> Library:
    return Library(statistics_of(corpus, papers), model_labels(Names(corpus))["train"], weight)


def statistics_of(corpus: Corpus, papers: Mask) -> Statistics:
    texts = corpus.texts()
    phrasing = phrasing_of(mentions_in(corpus, papers), texts, corpus.summary["concepts"])
    return Statistics(concept_usage(corpus, papers, phrasing))


def _with_bare_titles(usage: Usage) -> Usage:
    older = usage.years < np.median(usage.years[usage.uses.document])
    bare = older & (np.random.default_rng(0).random(len(older)) < 0.8)
    uses = usage.uses.take(~bare[usage.uses.document] | usage.uses.in_title)
    most = np.where(bare[uses.document], 1, uses.count)
    uses = replace(uses, count=most, whole=np.minimum(uses.whole, most))
    return replace(usage, uses=uses, sentences=np.where(bare, 1, usage.sentences))


def direct_examples(library: Library, candidates: Edges, features: Features) -> Examples:
    usage, labels = library.statistics.usage, library.labels
    graded = labels.weighing(labels.weight + 1).matrix(usage.concepts)
    grade = cells_at(graded, candidates.source, candidates.target) - 1
    well_read = np.bincount(candidates.source, grade >= 0)[candidates.source] >= WELL_READ
    kept = (grade >= 0) | (well_read & (np.random.default_rng(0).random(len(grade)) < UNLABELLED_KEPT))
    pairs = candidates.weighing(grade).take(kept)
    # People ask most about the commonest concepts.
    asked_about = np.sqrt(np.clip(np.log10(usage.papers[pairs.source]), 1, 3))
    weights = (
        library.weight
        * asked_about
        * np.where(pairs.weight == VERDICTS.index("essential"), ESSENTIAL_WEIGHT, 1)
    )
    return Examples.of(pairs, {name: values[kept] for name, values in features.items()}, usage.ids, weights)


def level_examples(library: Library) -> Examples:
    """Each right pair and its reverse, by how the traits of its two concepts differ."""
    right, traits = library.right, library.statistics.traits
    pairs = Edges.joined([right, right.reversed().weighing(np.zeros(len(right)))])
    differences: Features = {name: each[pairs.source] - each[pairs.target] for name, each in traits.items()}
    return Examples.of(pairs, differences, library.statistics.usage.ids, library.weight)


def needed_examples(teaching: Teaching) -> Examples:
    labelled, statistics = teaching.lecturebank, teaching.anthology.statistics
    kept = labelled.true | (np.random.default_rng(0).random(len(labelled.true)) < UNLABELLED_KEPT)
    pairs = labelled.in_atlas().take(kept)
    theirs = Examples.of(pairs, statistics.remote_features(pairs), statistics.usage.ids, 1 + 2 * pairs.weight)
    ours = teaching.allowed([_against_shuffled(library) for library in (teaching.anthology, teaching.arxiv)])
    return Examples.joined([theirs, ours])


def _against_shuffled(library: Library) -> Examples:
    """The right pairs, against the same pairs reversed and with their ends shuffled."""
    right, statistics, random = library.right, library.statistics, np.random.default_rng(0)
    shuffled = [replace(right, target=random.permutation(ends)) for ends in (right.target, right.source)]
    wrong = Edges.joined([right.reversed(), *shuffled])
    wrong = wrong.take(~np.isin(wrong.keys(), right.keys()) & (wrong.source != wrong.target))
    pairs = Edges.joined([right, wrong.weighing(np.zeros(len(wrong)))])
    return Examples.of(pairs, statistics.remote_features(pairs), statistics.usage.ids, MODEL_LABEL_WEIGHT)
