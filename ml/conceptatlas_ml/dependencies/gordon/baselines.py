"""The baselines of Gordon et al. (2016, sections 4.2.3 and 5.3)."""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Values, binary, largest_in_rows, row_products, share
from conceptatlas_ml.dependencies.evidence import Evidence

TOP_PHRASES = 20
LEAST_SHARED_DOCUMENTS = 3
# Clustering is quadratic, so it takes only this many of the commonest nodes.
MOST_CLUSTERED = 2000


def word_similarity(evidence: Evidence) -> Values:
    """The Jaccard coefficient of the top 20 phrases. It has no direction."""
    top = binary(largest_in_rows(evidence.phrases, TOP_PHRASES))
    pairs, sizes = evidence.pairs, top.sum(axis=1)
    shared = row_products(top, top, pairs)
    return share(shared, sizes[pairs.source] + sizes[pairs.target] - shared)


def hierarchy(evidence: Evidence) -> Values:
    """The similarity at which average-link clustering of the co-occurrence graph joins the two.

    The paper gives no direction. Here the rarer node depends on the commoner.
    """
    from scipy.cluster.hierarchy import cophenet, linkage
    from scipy.spatial.distance import squareform

    clustered = np.argsort(-evidence.sizes, kind="stable")[:MOST_CLUSTERED]
    if len(clustered) < 2:
        return np.zeros(len(evidence.pairs))
    links = evidence.cooccurrence[clustered][:, clustered].toarray().astype(np.float64)
    strength = np.sqrt(links.sum(axis=1))
    distance = np.maximum(1 - share(links, np.outer(strength, strength)), 0)
    joined_at = 1 - squareform(cophenet(linkage(squareform(distance, checks=False), "average")))
    place = np.full(evidence.nodes, -1)
    place[clustered] = np.arange(len(clustered))
    source, target = place[evidence.pairs.source], place[evidence.pairs.target]
    return np.where((target >= 0) & (source > target), joined_at[source, target].round(9), 0.0)


def citation(evidence: Evidence) -> Values:
    """Equation 5: the sum, over citations, of a's share of the citing paper times b's of the cited one."""
    cited = evidence.at_pairs(csr_array(evidence.shares.T @ evidence.citations @ evidence.shares))
    return np.where(evidence.together >= LEAST_SHARED_DOCUMENTS, cited, 0.0)


def random_scores(evidence: Evidence) -> Values:
    return 1 - np.random.default_rng(evidence.seed).random(len(evidence.pairs))
