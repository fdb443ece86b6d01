"""The initial graphs of many documents (section 4.1), held together as flat and sparse arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas_ml.maps.candidates import Candidates, Rarities, Vocabulary
from conceptatlas_ml.maps.features import default_features, paper_features
from conceptatlas_ml.maps.likeness import overlap_and_clashes, symmetric
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers, Occurrences, places_in_groups
from conceptatlas_ml.maps.surroundings import Cue

# Of a long text's candidates, the most salient.
MOST_NODES = 96
# Below this, a candidate is too general to be a node. A lexicon cannot be sure of a phrase of several words
# that few papers use, so that gets the benefit of the doubt.
_LEAST_TERMHOOD = 0.45
_LEAST_TERMHOOD_IN_DOUBT = 0.1
_PAPERS_TO_BE_SURE = 100
_PAPERS_OF_A_LAST_RESORT = 20
_MOST_USES_AS_NO_CONCEPT = 0.2
# The paper's sliding window: the number of following nodes that a node is linked to.
_WINDOW = 3
# The gap, in characters, over which the closeness of two occurrences falls by a factor of e.
_GAP_SCALE = 60.0


@dataclass(frozen=True)
class InitialGraphs:
    """Document d has the nodes from `offsets[d]` to `offsets[d + 1]`, in the order of its text."""

    candidates: Candidates
    # Each node's number among the candidates.
    nodes: Indices
    offsets: Indices
    features: Numbers
    # Nodes by nodes, each symmetric and in [0, 1]: the links, the share of words in common,
    # and 1 for two nodes of which a map should hold only one.
    links: csr_array
    overlap: csr_array
    clashes: csr_array

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Indices:
        return np.diff(self.offsets)

    @property
    def concepts(self) -> Indices:
        """Each node's number in the vocabulary."""
        return self.candidates.concept[self.nodes]


def read_candidates(mentions: pa.Table, texts: Sequence[str], lexicon: Rarities) -> Candidates:
    occurrences, concepts = Occurrences.read(mentions, texts)
    return Candidates(occurrences, Vocabulary.of(concepts, lexicon), len(texts))


def default_graphs(candidates: Candidates) -> InitialGraphs:
    """Real concepts only, linked by how close they stand in a sentence."""
    nodes = _most_salient(candidates, _nameable(candidates))
    occurrences, node = _occurrences_of(candidates, nodes)
    earlier, later = occurrences.pairs_in_a_sentence()
    closeness = 2 * np.exp((occurrences.end[earlier] - occurrences.start[later]) / _GAP_SCALE)
    links = symmetric(node[earlier], node[later], closeness, len(nodes))
    links.data = 1 - np.exp(-links.data)
    features = default_features(candidates)[nodes]
    return InitialGraphs(
        candidates,
        nodes,
        _offsets(candidates, nodes),
        features,
        links,
        *overlap_and_clashes(candidates, nodes),
    )


def paper_graphs(candidates: Candidates) -> InitialGraphs:
    """Every whole phrase, verb and adjective, linked within a sliding window."""
    nodes = _most_salient(candidates, candidates.whole_count > 0)
    occurrences, node = _occurrences_of(candidates, nodes)
    document, node = occurrences.document[~occurrences.nested], node[~occurrences.nested]
    earlier = np.repeat(np.arange(len(node)), _WINDOW)
    later = np.minimum(earlier + np.tile(np.arange(1, _WINDOW + 1), len(node)), len(node) - 1)
    linked = (document[earlier] == document[later]) & (node[earlier] != node[later])
    links = symmetric(node[earlier[linked]], node[later[linked]], np.ones(linked.sum()), len(nodes))
    links.data[:] = 1
    none = csr_array(links.shape)
    return InitialGraphs(
        candidates, nodes, _offsets(candidates, nodes), paper_features(candidates)[nodes], links, none, none
    )


def _occurrences_of(candidates: Candidates, some: Indices) -> tuple[Occurrences, Indices]:
    """The occurrences of some candidates, and for each its candidate's place in `some`."""
    by_occurrence = candidates.places_among(some)
    return candidates.occurrences[by_occurrence >= 0], by_occurrence[by_occurrence >= 0]


def _nameable(candidates: Candidates) -> Mask:
    """Real concepts; and in a document that has none, whatever comes nearest."""
    is_doubtful = (candidates.length > 1) & (candidates.papers < _PAPERS_TO_BE_SURE)
    margin = candidates.termhood / np.where(is_doubtful, _LEAST_TERMHOOD_IN_DOUBT, _LEAST_TERMHOOD)
    margin *= candidates.share_with(Cue.NO_CONCEPT) < _MOST_USES_AS_NO_CONCEPT
    # A word that many papers use, such as "model", would become the most used concept of all.
    margin *= (margin >= 1) | (candidates.papers < _PAPERS_OF_A_LAST_RESORT)
    return (margin >= np.minimum(candidates.largest_in_document(margin), 1)) & (margin > 0)


def _most_salient(candidates: Candidates, allowed: Mask) -> Indices:
    prior = candidates.salience * candidates.count / candidates.length
    some = np.flatnonzero(allowed)
    some = some[np.lexsort((-prior[some].round(9), candidates.document[some]))]
    return np.sort(some[places_in_groups(candidates.document[some]) < MOST_NODES])


def _offsets(candidates: Candidates, nodes: Indices) -> Indices:
    return np.searchsorted(candidates.document[nodes], np.arange(candidates.documents + 1))
