"""Dependencies between topics, against the judgments of Gordon et al. (2016).

    python -m benchmarks.quality.topic_dependencies DATA RICH_ANTHOLOGY

Recomputes the paper's table 2 from the released scores, and scores our methods on the judged pairs whose topics
match ours by name.
"""

import argparse
import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.intervals import Interval, bootstrap, mean_interval, ratio_interval
from benchmarks.record import Cell, record
from conceptatlas.analyse.corpus.topic_relations import ConceptFindings, proposals, topic_evidence
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.phrases.ids import concept_id

Numbers = NDArray[np.float64]
Rows = NDArray[np.int64]

# Each released column, our method of that kind, and the paper's P@20, P@150 and R@150.
PUBLISHED = {
    "CE-Word": ("cross-entropy", "0.851, 0.765, 0.358"),
    "IF": ("information-flow", "0.793, 0.696, 0.311"),
    "Word sim.": ("word-similarity", "0.808, 0.768, 0.382"),
    "Hierarchy": ("hierarchy", "0.680, 0.692, 0.297"),
    "Cite-Wang": ("citation", "0.693, 0.718, 0.343"),
    "Random": ("random", "0.659, 0.661, 0.580"),
}
# The paper's top 150 are about this share of its 556 edges.
TOP_SHARE = 0.27
NAMING_PHRASES = 3


@dataclass(frozen=True)
class Judged:
    """One row for each pair of topics. Column 0 is "the first helps with the second", column 1 the reverse."""

    topics: Rows
    judges: Numbers
    helped: Numbers
    grade: Numbers
    scores: dict[str, Numbers]

    def take(self, rows: Rows) -> "Judged":
        scores = {name: values[rows] for name, values in self.scores.items()}
        return Judged(self.topics[rows], self.judges[rows], self.helped[rows], self.grade[rows], scores)


def _rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_grades(folder: Path) -> dict[tuple[int, int], Numbers]:
    """Each judge's answer to "would the first help with the second?", or NaN."""
    grades = {}
    for row in _rows_of(folder / "judgments.csv"):
        first, second, question = int(row.pop("T1")), int(row.pop("T2")), row.pop("Field")
        if "Help" in question:
            pair = (first, second) if question.startswith("T1") else (second, first)
            grades[pair] = np.array([float(grade or "nan") for grade in row.values()])
    return grades


def read_judged(folder: Path) -> Judged:
    grades = read_grades(folder)
    released = {(int(row["T1"]), int(row["T2"])): row for row in _rows_of(folder / "scores.csv")}
    ways = [(pair, pair[::-1]) for pair in released if pair[0] < pair[1]]
    given = np.array([[grades[way] for way in both] for both in ways])
    judges, helped, total = np.isfinite(given).sum(axis=2), (given > 1).sum(axis=2), np.nansum(given, axis=2)
    scores = {
        name: np.array([[float(released[way][name]) for way in both] for both in ways])
        for name in PUBLISHED
        if name != "Random"
    }
    # Equal scores give what random ones give on average.
    scores["Random"] = np.ones(judges.shape)
    return Judged(np.array([both[0] for both in ways]), judges, helped, total / np.maximum(judges, 1), scores)


def strongest(scores: Numbers, count: int) -> Numbers:
    """How far each edge is among the `count` best above 0. Edges that tie for the last place share it."""
    bar = np.sort(scores, axis=None)[-min(count, scores.size)]
    above, level = scores > bar, (scores == bar) & (scores > 0)
    return np.asarray(above + level * min(1, (count - above.sum()) / max(level.sum(), 1)), dtype=float)


def precision(judged: Judged, method: str, count: int) -> float:
    """The share of single judgments above "not at all", pooled over the method's strongest edges."""
    chosen = strongest(judged.scores[method], count)
    asked = (chosen * judged.judges).sum()
    return float((chosen * judged.helped).sum() / asked) if asked else np.nan


def recall(judged: Judged, method: str, count: int) -> float:
    return float((strongest(judged.scores[method], count) * judged.helped).sum() / judged.helped.sum())


def precision_interval(judged: Judged, method: str, count: int) -> Interval:
    return bootstrap(lambda drawn: precision(judged.take(drawn), method, count), len(judged.topics), 500)


