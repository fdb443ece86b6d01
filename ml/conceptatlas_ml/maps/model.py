"""A trained GT-D2G, as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file

from conceptatlas_ml.maps.occurrences import Numbers

STARTER_WEIGHTS = Path(__file__).parent / "weights" / "starter.safetensors"


@dataclass(frozen=True)
class MapModel:
    weights: Mapping[str, Numbers]
    variant: str = "default"
    size: int = 10
    # The width of the word vectors that it was trained on, or 0 if it reads none.
    dimensions: int = 0
    # The predictor's number of classes, and their names where they are a user's labels.
    classes: int = 0
    labels: tuple[str, ...] = ()


@cache
def starter_weights() -> Mapping[str, Numbers]:
    """The default network's, without a predictor and without word vectors."""
    return load_file(STARTER_WEIGHTS)
