"""Initial graphs as dense, padded batches."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import InitialGraphs
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers
from conceptatlas_ml.vectors.word_vectors import USUAL_ENTRY, WordVectors

Array = TypeVar("Array")


@dataclass(frozen=True)
class Batch(Generic[Array]):
    """Documents by nodes (by features, or by nodes), in NumPy or in torch. Padding is 0."""

    real: Array
    features: Array
    vectors: Array
    # Documents by dimensions: the vector of all the text's phrases, also those that are no nodes.
    text: Array
    links: Array
    overlap: Array
    clashes: Array


class Batcher:
    def __init__(self, graphs: InitialGraphs, word_vectors: WordVectors) -> None:
        self.graphs = graphs
        self._concepts = graphs.concepts
        vocabulary = graphs.candidates.vocabulary
        lengths = np.maximum(vocabulary.holds.sum(axis=1), 1)[:, None]
        sums = vocabulary.holds @ word_vectors.of(vocabulary.words)
        # A phrase's vector is the mean of its words' (section 4.2).
        self._vectors = (sums / lengths).astype(np.float32)
        self._texts = _text_vectors(graphs.candidates, sums)

    def groups(self, documents: Indices, size: int) -> list[Indices]:
        """Those of the documents that have nodes, in groups that need little padding."""
        sizes = self.graphs.sizes[documents]
        ordered = documents[np.argsort(sizes, kind="stable")][np.count_nonzero(sizes == 0) :]
        return [ordered[start : start + size] for start in range(0, len(ordered), size)]

    def nodes(self, documents: Indices) -> tuple[Indices, Mask]:
        """The numbers of each document's nodes, and which of them are not padding."""
        starts = self.graphs.offsets[documents]
        sizes = self.graphs.offsets[documents + 1] - starts
        places = np.arange(sizes.max())
        real = places < sizes[:, None]
        return (starts[:, None] + places) * real, real

    def batch(self, documents: Indices) -> Batch[Numbers]:
        nodes, real = self.nodes(documents)
        mask = real[..., None]
        matrices = (self.graphs.links, self.graphs.overlap, self.graphs.clashes)
        return Batch(
            real.astype(np.float64),
            self.graphs.features[nodes] * mask,
            self._vectors[self._concepts[nodes]] * mask,
            self._texts[documents],
            *(_dense_blocks(matrix, nodes, real) for matrix in matrices),
        )


def _text_vectors(candidates: Candidates, by_concept: Numbers) -> Numbers:
    uses = (np.sqrt(candidates.whole_count), (candidates.document, candidates.concept))
    sums = csr_array(uses, shape=(candidates.documents, len(by_concept))) @ by_concept
    usual_length = USUAL_ENTRY * np.sqrt(sums.shape[1])
    vectors: Numbers = sums * usual_length / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
    return vectors


def _dense_blocks(matrix: csr_array, nodes: Indices, real: Mask) -> Numbers:
    blocks = np.zeros((*nodes.shape, nodes.shape[1]))
    if matrix.nnz:
        documents, places = np.nonzero(real)
        rows = matrix[nodes[real]]
        owners = np.repeat(np.arange(len(places)), np.diff(rows.indptr))
        blocks[documents[owners], places[owners], rows.indices - nodes[documents[owners], 0]] = rows.data
    return blocks
