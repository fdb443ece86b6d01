"""What the methods of Gordon et al. (2016) look at. A node is a topic or a concept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Values, binary, cells_at, share


@dataclass(frozen=True)
class Evidence:
    # Nodes by phrases: p(phrase | node), for the node's likeliest phrases.
    phrases: csr_array
    # Documents by nodes: p(node | document), where it is above the paper's threshold tau.
    shares: csr_array
    # Documents by the documents that they cite.
    citations: csr_array
    # The pairs to score.
    pairs: Edges
    # Nodes by nodes: how often readers went from one to the other.
    traces: csr_array | None = None
    seed: int = 0

    @property
    def nodes(self) -> int:
        return int(self.shares.shape[1])

    @property
    def documents(self) -> int:
        return int(self.shares.shape[0])

    @cached_property
    def sizes(self) -> Values:
        """In how many documents each node occurs."""
        return np.asarray(binary(self.shares).sum(axis=0), dtype=np.float64)

    @cached_property
    def together(self) -> Values:
        """In how many documents each pair occurs."""
        present = binary(self.shares)
        return self.at_pairs(csr_array(present.T @ present))

    @cached_property
    def cooccurrence(self) -> csr_array:
        """The graph of equation 4: the sum over documents of p(a | d) p(b | d)."""
        return Edges.of(csr_array(self.shares.T @ self.shares)).matrix(self.nodes)

    @cached_property
    def correlation(self) -> Values:
        """For each pair, the correlation (phi) of their occurring in a document."""
        return phi(
            self.together, self.sizes[self.pairs.source], self.sizes[self.pairs.target], self.documents
        )

    def at_pairs(self, matrix: csr_array) -> Values:
        return cells_at(matrix, self.pairs.source, self.pairs.target).astype(np.float64)


def phi(both: Values, first: Values, second: Values, documents: int) -> Values:
    """Pearson's correlation of two yes-or-no variables, from counts of documents."""
    first, second = first.astype(np.float64), second.astype(np.float64)
    spread = first * (documents - first) * second * (documents - second)
    return share(documents * both.astype(np.float64) - first * second, np.sqrt(np.maximum(spread, 0)))


def all_pairs(nodes: int) -> Edges:
    source, target = np.nonzero(~np.eye(nodes, dtype=bool))
    return Edges(source, target, np.ones(len(source)))
