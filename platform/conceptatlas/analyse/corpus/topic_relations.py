"""Dependencies and the other relations between topics, by every method."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.relation_tables import (
    DEFAULT,
    LIKELY,
    candidate_table,
    check_method,
    citations_of,
    edge_table,
    is_english,
    level_table,
    mixtures_of,
    read_edges,
)
from conceptatlas.analyse.corpus.traces import read_traces, steps_between_topics
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Values, cells_at
from conceptatlas_ml.dependencies.evidence import Evidence, all_pairs
from conceptatlas_ml.dependencies.gordon.methods import METHODS
from conceptatlas_ml.dependencies.learned import between_topics
from conceptatlas_ml.dependencies.ordering import levels, percentiles, without_cycles

# The paper's tau: a topic occurs in a document if it has more than this share of it.
LEAST_SHARE = 0.1
PREREQUISITES_EACH = 4
CANDIDATES_EACH = 10
RELATED_EACH = 5


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, topics = Corpus(inputs.one("corpus")), inputs.one("topics")
    evidence = topic_evidence(corpus, topics, settings["seed"])
    method, warnings = settings["method"], list[str]()
    check_method(method, evidence.citations)
    if "traces_file" in inputs:
        traces = read_traces(inputs.one("traces_file").folder / "file")
        steps, warnings = steps_between_topics(traces, corpus, topics)
        evidence = replace(evidence, traces=steps)

    findings = ConceptFindings(inputs.one("concept_relations"), evidence)
    proposed = proposals(evidence, findings)
    proposed[DEFAULT] = proposed[DEFAULT].stronger_ways(evidence.nodes, 0)
    if method == DEFAULT:
        chosen = proposed[method].stronger_ways(evidence.nodes, LIKELY)
    else:
        chosen = METHODS[method].directed(proposed[method], evidence.sizes)
    chosen = chosen.strongest(PREREQUISITES_EACH)
    chosen = chosen.take(without_cycles(chosen, evidence.nodes))
    names = topics.table("topics")["name"].to_pylist()
    reasons = _reasons(chosen, method, evidence, findings, names, corpus.column("concepts", "name"))
    each = np.ones(evidence.nodes)

    def strongest(weights: Values) -> pa.Table:
        return edge_table(evidence.pairs.weighing(weights).strongest(RELATED_EACH))

    return {
        "depends_on.parquet": edge_table(chosen, method=[method] * len(chosen), reason=reasons),
        "candidates.parquet": candidate_table(proposed, CANDIDATES_EACH),
        "similar_to.parquet": strongest(between_topics.similarity(evidence)),
        "correlated_with.parquet": strongest(evidence.correlation * (evidence.together >= 2)),
        "narrower_than.parquet": topics.table("narrower_than"),
        "levels.parquet": level_table(levels(chosen, percentiles(-findings.basic, each), each)),
        "warnings.json": warnings,
    }


def topic_evidence(corpus: Corpus, topics: Artifact, seed: int) -> Evidence:
    english = is_english(corpus)
    documents = np.flatnonzero(english)
    shares = mixtures_of(corpus)[documents].astype(np.float64)
    shares.data[shares.data <= LEAST_SHARE] = 0
    shares.eliminate_zeros()
    features = topics.table("features")
    topic, concept, weight = (features[name].to_numpy() for name in ("topic", "concept", "weight"))
    shape = (shares.shape[1], corpus.summary["concepts"])
    phrases = csr_array((weight.astype(np.float64), (topic, concept)), shape=shape)
    phrases.eliminate_zeros()
    citations = citations_of(corpus, english)[documents][:, documents].astype(np.float64)
    return Evidence(phrases, shares, citations, all_pairs(shape[0]), seed=seed)


class ConceptFindings:
    """What the stage between concepts found, as far as it bears on topics."""

    def __init__(self, relations: Artifact, evidence: Evidence) -> None:
        level = relations.table("levels")["level"].to_numpy()
        self.dependencies = read_edges(relations, "depends_on").matrix(len(level))
        self.basic = between_topics.basicness(evidence, level)


def proposals(evidence: Evidence, findings: ConceptFindings) -> dict[str, Edges]:
    """Every edge that each method proposes."""
    default = between_topics.default_dependencies(evidence, findings.dependencies, findings.basic)
    return {DEFAULT: default} | {name: method.proposals(evidence) for name, method in METHODS.items()}


def _reasons(
    edges: Edges,
    method: str,
    evidence: Evidence,
    findings: ConceptFindings,
    names: list[str],
    phrases: pa.Array,
) -> list[str]:
    together = cells_at(
        evidence.pairs.weighing(evidence.together).matrix(evidence.nodes), edges.source, edges.target
    )
    owned = between_topics.ownership(evidence)
    reasons = []
    for source, target, both in zip(edges.source.tolist(), edges.target.tolist(), together, strict=True):
        first, second = f"“{names[source]}”", f"“{names[target]}”"
        parts = [f"Papers on {first} that also cover {second}: {both:,.0f} of {evidence.sizes[source]:,.0f}."]
        ours, theirs = evidence.phrases[[source]], owned[[target]]
        if method != DEFAULT:
            parts.append(METHODS[method].claim.format(a=first, b=second))
        elif (needs := findings.dependencies[ours.indices][:, theirs.indices].tocoo()).nnz:
            best = (needs.data * ours.data[needs.row] * theirs.data[needs.col]).argmax()
            concept, prerequisite = (
                phrases[ours.indices[needs.row[best]]],
                phrases[theirs.indices[needs.col[best]]],
            )
            parts.append(f"Among their concepts, “{concept}” depends on “{prerequisite}”.")
        if (shared := ours.multiply(evidence.phrases[[target]]).tocoo()).nnz:
            likeliest = shared.col[np.argsort(-shared.data, kind="stable")[:3]]
            parts.append(f"Shared phrases: {', '.join(phrases.take(likeliest).to_pylist())}.")
        reasons.append(" ".join(parts))
    return reasons
