"""Classifiers over a few dozen named statistics, shipped as JSON beside the code that computes those."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Features = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class SmallModel:
    """A logistic regression, or with more layers than one a perceptron. A layer's last row is its bias."""

    features: list[str]
    layers: list[list[list[float]]]

    def chances(self, features: Features) -> NDArray[np.float64]:
        """Examples by classes."""
        values = np.column_stack([features[name] for name in self.features]).astype(np.float64)
        for number, layer in enumerate(map(np.array, self.layers)):
            values = (values.clip(min=0) if number else values) @ layer[:-1] + layer[-1]
        odds: NDArray[np.float64] = np.exp(values.round(6) - values.round(6).max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def model_file(package: str, name: str) -> Path:
    return Path(__file__).parent / package / "weights" / f"{name}.json"


@cache
def shipped_model(package: str, name: str) -> SmallModel:
    return SmallModel(**json.loads(model_file(package, name).read_text(encoding="utf-8")))
