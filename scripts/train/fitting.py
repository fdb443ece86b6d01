"""What the scripts that fit the small models share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, cross_val_predict

from conceptatlas_ml.small_models import Features, model_file, shipped_model

LABELS = Path(__file__).with_name("labels")
Examples = tuple[Features, list[str]]


def read_labels(name: str) -> dict[str, str]:
    """From a file of `[class]` headings, each followed by its members."""
    labels: dict[str, str] = {}
    heading = ""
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


def labelled(features: Features, keys: list[str], labels: dict[str, Any]) -> Examples:
    kept = np.array([key in labels for key in keys], np.bool_)
    return {name: np.asarray(values)[kept] for name, values in features.items()}, [
        k for k in keys if k in labels
    ]


def fit(name: str, parts: Sequence[Examples], labels: dict[str, int], model: Any, least: float = 0.5) -> None:
    features, keys = stacked([part for part, _ in parts]), [key for _, own in parts for key in own]
    truth, matrix = np.array([labels[key] for key in keys]), as_matrix(features)
    chances = cross_val_predict(model, matrix, truth, groups=keys, cv=GroupKFold(5), method="predict_proba")
    if chances.shape[1] == 2:
        said = chances[:, 1] >= least
        print(
            f"{name}: cross-validated precision {truth[said].mean():.2f}, recall {said[truth == 1].mean():.2f}"
        )
    else:
        print(f"{name}: cross-validated accuracy {np.mean(chances.argmax(axis=1) == truth):.2f}")
    ship("phrases", name, features, model.fit(matrix, truth))
