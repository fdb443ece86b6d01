"""Prerequisites between concepts, against people's labels and the model's.

    python -m benchmarks.quality.prerequisites DATA_FOLDER ATLASES_FOLDER

The folder holds the atlases that `scripts.train.prerequisites` names, and `geometry` and `courses`, built from
the documents of those two sets. All must be built with the weights that ship now.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.intervals import Interval, bootstrap, ratio_interval
from benchmarks.quality.prerequisite_labels import LabelledSet, model_labels, read_set
from benchmarks.record import Cell, record
from conceptatlas.analyse.corpus.relation_tables import read_edges
from conceptatlas.ask.pair_scores import PairScores
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.dependencies.edges import Mask, Rows, Values
from conceptatlas_ml.dependencies.learned.features import described
from conceptatlas_ml.dependencies.learned.model import DIRECT, DIRECT_BACK, needed, shipped_model
from scripts.train.prerequisite_examples import ATLASES, FITTED_SETS, Examples, examples_in
from scripts.train.prerequisites import fit_model

# The sets that one fit leaves out, each with its atlas.
FOLDS = (
    (("lecturebank", "rich"), ("lecturebank", "plain")),
    (
        ("metacademy", "ml"),
        ("data-mining", "ml"),
        ("geometry", "geometry"),
        ("university-courses", "courses"),
    ),
)
TESTED = {
    "rich": "test-anthology",
    "plain": "test-anthology",
    "arxiv": "test-arxiv",
    "example": "test-example",
}
SHOWN = 5


def area_under_curve(true: Mask, scores: Values, weights: Values | None = None) -> float:
    """The chance that a true pair outscores a false one. A tie counts half."""
    weights = np.ones(len(true)) if weights is None else weights
    place = np.unique(scores, return_inverse=True)[1]
    right, wrong = np.bincount(place, weights * true), np.bincount(place, weights * ~true)
    total = right.sum() * wrong.sum()
    return float(right @ (wrong.cumsum() - wrong / 2) / total) if total else np.nan


def measures(labelled: LabelledSet, scores: Values, reverse: Values) -> tuple[Interval, Interval]:
    """AUC, and the share of true pairs that score above their reverse. Prerequisites are resampled."""
    target, true, names = labelled.pairs.target, labelled.true, len(labelled.names)

    def pooled(drawn: Rows) -> float:
        return area_under_curve(true, scores, np.bincount(drawn, minlength=names)[target].astype(float))

    agreed = np.bincount(target, true * (1 + np.sign(scores - reverse)) / 2)
    return bootstrap(pooled, names, resamples=100), ratio_interval(agreed, np.bincount(target, true))


def by_set(data: Path, atlases: Mapping[str, Snapshot], examples: Sequence[Examples]) -> Iterator[list[Cell]]:
    for fold in FOLDS:
        sets = [name for name, _ in fold]

        def kept(each: Examples, sets: list[str] = sets) -> Mask:
            joins_a_set = np.any([each.within[name] for name in sets], axis=0)
            return np.asarray(~np.isin(each.origins, sets) & ~joins_a_set)

        blind = fit_model(examples, kept)
        for name, atlas in fold:
            labelled = read_set(data / "prerequisites" / name, atlases[atlas].names)
            asked, product = labelled.in_atlas(), atlases[atlas].load(PairScores)
            pairs = described(product.library, asked)
            chances, papers = blind.chances(pairs), pairs.traits["papers"]
            commoner = papers[pairs.target] - papers[pairs.source]
            seen = "these" if name in FITTED_SETS else "others of some of its pairs"
            for scorer, labels, scores, reverse in (
                ("dependency_scores", seen, product.of(asked), product.of(asked.reversed())),
                ("the same, refitted", "none", needed(chances), chances[:, DIRECT_BACK:].sum(axis=1)),
                ("commoner first", "", commoner, -commoner),
                ("the book's order", "", pairs.forward["named_later"], pairs.backward["named_later"]),
            ):
                if scores.any():
                    found = f"{len(labelled.names)} of {labelled.listed_names}"
                    yield [name, atlas, found, scorer, labels, *measures(labelled, scores, reverse)]


def top_prerequisites(name: str, atlas: Snapshot) -> list[Cell]:
    """What a user sees, for the test concepts."""
    edges, labels = read_edges(atlas.artifacts["concept_relations"], "depends_on"), model_labels(atlas.names)
    tested = labels[TESTED[name]]
    top = edges.take(np.isin(edges.source, tested.source)).strongest(SHOWN)
    now = shipped_model().chances(described(atlas.load(PairScores).library, top))[:, DIRECT]
    if not np.allclose(now, top.weight, atol=0.005):
        raise SystemExit(f"The edges of {name} are not the shipped model's. Run `conceptatlas build` on it.")
    concept = np.unique(top.source, return_inverse=True)[1]
    right = np.isin(top.keys(), tested.keys()[tested.weight > 0])
    return [
        name,
        f"{len(set(concept))} of {len(set(tested.source))}",
        len(top),
        int((~np.isin(top.keys(), tested.keys())).sum()),
        ratio_interval(np.bincount(concept, right), np.bincount(concept)),
        float(top.weight.mean()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("atlases", type=Path, metavar="ATLASES_FOLDER")
    arguments = parser.parse_args()
    atlases = {
        name: Snapshots(arguments.atlases / name).current() for name in (*ATLASES, "geometry", "courses")
    }
    record(
        "top_prerequisites",
        title=f"The top {SHOWN} prerequisites",
        method="The stored edges of test concepts, model-labelled. The fit has no label of what these concepts need "
        "but LectureBank's and Metacademy's. An edge with no label counts as wrong.",
        columns=dict.fromkeys(("Atlas", "Concepts with an edge"), "")
        | {"Edges": "d", "With no label": "d", "Specific and right": ".2f", "Mean weight": ".2f"},
        rows=[top_prerequisites(name, atlases[name]) for name in TESTED],
        seen_in_tuning="partly",
    )
    examples = list(examples_in(arguments.data, {name: atlases[name].corpus for name in ATLASES}))
    record(
        "prerequisites",
        title="Prerequisites against people's labels",
        method="AUC, and the share of true pairs that score above their reverse. The shipped model is fitted to "
        "model-labelled pairs, LectureBank and Metacademy, and those two sets also helped to choose its statistics. "
        "A refit leaves out the set, and every other label that joins two of its concepts.",
        columns=dict.fromkeys(("Labels", "Atlas", "Names found", "Scores", "Labels seen in the fit"), "")
        | {"AUC": ".3f", "Direction": ".3f"},
        rows=by_set(arguments.data, atlases, examples),
        seen_in_tuning="partly",
    )


if __name__ == "__main__":
    main()
