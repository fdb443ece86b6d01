"""Prerequisites between concepts, against people's labels.

    python -m benchmarks.quality.prerequisites DATA_FOLDER --anthology ATLAS --arxiv ATLAS
        [--example ATLAS] [--courses ATLAS]

`--courses` is an atlas of prerequisites/university-courses/documents.jsonl.gz.
"""

import argparse
import time
import zlib
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from benchmarks.intervals import Interval, bootstrap, mean_interval, ratio_interval
from benchmarks.quality.prerequisite_labels import LabelledSet, model_labels, read_set
from conceptatlas.analyse.corpus import concept_relations
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.ask.pair_scores import PairScores
from conceptatlas.ask.prerequisites import dependency_scores
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.dependencies.learned.traits import Features
from scripts.train.prerequisite_examples import Examples, Teaching, needed_examples
from scripts.train.prerequisites import fit_regression

FOLDS = 5
SHOWN = 5


def area_under_curve(true: Mask, scores: Values, weights: Values | None = None) -> float:
    """The chance that a true pair outscores a false one. A tie counts half."""
    weights = np.ones(len(true)) if weights is None else weights
    place = np.unique(scores, return_inverse=True)[1]
    right, wrong = np.bincount(place, weights * true), np.bincount(place, weights * ~true)
    total = right.sum() * wrong.sum()
    return float(right @ (wrong.cumsum() - wrong / 2) / total) if total else np.nan


def measures(labelled: LabelledSet, scores: Values) -> list[Interval]:
    """AUC and direction over all pairs, then averaged by prerequisite. Prerequisites are resampled."""
    pairs, true, names = labelled.pairs, labelled.true, len(labelled.names)
    square = pairs.weighing(scores).matrix(names).toarray()
    agrees = true * (1 + np.sign(scores - square[pairs.target, pairs.source])) / 2
    counts, agreed = np.bincount(pairs.target, true), np.bincount(pairs.target, agrees)
    each = [pairs.target == prerequisite for prerequisite in np.flatnonzero(counts)]

    def pooled(drawn: Rows) -> float:
        return area_under_curve(true, scores, np.bincount(drawn, minlength=names)[pairs.target].astype(float))

    return [
        bootstrap(pooled, names, resamples=200),
        ratio_interval(agreed, counts),
        mean_interval([area_under_curve(true[own], scores[own]) for own in each]),
        mean_interval(agreed[counts > 0] / counts[counts > 0]),
    ]


def held_out_scores(examples: Examples, ids: list[str], pairs: Edges, features: Features) -> Values:
    """Each pair's score by a model that was fitted to no pair with either of its two concepts."""
    fold = np.array([zlib.crc32(identifier.encode()) % FOLDS for identifier in ids])
    ends = np.sort([fold[pairs.source], fold[pairs.target]], axis=0)
    scores = np.zeros(len(pairs))
    for folds in combinations_with_replacement(range(FOLDS), 2):
        held_out = [identifier for identifier, own in zip(ids, fold, strict=True) if own in folds]
        scorer = fit_regression(examples.take(examples.ends_among(held_out) == 0))
        tested = (ends[0] == folds[0]) & (ends[1] == folds[1])
        scores[tested] = scorer.probability(features)[tested]
    return scores


def report(title: str, labelled: LabelledSet, features: Features, ours: dict[str, Values]) -> None:
    resolved = f"{len(labelled.names)} of {labelled.listed_names} names resolve"
    print(f"\n{title}: {resolved}; {labelled.true.sum()} true pairs among {len(labelled.pairs):,}.")
    print(f"{'':28}{'AUC':22}{'direction':22}{'AUC by prerequisite':22}direction by prerequisite")
    baselines = {
        "co-occurrence": features["together"],
        "subsumption": features["rate"] - features["reverse_rate"],
        "commoner first": features["prerequisite_papers"] - features["concept_papers"],
        "older first": features["older"] - features["newer"],
        "rarer in titles first": features["concept_titled"] - features["prerequisite_titled"],
    }
    for name, scores in (ours | baselines).items():
        print(f"{name:28}" + "".join(f"{interval!s:22}" for interval in measures(labelled, scores)))


