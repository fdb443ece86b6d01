"""Dependencies and the other relations between concepts, and the levels of concepts and papers."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.concept_usage import is_english, phrasing_in, statistics_of
from conceptatlas.analyse.corpus.dependency_reasons import reasons_for
from conceptatlas.analyse.corpus.relation_tables import (
    DEFAULT,
    LIKELY,
    candidate_table,
    check_method,
    citations_among,
    edge_table,
    english_documents,
    level_table,
)
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, share
from conceptatlas_ml.dependencies.evidence import Evidence
from conceptatlas_ml.dependencies.gordon.methods import METHODS
from conceptatlas_ml.dependencies.learned import between_concepts
from conceptatlas_ml.dependencies.learned.between_concepts import ConceptPairs
from conceptatlas_ml.dependencies.ordering import percentiles

# Every method proposes candidates among this many of the main concepts.
COMPARED_CONCEPTS = 300
CANDIDATES_EACH = 3
NO_REASON = "An edit to this atlas says so."


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    method, warnings = settings["method"], []
    check_method(method, citations_among(corpus, english_documents(corpus)))
    count, english = corpus.summary["concepts"], is_english(corpus)
    statistics = statistics_of(corpus, english, phrasing_in(corpus, english))
    pairs = ConceptPairs(statistics)
    by_model = pairs.dependencies()

    proposed = by_model.take(by_model.weight >= LIKELY)
    if method != DEFAULT:
        proposed = _by_method(method, pairs, corpus, settings["seed"])
    required, stated = _edited(corpus, settings["required"])
    forbidden, _ = _edited(corpus, settings["forbidden"])
    learned, applied = between_concepts.settle(proposed, required, forbidden, count)
    if len(applied) < len(required):
        warnings.append(
            f"{len(required) - len(applied)} of the edits' dependencies would close a cycle, and are left out."
        )
    chosen = Edges.joined([learned, required.take(applied)])
    methods = [method] * len(learned) + ["edit"] * len(applied)
    reasons = reasons_for(learned, corpus, statistics) + [stated[row] or NO_REASON for row in applied]

    level = pairs.levels(chosen)
    return {
        "depends_on.parquet": edge_table(chosen, method=methods, reason=reasons),
        "candidates.parquet": candidate_table(_candidates(by_model, pairs, corpus, settings["seed"])),
        "similar_to.parquet": edge_table(pairs.similar()),
        "correlated_with.parquet": edge_table(pairs.correlated()),
        "narrower_than.parquet": edge_table(pairs.narrower()),
        "levels.parquet": level_table(level),
        "document_levels.parquet": level_table(_document_levels(corpus, level)),
        "forbidden.parquet": edge_table(forbidden),
        "phrasing.safetensors": statistics.phrasing.to_arrays(),
        "warnings.json": warnings,
    }


def _edited(corpus: Corpus, entries: Sequence[Sequence[str]]) -> tuple[Edges, list[str]]:
    """The entries that join two listed concepts, and their reasons."""
    listed = corpus.array("concepts", "listed")
    reasons = {}
    for concept, prerequisite, *reason in entries:
        source, target = corpus.row_of("concepts", concept), corpus.row_of("concepts", prerequisite)
        if (
            source is not None
            and target is not None
            and source != target
            and listed[source]
            and listed[target]
        ):
            reasons[source, target] = "".join(reason)
    sources, targets = np.array(list(reasons), dtype=np.int64).reshape(-1, 2).T
    return Edges(sources, targets, np.ones(len(reasons))), list(reasons.values())


def _evidence(pairs: ConceptPairs, concepts: Rows, corpus: Corpus, seed: int) -> Evidence:
    """These concepts as the paper's methods see topics, numbered from 0."""
    usage, documents = pairs.statistics.usage, english_documents(corpus)
    place = np.full(usage.concepts, -1)
    place[concepts] = np.arange(len(concepts))
    among = pairs.pairs.renumbered(place)
    among = among.take((among.source >= 0) & (among.target >= 0))
    shares = csr_array(usage.matrix(usage.focus, concepts).T)[documents]
    return Evidence(
        pairs.contexts.profiles[concepts], shares, citations_among(corpus, documents), among, seed=seed
    )


def _by_method(name: str, pairs: ConceptPairs, corpus: Corpus, seed: int) -> Edges:
    evidence, method = _evidence(pairs, pairs.concepts, corpus, seed), METHODS[name]
    return method.directed(method.proposals(evidence), evidence.sizes).renumbered(pairs.concepts)


def _candidates(by_model: Edges, pairs: ConceptPairs, corpus: Corpus, seed: int) -> dict[str, Edges]:
    concepts = pairs.concepts[:COMPARED_CONCEPTS]
    evidence = _evidence(pairs, concepts, corpus, seed)
    proposed = {
        DEFAULT: by_model.take(np.isin(by_model.source, concepts) & np.isin(by_model.target, concepts))
    }
    proposed |= {name: method.proposals(evidence).renumbered(concepts) for name, method in METHODS.items()}
    return {name: edges.strongest(CANDIDATES_EACH) for name, edges in proposed.items()}


def _document_levels(corpus: Corpus, level: Values) -> Values:
    """The mean level of the concepts in a paper's map, as a rank among the papers. With no map, the middle."""
    maps = corpus.matrix("map_concepts", "weight")
    weights = maps.sum(axis=1)
    return np.where(weights > 0, percentiles(share(maps @ level, weights), weights > 0), 0.5)
