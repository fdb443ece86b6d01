"""The labelled pairs that the prerequisite model learns from, with their statistics in several libraries."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.quality.prerequisite_labels import VERDICTS, model_labels, read_set
from conceptatlas.analyse.corpus.concept_cues import phrasing_in
from conceptatlas.analyse.corpus.concept_usage import library_of
from conceptatlas.analyse.corpus.relation_tables import is_english
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.dependencies.learned.candidates import candidates_of, scored_concepts
from conceptatlas_ml.dependencies.learned.features import described
from conceptatlas_ml.dependencies.learned.model import Described, Features

ATLASES = ("rich", "plain", "ml", "book", "arxiv", "example")
# People's labels whose terms allow a fit, and the atlases of their fields. The other sets only measure.
FITTED_SETS = {"lecturebank": ("rich", "plain", "example"), "metacademy": ("ml", "book")}
SETS = ("lecturebank", "metacademy", "data-mining", "geometry", "university-courses")
# The only book whose terms allow a fit.
OPEN_BOOK = "Dive into Deep Learning"
# What a label says of a pair, and which of the model's five cases agree with it.
WRONG, RIGHT, NOT_NEEDED, NEEDED = range(4)
CASES = np.array([[1, 0, 1, 1, 1], [0, 1, 0, 0, 0], [1, 0, 0, 1, 1], [0, 1, 1, 0, 0]], bool)
# Where this many of a concept's best candidates were read, the rest are probably wrong. This share of them serves.
WELL_READ, UNREAD_KEPT = 6, 0.15
OF_BOOKS = (
    "lessons",
    "taught",
    "book_place",
    "named_later",
    "taught_later",
    "lesson_uses",
    "lessons_use",
)
OF_CITATIONS = ("citing", "cites", "cites_lift", "classics_use")
NEGATIVES_EACH = 4
MOST_REMOTE = 2500
# A method that wrongly needs a task brings all of that task's groundwork into a reading list, so it costs more.
COST_OF_APPLICATION = 2.5


@dataclass(frozen=True)
class Examples:
    library: str
    described: Described
    verdicts: Rows
    weights: Values
    # For each pair, the set that labels it: a name in `FITTED_SETS`, "read", "unread" or "implied".
    origins: np.ndarray
    # For each of `SETS`, the pairs that join two of its concepts.
    within: dict[str, Mask]


def examples_in(data: Path, corpora: Mapping[str, Corpus]) -> Iterator[Examples]:
    """Each atlas as it is; without its books and citations; and a sample, which stands for one person's papers."""
    for name, corpus in corpora.items():
        papers = is_english(corpus)
        if name == "rich":
            papers = papers & np.isin(corpus.array("documents", "book"), ["", OPEN_BOOK])
        yield (whole := _examples(data, name, corpus, papers))
        if name in ("ml", "example"):
            yield replace(
                whole, described=hiding(whole.described, OF_BOOKS + OF_CITATIONS), weights=whole.weights / 2
            )
        if name == "ml":
            yield replace(whole, described=hiding(whole.described, OF_BOOKS), weights=whole.weights / 8)
        if name == "arxiv":
            drawn = np.random.default_rng(0).random(len(papers)) < 700 / papers.sum()
            yield _examples(data, name, corpus, papers & drawn)


def hiding(pairs: Described, names: Collection[str]) -> Described:
    """With these statistics at 0, which is their value where there is no such evidence."""

    def hidden(features: Features) -> Features:
        return {name: values * (name not in names) for name, values in features.items()}

    parts = map(hidden, (pairs.forward, pairs.backward, pairs.mutual, pairs.traits))
    return Described(
        pairs.source, pairs.target, next(parts), next(parts), next(parts), next(parts), pairs.meanings
    )


def _examples(data: Path, library: str, corpus: Corpus, papers: Mask) -> Examples:
    names = Names(corpus)
    known = library_of(corpus, papers, phrasing_in(corpus, np.flatnonzero(papers)))
    known.measure_terms()
    random, usage, labels = np.random.default_rng(0), known.usage, model_labels(names)["train"]
    sets = {name: read_set(data / "prerequisites" / name, names) for name in SETS}
    labelled = np.intersect1d(scored_concepts(known), labels.source)
    candidates = Edges.joined([each.pairs for each in candidates_of(known, labelled)])

    def some(pairs: Edges, count: float) -> Edges:
        return pairs.take(random.random(len(pairs)) * len(pairs) < count)

    def against(right: Edges, others: Edges, origin: str) -> list[tuple[Edges, int, str]]:
        others = others.take(~np.isin(others.keys(), right.keys()))
        right = some(right, MOST_REMOTE)
        return [(right, NEEDED, origin), (some(others, NEGATIVES_EACH * len(right)), NOT_NEEDED, origin)]

    # An edge is only ever made for a candidate, so the other right pairs must not raise its chance.
    is_candidate = np.isin(labels.keys(), candidates.keys())
    read, right = labels.take(is_candidate), labels.take(labels.weight > 0)
    well_read = np.bincount(labels.source, minlength=len(usage.concepts))[candidates.source] >= WELL_READ
    unread = candidates.take(well_read & ~np.isin(candidates.keys(), labels.keys()))
    parts = [(read.take(read.weight > 0), RIGHT, "read"), (read.take(read.weight == 0), WRONG, "read")]
    parts.append((some(unread, UNREAD_KEPT * len(unread)), WRONG, "unread"))
    step = right.matrix(len(usage.concepts))
    implied = Edges.of(csr_array(step + step @ step))
    shuffled = replace(implied, target=random.permutation(implied.target))
    others = Edges.joined([shuffled, replace(implied, target=random.permutation(implied.source))])
    parts += against(implied, others, "implied")
    for name, libraries in FITTED_SETS.items():
        if library in libraries:
            pairs = sets[name].in_atlas()
            parts += against(pairs.take(pairs.weight > 0), pairs, name)

    pairs = Edges.joined([part for part, _, _ in parts])
    verdicts, origins = (
        np.repeat([part[n] for part in parts], [len(part[0]) for part in parts]) for n in (1, 2)
    )
    kept = (usage.sizes[pairs.source] > 0) & (usage.sizes[pairs.target] > 0) & (pairs.source != pairs.target)
    pairs, verdicts, origins = pairs.take(kept), verdicts[kept], origins[kept]
    essential = (verdicts == RIGHT) & (pairs.weight == VERDICTS.index("essential"))
    within = {
        name: np.isin(pairs.source, each.concepts) & np.isin(pairs.target, each.concepts)
        for name, each in sets.items()
    }
    statistics = described(known, pairs)
    misapplied = (verdicts == WRONG) & (statistics.forward["applied"] > 0)
    weights = np.where(misapplied, COST_OF_APPLICATION, 1.0 + essential)
    return Examples(library, statistics, verdicts, weights, origins, within)