def shipped_scores(snapshot: Snapshot, labelled: LabelledSet) -> Values:
    names, pairs = labelled.names, labelled.pairs
    asked = [
        (names[target], names[source]) for source, target in zip(pairs.source, pairs.target, strict=True)
    ]
    return np.array(dependency_scores(snapshot, asked))


def lecturebank(data: Path, anthology: Snapshot, arxiv: Snapshot) -> None:
    labelled = read_set(data / "prerequisites" / "lecturebank", anthology.names)
    started = time.process_time()
    shipped = shipped_scores(anthology, labelled)
    print(
        f"dependency_scores: {len(shipped):,} pairs in {time.process_time() - started:.1f} CPU-s, from cold."
    )
    in_atlas = labelled.in_atlas()
    features = anthology.load(PairScores).statistics.remote_features(in_atlas)
    examples = needed_examples(Teaching(data, anthology.corpus, arxiv.corpus))
    ids = anthology.corpus.column("concepts", "id").take(labelled.concepts).to_pylist()
    held_out = held_out_scores(examples, ids, labelled.pairs, features)
    with_edges = anthology.load(PairScores).with_edges(in_atlas, held_out)
    level = anthology.artifacts["concept_relations"].table("levels")["level"].to_numpy()
    ours = {
        "ours, concepts held out": with_edges,
        "  without the stored edges": held_out,
        "ours, as fitted": shipped,
        "lower level first": level[in_atlas.source] - level[in_atlas.target],
    }
    report("LectureBank", labelled, features, ours)


def university_courses(data: Path, courses: Snapshot) -> None:
    labelled = read_set(data / "prerequisites" / "university-courses", courses.names)
    features = courses.load(PairScores).statistics.remote_features(labelled.in_atlas())
    report("university-courses", labelled, features, {"ours": shipped_scores(courses, labelled)})


def top_prerequisites(title: str, snapshot: Snapshot) -> None:
    """What a user sees, for the model-labelled concepts that no fit has seen."""
    labels = model_labels(snapshot.names)[f"test-{title}"]
    for method in ("default", "cross-entropy"):
        settings: Settings = {"method": method, "seed": 0, "required": [], "forbidden": []}
        started = time.process_time()
        table = concept_relations.run(Inputs({"corpus": [snapshot.corpus.artifact]}), settings)[
            "depends_on.parquet"
        ]
        seconds = time.process_time() - started
        edges = Edges(*(table[column].to_numpy() for column in ("source", "target", "weight")))
        top = edges.take(np.isin(edges.source, labels.source)).strongest(SHOWN)
        concept = np.unique(top.source, return_inverse=True)[1]
        right = np.isin(top.keys(), labels.keys()[labels.weight == 1])
        unlabelled = ~np.isin(top.keys(), labels.keys())
        print(
            f"{title:10}{method:15}right {ratio_interval(np.bincount(concept, right), np.bincount(concept))} of "
            f"{len(top)} for {len(set(concept))} concepts ({unlabelled.sum()} have no label, and count as wrong); "
            f"{len(edges):,} edges in {seconds:.1f} CPU-s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    names = ("anthology", "arxiv", "example", "courses")
    for name in names:
        parser.add_argument(f"--{name}", type=Path, metavar="ATLAS", required=name in names[:2])
    arguments = parser.parse_args()
    atlases = {name: Snapshots(path).current() for name in names if (path := getattr(arguments, name))}
    lecturebank(arguments.data, atlases["anthology"], atlases["arxiv"])
    if "courses" in atlases:
        university_courses(arguments.data, atlases.pop("courses"))
    print(f"\nThe top {SHOWN} prerequisites, model-labelled:")
    for name, snapshot in atlases.items():
        top_prerequisites(name, snapshot)


if __name__ == "__main__":
    main()
