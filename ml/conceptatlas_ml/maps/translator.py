"""From the mentions of many documents to their concept maps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.candidates import Candidates, Rarities
from conceptatlas_ml.maps.initial_graph import InitialGraphs, default_graphs, paper_graphs, read_candidates
from conceptatlas_ml.maps.links import find_support, joining_words, keep_links
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.occurrences import Indices, Numbers, places_in_groups
from conceptatlas_ml.maps.picking import picker
from conceptatlas_ml.maps.relations import with_relations
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS, WordVectors

_BATCH_SIZE = 64
_LEAST_WEIGHT = 0.001
# Each concept weighs at most this much of the one before it.
_LEAST_FALL = 0.98


@dataclass(frozen=True)
class Maps:
    # row, concept, rank, weight
    concepts: pa.Table
    # row, source, target, weight, sentence, phrase
    links: pa.Table
    # Documents by the model's labels: the chance of each, or all 0 for a document without a map.
    chances: Numbers


class Translator:
    def __init__(self, model: MapModel, vectors: WordVectors = NO_VECTORS, device: str = "cpu") -> None:
        self.model = model
        self._vectors = vectors if model.dimensions else NO_VECTORS
        self._pick = picker(model, device)

    def initial_graphs(self, candidates: Candidates) -> InitialGraphs:
        return default_graphs(candidates) if self.model.variant == "default" else paper_graphs(candidates)

    def maps_of(self, mentions: pa.Table, parses: pa.Table, texts: Sequence[str], lexicon: Rarities) -> Maps:
        """With the links' relations."""
        maps = self.translate(self.initial_graphs(read_candidates(mentions, texts, lexicon)), texts)
        return replace(maps, links=with_relations(maps.links, mentions, parses))

    def translate(self, graphs: InitialGraphs, texts: Sequence[str]) -> Maps:
        batcher = Batcher(graphs, self._vectors)
        chances = np.zeros((len(graphs), len(self.model.labels)))
        nodes, ends = [np.zeros(0, np.int64)], [np.zeros((0, 2), np.int64)]
        weights: list[Numbers] = [np.zeros(0)]
        strengths = weights.copy()
        for documents in batcher.groups(np.arange(len(graphs)), _BATCH_SIZE):
            picks = self._pick(batch := batcher.batch(documents))
            chances[documents] = picks.chances
            present, chosen = picks.places >= 0, graphs.offsets[documents, None] + picks.places
            nodes.append(chosen[present])
            weights.append(_falling_weights(picks.scores)[present])
            most_extra = picks.links[0].size if self.model.variant == "init" else self.model.size // 3
            among = (
                np.arange(len(documents))[:, None, None],
                picks.places[:, :, None],
                picks.places[:, None],
            )
            # The paper's variants link words by a window, which says nothing of sentences.
            supported = (batch.links[among] > 0) | (self.model.variant != "default")
            which, first, second = np.nonzero(
                keep_links(picks.links.round(6), supported, present, most_extra)
            )
            ends.append(np.column_stack([chosen[which, first], chosen[which, second]]))
            strengths.append(picks.links[which, first, second])
        return Maps(
            _concept_table(graphs.candidates, graphs.nodes[np.concatenate(nodes)], np.concatenate(weights)),
            _link_table(
                graphs.candidates, graphs.nodes[np.concatenate(ends)], np.concatenate(strengths), texts
            ),
            chances.round(3),
        )


def _falling_weights(scores: Numbers) -> Numbers:
    """The first concept weighs 1, and each other by how much less the pointer wanted it."""
    weights = np.exp(np.minimum(scores - scores[:, :1], 0) / 2)
    for step in range(1, weights.shape[1]):
        weights[:, step] = np.minimum(weights[:, step], _LEAST_FALL * weights[:, step - 1])
    return weights


def _rounded(weights: Numbers) -> Numbers:
    return np.maximum(weights.astype(np.float64).round(3), _LEAST_WEIGHT)


def _ids(candidates: Candidates, some: Indices) -> pa.Array:
    return pa.array(candidates.vocabulary.concepts, pa.string()).take(candidates.concept[some])


def _concept_table(candidates: Candidates, chosen: Indices, weights: Numbers) -> pa.Table:
    order = np.argsort(candidates.document[chosen], kind="stable")
    rows = candidates.document[chosen[order]]
    return pa.table(
        {
            "row": rows.astype(np.int32),
            "concept": _ids(candidates, chosen[order]),
            "rank": places_in_groups(rows).astype(np.int32) + 1,
            "weight": _rounded(weights[order]),
        }
    )


def _link_table(candidates: Candidates, ends: Indices, strengths: Numbers, texts: Sequence[str]) -> pa.Table:
    weights = _rounded(strengths)
    order = np.lexsort((ends[:, 1], ends[:, 0], -weights, candidates.document[ends[:, 0]]))
    sources, targets, sentences, starts, stops = find_support(candidates, ends[order]).T
    rows = candidates.document[sources]
    gaps = zip(rows.tolist(), starts.tolist(), stops.tolist(), strict=True)
    return pa.table(
        {
            "row": rows.astype(np.int32),
            "source": _ids(candidates, sources),
            "target": _ids(candidates, targets),
            "weight": weights[order],
            "sentence": pa.array(sentences.astype(np.int32), mask=sentences < 0),
            "phrase": pa.array(
                [joining_words(texts[row][start:stop]) for row, start, stop in gaps], pa.string()
            ),
        }
    )
