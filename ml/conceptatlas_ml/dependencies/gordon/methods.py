"""The paper's methods by name. Each gives a weight for every pair of the evidence, and 0 for no edge."""

from collections.abc import Callable
from dataclasses import dataclass

from conceptatlas_ml.dependencies.edges import Edges, Values
from conceptatlas_ml.dependencies.evidence import Evidence
from conceptatlas_ml.dependencies.gordon import baselines, cross_entropy
from conceptatlas_ml.dependencies.gordon.information_flow import information_flow


@dataclass(frozen=True)
class Method:
    score: Callable[[Evidence], Values]
    # What an edge of this method says about its two ends, a and b.
    claim: str
    needs_citations: bool = False
    symmetric: bool = False

    def proposals(self, evidence: Evidence) -> Edges:
        scored = evidence.pairs.weighing(self.score(evidence))
        return scored.take(scored.weight > 0).scaled()

    def directed(self, proposals: Edges, sizes: Values) -> Edges:
        """Where the method has no direction, the rarer node depends on the commoner."""
        if not self.symmetric:
            return proposals
        return proposals.take(sizes[proposals.source] <= sizes[proposals.target])


METHODS = {
    "cross-entropy": Method(
        cross_entropy.over_phrases,
        "By cross-entropy, the phrases of {b} explain those of {a} better than the reverse.",
    ),
    "cross-entropy-documents": Method(
        cross_entropy.over_documents,
        "By cross-entropy, the papers on {b} explain those on {a} better than the reverse.",
    ),
    "cross-entropy-citations": Method(
        cross_entropy.over_cited_documents,
        "By cross-entropy, what papers on {b} cite explains what papers on {a} cite better than the reverse.",
        needs_citations=True,
    ),
    "information-flow": Method(
        information_flow, "A walk through the papers leads from {a} to {b}, which it visits more."
    ),
    "word-similarity": Method(
        baselines.word_similarity, "The top phrases of {a} and {b} overlap.", symmetric=True
    ),
    "hierarchy": Method(baselines.hierarchy, "Clustering joins {a} to the commoner {b}."),
    "citation": Method(baselines.citation, "Papers on {a} cite papers on {b}.", needs_citations=True),
    "random": Method(baselines.random_scores, "Drawn at random, as a baseline."),
}
