"""The prerequisite model: two small scorers over the statistics of a pair."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from conceptatlas_ml.dependencies.edges import Values
from conceptatlas_ml.dependencies.traits import Features

# In standard deviations. A corpus unlike the training ones must not send a feature off the scale.
FEATURE_LIMIT = 4
_PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Scorer:
    """A logistic regression, to which one layer of rectified units may add."""

    features: list[str]
    means: list[float]
    scales: list[float]
    weights: list[float]
    bias: float
    # For each unit: its weights, its bias, and last its own weight in the sum.
    units: list[list[float]] = field(default_factory=list)

    def standardised(self, features: Features, part: slice = slice(None)) -> NDArray[np.float32]:
        """Pairs by features."""
        values = np.array([features[name][part] for name in self.features], dtype=np.float32)
        values -= np.array(self.means, dtype=np.float32)[:, None]
        values /= np.array(self.scales, dtype=np.float32)[:, None]
        return np.asarray(values.clip(-FEATURE_LIMIT, FEATURE_LIMIT, out=values).T)

    def probability(self, features: Features) -> Values:
        weights = np.array(self.weights, dtype=np.float32)
        units = np.array(self.units, dtype=np.float32).reshape(-1, len(weights) + 2)
        log_odds = np.zeros(len(features[self.features[0]]))
        for start in range(0, len(log_odds), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            values = self.standardised(features, part)
            hidden = np.maximum(values @ units[:, :-2].T + units[:, -2], 0)
            log_odds[part] = values @ weights + hidden @ units[:, -1]
        return np.asarray(expit(log_odds + self.bias))


@dataclass(frozen=True)
class Model:
    # Whether the concept needs the prerequisite at all, however remote it is.
    needed: Scorer
    # Whether it is one of the few specific things to learn just before the concept.
    direct: Scorer

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Model":
        return cls(Scorer(**stored["needed"]), Scorer(**stored["direct"]))


@cache
def shipped_model() -> Model:
    stored = files("conceptatlas_ml.dependencies") / "coefficients.json"
    return Model.from_json(json.loads(stored.read_text(encoding="utf-8")))
