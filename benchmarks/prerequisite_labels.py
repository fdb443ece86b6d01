"""Labelled prerequisites, as pairs of an atlas's concepts."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from conceptatlas.names import Names
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows
from conceptatlas_ml.dependencies.evidence import all_pairs

# Model-labelled: for each concept, which candidates are specific and right, and which are not.
MODEL_LABELS = Path(__file__).parent / "labels" / "prerequisites.jsonl"


@dataclass(frozen=True)
class LabelledSet:
    """Every ordered pair of the names that resolve. An absent pair counts as a negative."""

    listed_names: int
    names: list[str]
    concepts: Rows
    # Numbered as `names`: the source depends on the target where the weight is 1.
    pairs: Edges

    @property
    def true(self) -> Mask:
        return np.asarray(self.pairs.weight == 1)

    def in_atlas(self) -> Edges:
        return self.pairs.renumbered(self.concepts)


def read_set(folder: Path, names: Names) -> LabelledSet:
    listed = (folder / "concepts.txt").read_text(encoding="utf-8").splitlines()
    found = {name: concept for name in listed if (concept := names.find_concept(name)) is not None}
    number = {name: place for place, name in enumerate(found)}
    truth = np.zeros((len(found), len(found)))
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["concept"] in found and row["prerequisite"] in found:
                truth[number[row["concept"]], number[row["prerequisite"]]] = 1
    pairs = all_pairs(len(found))
    pairs = pairs.weighing(truth[pairs.source, pairs.target])
    return LabelledSet(len(listed), list(found), np.array(list(found.values())), pairs)


def model_labels(split: str, names: Names) -> Edges:
    """The pairs of "train" or "test-ATLAS" that the atlas holds, with weight 1 for right and 0 for wrong."""
    labels: dict[tuple[int, int], bool] = {}
    for line in MODEL_LABELS.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        concept = names.find_concept(record["concept"])
        if record["split"] != split or concept is None:
            continue
        for verdict in ("wrong", "right"):
            for candidate in map(names.find_concept, record[verdict]):
                if candidate is not None and candidate != concept:
                    labels[concept, candidate] = verdict == "right"
    source, target = np.array(list(labels), dtype=np.int64).reshape(-1, 2).T
    return Edges(source, target, np.array(list(labels.values()), dtype=float))
