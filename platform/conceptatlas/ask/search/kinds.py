"""Tasks, methods, data and metrics: which of them some hits use, and which a typed link joins to a subject."""

import numpy as np
import pyarrow.compute as pc

from conceptatlas.ask import facts
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.results import Count
from conceptatlas.store.parquet import as_numpy
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Mask, Rows, best, spans
from conceptatlas_ml.retrieval.terms import query_words

KINDS = ("task", "method", "data", "metric")
SHOWN = 8
_MOST_KINDS = 10_000
# A link is about the subject if the concept at its end has this much of the subject's words.
LEAST_SUBJECT_SHARE = 0.4


def of_kind(snapshot: Snapshot) -> dict[str, Mask]:
    """The listed concepts of each kind."""
    kinds, listed = snapshot.corpus.column("concepts", "kind"), snapshot.corpus.array("concepts", "listed")
    return {kind: as_numpy(pc.equal(kinds, kind).fill_null(False)) & listed for kind in KINDS}


def with_narrower(snapshot: Snapshot, concepts: Rows) -> Rows:
    ids = facts.ids_of(snapshot, "concepts", concepts)
    found = [
        row["id"] for each in ids for row in snapshot.rows("concept_narrower", id=each, limit=_MOST_KINDS)
    ]
    narrower = facts.rows_of(snapshot, "concepts", found)
    return np.union1d(concepts, narrower[narrower >= 0])


def using(snapshot: Snapshot, name: str) -> Mask:
    """The papers that use a concept under any of its names, or a narrower one."""
    concepts = with_narrower(snapshot, np.array([snapshot.names.concept(name)]))
    return snapshot.load(Engine).maps.scores(concepts, np.ones(len(concepts))) > 0


def counts_by_kind(snapshot: Snapshot, hits: Rows) -> dict[str, tuple[Count, ...]]:
    """Chosen by how far each stands out among the hits, and by its uses outside a longer name."""
    corpus, maps = snapshot.corpus, snapshot.load(Engine).maps
    places, _ = spans(snapshot.load(_use_starts), hits)
    concepts, numbers, counts = np.unique(
        corpus.array("uses", "concept")[places], return_inverse=True, return_counts=True
    )
    telling = np.bincount(numbers, corpus.array("uses", "whole")[places] > 0, len(concepts)) * maps.idf(
        concepts
    )
    chosen = {kind: best(telling * own[concepts], SHOWN) for kind, own in snapshot.load(of_kind).items()}
    return {kind: _counted(snapshot, concepts[own], counts[own]) for kind, own in chosen.items()}


def typed_links(snapshot: Snapshot, kind: str, subject: str, hits: Rows) -> tuple[Rows, Rows, Rows]:
    """The hits' links that say that something of this kind serves the subject; for a task, that the subject serves it.

    With each come its document, and the concept that answers.
    """
    engine = snapshot.load(Engine)
    maps, words = engine.maps, engine.index.words
    links, owners = spans(maps.link_starts, hits)
    answers, ends = maps.link_sources[links], maps.link_targets[links]
    if kind == "task":
        answers, ends = ends, answers
    terms, _ = words.terms_of(query_words(subject))
    rarities = words.idf(terms)
    about = maps.holds(ends, terms) @ rarities > LEAST_SUBJECT_SHARE * rarities.sum()
    about |= np.isin(ends, with_narrower(snapshot, engine.concepts_in(subject)[:1]))
    kept = about & snapshot.load(_serves)[links] & snapshot.load(of_kind)[kind][answers]
    return links[kept], hits[owners[kept]], answers[kept]


def commonest(snapshot: Snapshot, documents: Rows, concepts: Rows) -> tuple[Count, ...]:
    distinct, counts = np.unique(np.unique([concepts, documents], axis=1)[0], return_counts=True)
    chosen = best(counts * snapshot.load(Engine).maps.idf(distinct), SHOWN)
    return _counted(snapshot, distinct[chosen], counts[chosen])


def _counted(snapshot: Snapshot, concepts: Rows, counts: Rows) -> tuple[Count, ...]:
    named = facts.named_rows(snapshot, "concept", concepts)
    found = [Count(*each, count) for each, count in zip(named, counts.tolist(), strict=True)]
    return tuple(sorted(found, key=lambda each: -each.documents))


def _use_starts(snapshot: Snapshot) -> Rows:
    corpus = snapshot.corpus
    return np.searchsorted(corpus.array("uses", "document"), np.arange(corpus.summary["documents"] + 1))


def _serves(snapshot: Snapshot) -> Mask:
    relations = snapshot.corpus.column("map_links", "relation")
    return as_numpy(
        pc.or_(pc.equal(relations, "used_for"), pc.equal(relations, "evaluates")).fill_null(False)
    )
