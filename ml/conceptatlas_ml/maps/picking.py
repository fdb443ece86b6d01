"""Runs a trained model, in double precision so that a map does not depend on its batch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.default_network import decode
from conceptatlas_ml.maps.layers import Decoding, Layers
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.occurrences import Indices, Numbers


@dataclass(frozen=True)
class Picks:
    """Documents by steps (by steps)."""

    # Places among a document's nodes, and -1 from the end of its sequence on.
    places: Indices
    # How much the pointer wanted each, as a logarithm.
    scores: Numbers
    links: Numbers
    # Documents by the model's labels.
    chances: Numbers


def picker(model: MapModel, device: str = "cpu") -> Callable[[Batch[Numbers]], Picks]:
    """Only the paper's variants need torch."""
    run: Callable[[Batch[Numbers]], Decoding]
    if model.variant == "default":
        layers = Layers({name: array.astype(np.float64) for name, array in model.weights.items()})
        run = partial(decode, layers, size=model.size, predicts=bool(model.labels), reads_text=True)
    else:
        from conceptatlas_ml.maps.networks import in_torch

        run = in_torch(model, device)

    def pick(batch: Batch[Numbers]) -> Picks:
        decoding = run(batch)
        is_present = decoding.present > 0
        margins = (decoding.scores * decoding.picks).sum(-1) - decoding.baselines
        chances = np.zeros((len(margins), 0))
        if model.labels:
            odds = np.exp(decoding.logits - decoding.logits.max(-1, keepdims=True))
            chances = odds / odds.sum(-1, keepdims=True)
        places = np.where(is_present, decoding.picks.argmax(-1) - 1, -1)
        return Picks(places, margins * is_present, decoding.links, chances)

    return pick
