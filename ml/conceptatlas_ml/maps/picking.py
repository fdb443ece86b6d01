"""The trained default network in NumPy, so that mapping a text need not wait for torch to load.

It mirrors `default_network.py`. It counts in double precision, so that a map does not depend on its batch.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.occurrences import Indices, Numbers


@dataclass(frozen=True)
class Picks:
    """Documents by steps (by steps)."""

    # Places among a document's nodes, and -1 from the end of its sequence on.
    places: Indices
    # How much the pointer wanted each, as a logarithm.
    scores: Numbers
    links: Numbers


class Picker:
    def __init__(self, weights: Mapping[str, Numbers]) -> None:
        self._weights = {name: array.astype(np.float64) for name, array in weights.items()}

    def pick(self, batch: Batch[Numbers], size: int) -> Picks:
        nodes = self._encode(batch)
        places, scores, states = self._point(batch, nodes, min(size, nodes.shape[1]))
        documents = np.arange(len(nodes))[:, None]
        ends = self._linear("link_ends", np.tanh(np.concatenate([nodes[documents, places], states], -1)))
        among = (documents[..., None], places[:, :, None], places[:, None])
        in_text = batch.links[among]
        evidence = self._linear("link_evidence", np.stack([in_text, in_text > 0, batch.overlap[among]], -1))
        strength = self._linear("link_strength", np.tanh(ends[:, :, None] + ends[:, None] + evidence))
        return Picks(places, scores, _sigmoid(strength[..., 0]))

    def _linear(self, layer: str, inputs: Numbers, suffix: str = "") -> Numbers:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self._weights[f"{layer}.weight{suffix}"].T
        outputs += self._weights.get(f"{layer}.bias{suffix}", 0.0)
        return outputs.reshape(*inputs.shape[:-1], -1)

    def _encode(self, batch: Batch[Numbers]) -> Numbers:
        nodes = self._linear("from_features", batch.features)
        if batch.vectors.shape[-1]:
            vectors = batch.vectors.astype(np.float64)
            centre = _mean_node(vectors, batch.real)[..., None]
            lengths = np.linalg.norm(vectors, axis=-1, keepdims=True) * np.linalg.norm(
                centre, axis=1, keepdims=True
            )
            closeness = vectors @ centre / (lengths + 1e-6)
            nodes += np.concatenate([vectors, closeness], -1) @ self._weights["from_vectors"].T
        nodes = np.maximum(nodes, 0)
        links = batch.links + np.eye(nodes.shape[1])
        scale = links.sum(-1) ** -0.5
        links *= scale[:, :, None] * scale[:, None]
        for layer in ("convolutions.0", "convolutions.1"):
            nodes += np.maximum(
                links @ self._linear(f"{layer}.lin", nodes) + self._weights[f"{layer}.bias"], 0
            )
        return nodes

    def _point(self, batch: Batch[Numbers], nodes: Numbers, size: int) -> tuple[Indices, Numbers, Numbers]:
        documents = np.arange(len(nodes))
        end = np.broadcast_to(self._weights["pointer.end"], (len(nodes), 1, nodes.shape[2]))
        keys = self._linear("pointer.key", np.concatenate([end, nodes], 1))
        state, last = _mean_node(nodes, batch.real), np.zeros_like(nodes[:, 0])
        barred, ended = batch.real == 0, np.zeros(len(nodes), np.bool_)
        related = np.zeros((*barred.shape, 2))
        steps = []
        for step in range(size):
            state = self._next_state(last, state)
            query = self._linear("pointer.query", state)[:, None]
            scores = self._linear("pointer.score", np.tanh(keys + query))[..., 0]
            margins = np.where(
                barred, -np.inf, scores[:, 1:] + related @ self._weights["nearness"] - scores[:, :1]
            )
            place, margin = margins.argmax(-1), margins.max(-1)
            if step:
                ended |= margin <= 0
            steps.append((np.where(ended, -1, place), np.where(ended, 0, margin), state))
            last = nodes[documents, place]
            barred |= batch.clashes[documents, place] > 0
            barred[documents, place] = True
            related = np.maximum(
                related, np.stack([batch.links[documents, place], batch.overlap[documents, place]], -1)
            )
        places, margins, states = (np.stack(column, 1) for column in zip(*steps, strict=True))
        return places, margins, states

    def _next_state(self, inputs: Numbers, state: Numbers) -> Numbers:
        """One step of torch's `GRUCell`."""
        given = np.split(self._linear("pointer.cell", inputs, "_ih"), 3, -1)
        held = np.split(self._linear("pointer.cell", state, "_hh"), 3, -1)
        reset, update = _sigmoid(given[0] + held[0]), _sigmoid(given[1] + held[1])
        return (1 - update) * np.tanh(given[2] + reset * held[2]) + update * state


def _mean_node(nodes: Numbers, real: Numbers) -> Numbers:
    mean: Numbers = (real[:, None] @ nodes)[:, 0] / real.sum(1, keepdims=True)
    return mean


def _sigmoid(values: Numbers) -> Numbers:
    return 0.5 + 0.5 * np.tanh(values / 2)
