"""The prerequisite model: a few small scorers over the statistics of a pair, or of a concept."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from conceptatlas_ml.dependencies.edges import Edges, Values
from conceptatlas_ml.dependencies.learned.consensus import consensus
from conceptatlas_ml.dependencies.learned.traits import Features

# In standard deviations. A corpus unlike the training ones must not send a feature off the scale.
FEATURE_LIMIT = 4
_ROWS_AT_ONCE = 32_768


def _parts(features: Features) -> list[slice]:
    rows = len(next(iter(features.values())))
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, max(rows, 1), _ROWS_AT_ONCE)]


def _columns(features: Features, names: list[str], part: slice) -> NDArray[np.float32]:
    """Features by rows."""
    return np.array([features[name][part] for name in names], dtype=np.float32)


@dataclass(frozen=True)
class Regression:
    features: list[str]
    means: list[float]
    scales: list[float]
    weights: list[float]
    bias: float

    def standardised(self, features: Features, part: slice = slice(None)) -> NDArray[np.float32]:
        """Rows by features."""
        values = _columns(features, self.features, part)
        values -= np.array(self.means, dtype=np.float32)[:, None]
        values /= np.array(self.scales, dtype=np.float32)[:, None]
        return np.asarray(values.clip(-FEATURE_LIMIT, FEATURE_LIMIT, out=values).T)

    def log_odds(self, features: Features) -> Values:
        weights = np.array(self.weights, dtype=np.float32)
        sums = [self.standardised(features, part) @ weights for part in _parts(features)]
        return np.concatenate(sums).astype(np.float64) + self.bias

    def probability(self, features: Features) -> Values:
        return np.asarray(expit(self.log_odds(features)))


@dataclass(frozen=True)
class Trees:
    """Oblivious trees: all nodes at one depth ask the same question, so the answers spell a leaf's number."""

    features: list[str]
    # For each tree and depth: the number of a feature, and the value that it must exceed.
    asked: list[list[int]]
    thresholds: list[list[float]]
    # For each tree. The first answer is the lowest bit of a leaf's number.
    leaves: list[list[float]]

    def log_odds(self, features: Features) -> Values:
        return np.concatenate(
            [self._sums(_columns(features, self.features, part)) for part in _parts(features)]
        )

    def _sums(self, columns: NDArray[np.float32]) -> Values:
        total = np.zeros(columns.shape[1])
        for asked, thresholds, leaves in zip(self.asked, self.thresholds, self.leaves, strict=True):
            leaf = np.zeros(len(total), np.uint8)
            for feature, threshold in zip(reversed(asked), reversed(thresholds), strict=True):
                leaf += leaf
                leaf += (columns[feature] > threshold).view(np.uint8)
            total += np.take(leaves, leaf)
        return total


@dataclass(frozen=True)
class Model:
    # Whether the concept needs the prerequisite at all, however remote it is.
    needed: Regression
    # Whether it is one of the few specific things to learn just before the concept: at first sight,
    # and once the first scores of all other pairs are known.
    first: Regression
    direct: Trees
    # How advanced a concept is, by its traits.
    level: Regression

    def directly_needed(self, pairs: Edges, features: Features, concepts: int) -> Values:
        first = pairs.weighing(self.first.probability(features))
        return np.asarray(expit(self.direct.log_odds(features | consensus(first, concepts))))


@cache
def shipped_model() -> Model:
    file = files("conceptatlas_ml.dependencies.learned") / "coefficients.json"
    stored = json.loads(file.read_text(encoding="utf-8"))
    direct = Trees(**stored.pop("direct"))
    return Model(direct=direct, **{name: Regression(**scorer) for name, scorer in stored.items()})
