"""Labelled prerequisites, as pairs of an atlas's concepts."""

import csv
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import networkx as nx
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
    """The judged pairs of the names that resolve. Without a list of wrong pairs, every absent pair is one."""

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


def _pairs_in(path: Path) -> list[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["concept"], row["prerequisite"]) for row in csv.DictReader(file)]


def read_set(folder: Path, names: Names) -> LabelledSet:
    listed = (folder / "concepts.txt").read_text(encoding="utf-8").splitlines()
    found = {name: concept for name in listed if (concept := names.find_concept(name)) is not None}
    number = {name: place for place, name in enumerate(found)}
    right = _pairs_in(folder / "pairs.csv")
    if folder.name == "metacademy":  # It lists only the direct ones.
        right = list(nx.transitive_closure(nx.DiGraph(right)).edges)
    if (folder / "not-pairs.csv").exists():
        labels = dict.fromkeys(_pairs_in(folder / "not-pairs.csv"), 0)
    else:
        every, known = all_pairs(len(found)), list(found)
        labels = {(known[a], known[b]): 0 for a, b in zip(every.source, every.target, strict=True)}
    labels |= dict.fromkeys(right, 1)
    pairs = {
        (number[a], number[b]): label
        for (a, b), label in labels.items()
        if a in found and b in found and a != b
    }
    return LabelledSet(len(listed), list(found), np.array(list(found.values()), np.int64), _as_edges(pairs))


def model_labels(names: Names) -> dict[str, Edges]:
    """For "train" and each "test-ATLAS", the pairs that the atlas holds. The weight is the place in `VERDICTS`.

    No training pair says what a test concept needs.
    """
    find = cache(names.find_concept)
    records = [json.loads(line) for line in MODEL_LABELS.read_text(encoding="utf-8").splitlines()]
    tested = {find(record["concept"]) for record in records if record["split"] != "train"}
    splits: dict[str, dict[tuple[int, int], int]] = {record["split"]: {} for record in records}
    for record in records:
        concept, labels = find(record["concept"]), splits[record["split"]]
        if concept is None or (record["split"] == "train" and concept in tested):
            continue
        for grade, verdict in enumerate(VERDICTS):
            for candidate in map(find, record.get(verdict, ())):
                if candidate is not None and candidate != concept:
                    labels[concept, candidate] = max(grade, labels.get((concept, candidate), 0))
    return {split: _as_edges(labels) for split, labels in splits.items()}


def _as_edges(labels: Mapping[tuple[int, int], int]) -> Edges:
    source, target = np.array(list(labels), dtype=np.int64).reshape(-1, 2).T
    return Edges(source, target, np.array(list(labels.values()), dtype=float))
