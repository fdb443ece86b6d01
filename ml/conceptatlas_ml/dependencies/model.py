"""The prerequisite model: two logistic regressions over the statistics of a pair."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit

from conceptatlas_ml.dependencies.edges import Values
from conceptatlas_ml.dependencies.features import Features

BIAS = "bias"


@dataclass(frozen=True)
class Model:
    """Coefficients by the name of their feature."""

    # Whether the concept needs the prerequisite at all, however remote.
    needed: Mapping[str, float]
    # Whether it is one of the few to learn just before the concept.
    direct: Mapping[str, float]


def probability(coefficients: Mapping[str, float], features: Features) -> Values:
    terms = (weight * features[name] for name, weight in coefficients.items() if name != BIAS)
    return np.asarray(expit(sum(terms, coefficients[BIAS])))


@cache
def shipped_model() -> Model:
    return Model(**json.loads(files(__package__).joinpath("coefficients.json").read_text(encoding="utf-8")))
