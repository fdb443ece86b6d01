"""The ranker: a small network from a candidate's signals to the log of its worth to a reader of the subject.

`scripts/train/ranker.py` fits it to reference lists, with the citations shown, thinned and hidden.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from conceptatlas_ml.reading.standing import Signals, Values


@dataclass(frozen=True)
class Ranker:
    signals: Values
    # A signal is kept within the range that was seen in training, since other corpora differ.
    least: Values
    most: Values
    means: Values
    scales: Values
    linear: Values
    hidden: Values
    biases: Values
    output: Values

    def inputs(self, signals: Signals) -> Values:
        columns = np.array([signals[name] for name in self.signals], np.float32).T
        return np.asarray((columns.clip(self.least, self.most) - self.means) / self.scales)

    def scores(self, signals: Signals) -> Values:
        inputs = self.inputs(signals)
        return np.asarray(
            inputs @ self.linear + np.maximum(inputs @ self.hidden + self.biases, 0) @ self.output
        )


@cache
def shipped_ranker() -> Ranker:
    stored = json.loads((files("conceptatlas_ml.reading") / "ranker.json").read_text(encoding="utf-8"))
    return Ranker(**{name: np.array(values) for name, values in stored.items()})
