"""What the scripts that fit the small models share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from conceptatlas_ml.small_models import Features, model_file, shipped_model

LABELS = Path(__file__).with_name("labels")


def read_labels(name: str) -> dict[str, str]:
    """From a file of `[class]` headings, each followed by its members."""
    labels, heading = {}, ""
    for line in (LABELS / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif not line.startswith("#"):
            labels |= dict.fromkeys(line.split(), heading)
    return labels


def stacked(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def as_matrix(features: Features) -> Any:
    return np.column_stack(list(features.values())).astype(np.float64)


def ship(package: str, name: str, features: Features, fitted: Any) -> None:
    """Store scikit-learn's logistic regression or perceptron."""
    if hasattr(fitted, "coefs_"):
        layers = [np.vstack(layer) for layer in zip(fitted.coefs_, fitted.intercepts_, strict=True)]
    else:
        layers = [np.vstack([fitted.coef_.T, fitted.intercept_])]
    if layers[-1].shape[1] == 1:
        layers[-1] = np.hstack([0 * layers[-1], layers[-1]])
    stored = {"features": list(features), "layers": [(layer.round(3) + 0.0).tolist() for layer in layers]}
    model_file(package, name).write_text(json.dumps(stored) + "\n", encoding="utf-8")
    shipped_model.cache_clear()