def directions(judged: Judged, method: str) -> Numbers:
    """For each pair that the judges grade higher one way: 1 if the method agrees, a half if it has no view."""
    lean = np.sign(judged.grade[:, 0] - judged.grade[:, 1]) * judged.judges.all(axis=1)
    view = np.sign(judged.scores[method][:, 0] - judged.scores[method][:, 1])
    return np.asarray((1 + lean * view)[lean != 0] / 2)


def agreement_on_direction(folder: Path) -> Interval:
    """How often two judges who both grade one way of a pair higher pick the same way. Chance is a half."""
    grades = read_grades(folder)
    leans = np.array([own - grades[pair[::-1]] for pair, own in grades.items() if pair < pair[::-1]])
    forward, backward = (leans > 0).sum(axis=1), (leans < 0).sum(axis=1)
    alike = forward * (forward - 1) + backward * (backward - 1)
    return ratio_interval(alike, alike + 2 * forward * backward)


def match_topics(folder: Path, snapshot: Snapshot) -> dict[int, int]:
    """Their topic to the one of ours that has its name, or a part of it, as its name or among its top phrases."""
    names = snapshot.names

    def key(name: str) -> int | str:
        concept = names.find_concept(name)
        return concept_id(name) if concept is None else concept

    ours: dict[int | str, tuple[int, int]] = {}
    for row, topic in enumerate(snapshot.artifacts["topics"].table("topics").to_pylist()):
        for place, name in enumerate([topic["name"], *topic["phrases"][:NAMING_PHRASES]]):
            ours[key(name)] = min(ours.get(key(name), (place, row)), (place, row))
    matches = {}
    for theirs in _rows_of(folder / "topic-names.csv"):
        parts = [theirs["Name"], *re.split(r" & | / |, ", theirs["Name"])]
        if found := [ours[key(part)] for part in parts if key(part) in ours]:
            matches[int(theirs["Topic"])] = found[0][1]
    return matches


def with_our_scores(judged: Judged, matches: dict[int, int], snapshot: Snapshot) -> Judged:
    ends = np.array([[matches.get(topic, -1) for topic in pair] for pair in judged.topics.tolist()])
    rows = np.flatnonzero((ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1]) & judged.judges.any(axis=1))
    matched, (first, second) = judged.take(rows), ends[rows].T
    evidence = topic_evidence(snapshot.corpus, snapshot.artifacts["topics"], seed=0)
    findings = ConceptFindings(snapshot.artifacts["concept_relations"], evidence)
    for name, edges in proposals(evidence, findings).items():
        depends = edges.matrix(evidence.nodes).toarray()
        matched.scores[f"our {name}"] = np.column_stack([depends[second, first], depends[first, second]])
    return matched


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("atlas", type=Path)
    given = parser.parse_args()
    folder, snapshot = given.data / "dependency-judgments", Snapshots(given.atlas).current()
    judged = read_judged(folder)
    matched = with_our_scores(judged, match_topics(folder, snapshot), snapshot)
    count = max(1, round(TOP_SHARE * matched.judges.size))

    def ours(method: str) -> list[Cell]:
        name = f"our {method}"
        return [precision_interval(matched, name, count), mean_interval(directions(matched, name))]

    rows: list[list[Cell]] = [["`default`", None, None, None, *ours("default")]]
    for theirs, (method, printed) in PUBLISHED.items():
        figures = precision(judged, theirs, 20), precision(judged, theirs, 150), recall(judged, theirs, 150)
        recomputed = ", ".join(f"{figure:.3f}" for figure in figures)
        rows.append([f"`{method}`", printed, recomputed, precision(matched, theirs, count), *ours(method)])
    record(
        "topic_dependencies",
        title="Gordon et al.'s table 2",
        method="P@20, P@150 and R@150 by their judges (2016), as printed and from their released scores. "
        f"Then P@{count} on the {len(matched.topics)} judged pairs whose topics match ours by name: too few to rank "
        f"the methods. Two judges agree on a direction {agreement_on_direction(folder).value:.0%} of the time.",
        columns={"Method": ""}
        | dict.fromkeys(("Paper", "Recomputed", "Theirs, matched", "Ours, matched", "Our direction"), ".2f"),
        rows=rows,
        seen_in_tuning="partly",
    )


if __name__ == "__main__":
    main()
