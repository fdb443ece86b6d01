"""Labelled prerequisites, as pairs of an atlas's concepts."""

import csv
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from conceptatlas.store.names import Names
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows
from conceptatlas_ml.dependencies.evidence import all_pairs

# Model-labelled: for each concept, which candidates are specific and right, and which are not.
# In the training split, the `essential` ones are right too, and are those that a lecturer would name first.
MODEL_LABELS = Path(__file__).parents[1] / "labels" / "prerequisites.jsonl"
VERDICTS = ("wrong", "right", "essential")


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


def model_labels(names: Names) -> dict[str, Edges]:
    """For "train" and each "test-ATLAS", the pairs that the atlas holds. The weight is the place in `VERDICTS`.

    No training pair has a test concept at either end.
    """
    find = cache(names.find_concept)
    records = [json.loads(line) for line in MODEL_LABELS.read_text(encoding="utf-8").splitlines()]
    tested = {find(record["concept"]) for record in records if record["split"] != "train"}
    splits: dict[str, dict[tuple[int, int], int]] = {record["split"]: {} for record in records}
    for record in records:
        concept, labels = find(record["concept"]), splits[record["split"]]
        barred = tested if record["split"] == "train" else set()
        if concept is None or concept in barred:
            continue
        for grade, verdict in enumerate(VERDICTS):
            for candidate in map(find, record.get(verdict, ())):
                if candidate is not None and candidate != concept and candidate not in barred:
                    labels[concept, candidate] = max(grade, labels.get((concept, candidate), 0))
    return {split: _as_edges(labels) for split, labels in splits.items()}


def _as_edges(labels: dict[tuple[int, int], int]) -> Edges:
    source, target = np.array(list(labels), dtype=np.int64).reshape(-1, 2).T
    return Edges(source, target, np.array(list(labels.values()), dtype=float))
