"""The prerequisite model: one small network, which looks at a pair of concepts from both ends.

Of five cases it gives the chances: neither needs the other, or one does, directly or by way of others.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from conceptatlas_ml.dependencies.edges import Rows, Values

Features = dict[str, NDArray[Any]]

WEIGHTS = Path(__file__).parent / "weights" / "prerequisites.safetensors"
NEITHER, DIRECT, REMOTE, DIRECT_BACK, REMOTE_BACK = range(5)
# In standard deviations. A corpus unlike the training ones must not send a statistic off the scale.
FEATURE_LIMIT = 4
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True)
class Described:
    """Pairs of concepts. `source` and `target` are rows of `traits` and of `meanings`, the vectors of the names."""

    source: Rows
    target: Rows
    forward: Features
    backward: Features
    mutual: Features
    traits: Features
    meanings: Values


def log_odds(
    weights: Mapping[str, Any], forward: Any, backward: Any, mutual: Any, ours: Any, theirs: Any
) -> Any:
    """Pairs by (direct, remote), against neither. For NumPy's arrays here, and for torch's in the fit."""
    layer = forward @ weights["forward"] + backward @ weights["backward"] + mutual @ weights["mutual"]
    layer = layer + ours @ weights["concept"] + theirs @ weights["prerequisite"] + weights["bias"]
    return layer[:, :2] + layer[:, 2:].clip(min=0) @ weights["output"]


def level_of(weights: Mapping[str, Any], concepts: Any) -> Any:
    layer = concepts @ weights["level"] + weights["level_bias"]
    return layer[:, 0] + layer[:, 1:].clip(min=0) @ weights["level_output"]


@dataclass(frozen=True)
class Model:
    # Besides the layers, "scale.NAME" holds the mean and the standard deviation of each statistic.
    weights: Mapping[str, NDArray[np.float32]]

    def standardised(self, features: Features, rows: slice = slice(None)) -> NDArray[np.float32]:
        """Rows by the statistics that the model knows, in the order of their names."""
        names = sorted(name for name in features if f"scale.{name}" in self.weights)
        mean, deviation = np.array([self.weights[f"scale.{name}"] for name in names]).T
        values = np.array([features[name][rows] for name in names], np.float32).T
        return np.asarray(((values - mean) / deviation).clip(-FEATURE_LIMIT, FEATURE_LIMIT))

    def _of_concepts(self, traits: Features, meanings: Values) -> NDArray[np.float32]:
        return np.hstack([self.standardised(traits), meanings @ self.weights["names"]])

    def chances(self, pairs: Described) -> Values:
        """Pairs by the five cases."""
        concepts, odds = self._of_concepts(pairs.traits, pairs.meanings), np.zeros((len(pairs.source), 5))
        for start in range(0, len(odds), _PAIRS_AT_ONCE):
            rows = slice(start, start + _PAIRS_AT_ONCE)
            forward, backward, mutual = (
                self.standardised(each, rows) for each in (pairs.forward, pairs.backward, pairs.mutual)
            )
            ours, theirs = concepts[pairs.source[rows]], concepts[pairs.target[rows]]
            odds[rows, DIRECT:DIRECT_BACK] = log_odds(self.weights, forward, backward, mutual, ours, theirs)
            odds[rows, DIRECT_BACK:] = log_odds(self.weights, backward, forward, mutual, theirs, ours)
        return np.asarray(softmax(odds, axis=1)) if len(odds) else odds

    def levels(self, traits: Features, meanings: Values) -> Values:
        """How advanced each concept looks. If one of two needs the other, the difference is the log-odds of which."""
        return np.asarray(level_of(self.weights, self._of_concepts(traits, meanings)))


@cache
def shipped_model() -> Model:
    return Model(load_file(WEIGHTS))


def needed(chances: Values) -> Values:
    """The chance that the source needs the target at all."""
    return np.asarray(chances[:, DIRECT] + chances[:, REMOTE])
