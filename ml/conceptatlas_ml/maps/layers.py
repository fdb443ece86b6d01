"""The parts of GT-D2G, written once for NumPy, which answers questions, and for torch, which trains."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

# Of NumPy or of torch. Only what both spell alike is used.
Array = Any
FORBIDDEN = -1e9


@dataclass(frozen=True)
class Decoding:
    """What a network made of a batch: documents by steps (by places, or by steps). Place 0 ends the sequence."""

    # Documents by classes; None where nobody asked for them.
    logits: Array
    # The pointer's raw scores, and its one-hot choices.
    scores: Array
    picks: Array
    # 1 for the steps before the end of the sequence.
    present: Array
    links: Array
    # The score that a chosen node's own is measured against, for its weight in the map.
    baselines: Array = 0.0


class Layers:
    """Trained weights, by torch's names for them. `TorchLayers` adds what only training does."""

    xp: Any = np

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def choose(self, scores: Array) -> Array:
        return self.eye(scores)[scores.argmax(-1)]

    def fixed(self, values: Array) -> Array:
        """The same values, through which no gradient flows."""
        return values

    def thinned(self, values: Array, share: float, like: Array = None) -> Array:
        """In training, with this share of them set to 0. One draw is made for each entry of `like`."""
        return values

    def dropout(self, values: Array, share: float) -> Array:
        return values

    def eye(self, like: Array) -> Array:
        return self.xp.eye(like.shape[-1], dtype=like.dtype, device=like.device)

    def sigmoid(self, values: Array) -> Array:
        return 0.5 + 0.5 * self.xp.tanh(values / 2)

    def linear(self, layer: str, inputs: Array, suffix: str = "") -> Array:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self.weights[f"{layer}.weight{suffix}"].T
        return (outputs + self.weights.get(f"{layer}.bias{suffix}", 0.0)).reshape(*inputs.shape[:-1], -1)

    def with_end(self, nodes: Array) -> Array:
        return self.xp.concatenate([self.xp.zeros_like(nodes[:, :1]) + self.weights["pointer.end"], nodes], 1)

    def attend(self, keys: Array, last: Array, state: Array) -> tuple[Array, Array]:
        """One step of the graph pointer network (equations 2 to 4): its GRU's next state, and each place's score."""
        given, held = (
            self.linear("pointer.cell", inputs, suffix).reshape(len(state), 3, -1)
            for inputs, suffix in ((last, "_ih"), (state, "_hh"))
        )
        reset, update = (self.sigmoid(given[:, gate] + held[:, gate]) for gate in (0, 1))
        state = (1 - update) * self.xp.tanh(given[:, 2] + reset * held[:, 2]) + update * state
        query = self.linear("pointer.query", state)[:, None]
        return state, self.linear("pointer.score", self.xp.tanh(keys + query))[..., 0]

    def before_the_end(self, picks: Array) -> Array:
        steps = [1 - picks[:, 0, 0]]
        for step in range(1, picks.shape[1]):
            steps.append(steps[-1] * (1 - picks[:, step, 0]))
        return self.xp.stack(steps, 1)

    def predict(self, nodes: Array, links: Array, present: Array) -> Array:
        """The graph predictor: a GIN that reads a map and names the document's class (equation 7)."""
        # Scaled by degree, as the paper's GIN has "the same architecture as the GCN".
        links = links * present[:, :, None] * present[:, None, :]
        scale = (1 + links.sum(-1)[..., None]) ** -0.5
        for layer in ("predictor.0", "predictor.1"):
            nodes = relu(self.linear(layer, (links * scale) @ (nodes * scale) + nodes * scale**2))
        pooled = (nodes * present[..., None]).sum(1) / present.sum(1)[:, None].clip(min=1)
        return self.linear("predictor.3", relu(self.linear("predictor.2", pooled)))


def relu(values: Array) -> Array:
    return values * (values > 0)


def mean_node(nodes: Array, real: Array) -> Array:
    return (real[:, None] @ nodes)[:, 0] / real.sum(1)[:, None]
