"""Prerequisites between concepts, against people's labels and the model's.

    python -m benchmarks.quality.prerequisites DATA_FOLDER ATLASES_FOLDER [--ablate]

docs/methods/dependencies.md lists the atlases. A set is scored by a model that was fitted neither to it nor to
any other label that joins two of its concepts.
"""

import argparse
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np

from benchmarks.intervals import bootstrap, ratio_interval
from benchmarks.quality.prerequisite_labels import LabelledSet, model_labels, read_set
from conceptatlas.analyse.corpus.relation_tables import read_edges
from conceptatlas.ask.pair_scores import PairScores
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.dependencies.learned.model import DIRECT_BACK, Described, Model, needed
from scripts.train.prerequisite_examples import ATLASES, OF_BOOKS, OF_CITATIONS, Examples, examples_in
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

Asked = Mapping[tuple[str, str], tuple[LabelledSet, Described]]


def area_under_curve(true: Mask, scores: Values, weights: Values | None = None) -> float:
    """The chance that a true pair outscores a false one. A tie counts half."""
    weights = np.ones(len(true)) if weights is None else weights
    place = np.unique(scores, return_inverse=True)[1]
    right, wrong = np.bincount(place, weights * true), np.bincount(place, weights * ~true)
    total = right.sum() * wrong.sum()
    return float(right @ (wrong.cumsum() - wrong / 2) / total) if total else np.nan


def measures(labelled: LabelledSet, scores: Values, reverse: Values) -> str:
    """AUC, and the share of true pairs that score above their reverse. Prerequisites are resampled."""
    target, true, names = labelled.pairs.target, labelled.true, len(labelled.names)

    def pooled(drawn: Rows) -> float:
        return area_under_curve(true, scores, np.bincount(drawn, minlength=names)[target].astype(float))

    agreed = np.bincount(target, true * (1 + np.sign(scores - reverse)) / 2)
    return (
        f"{bootstrap(pooled, names, resamples=100)!s:24}{ratio_interval(agreed, np.bincount(target, true))}"
    )


def report(labelled: LabelledSet, pairs: Described, model: Model, baselines: bool) -> None:
    chances = model.chances(pairs)
    rows = {"ours": (needed(chances), chances[:, DIRECT_BACK:].sum(axis=1))}
    if baselines:
        levels = {
            "lower level first": model.levels(pairs.traits, pairs.meanings),
            "commoner first": -pairs.traits["papers"],
        }
        for name, level in levels.items():
            rows[name] = (gap := level[pairs.source] - level[pairs.target], -gap)
        rows["the book's order"] = (pairs.forward["named_later"], pairs.backward["named_later"])
    for name, (scores, reverse) in rows.items():
        print(f"  {name:22}{measures(labelled, scores, reverse)}")


def left_out(examples: Sequence[Examples], asked: Asked, without: Collection[str] = ()) -> None:
    for fold in FOLDS:
        sets = [name for name, _ in fold]

        def kept(each: Examples, sets: list[str] = sets) -> Mask:
            return np.asarray(
                ~np.isin(each.origins, sets) & ~np.any([each.within[name] for name in sets], axis=0)
            )

        model = fit_model(examples, kept, without)
        for name, atlas in fold:
            labelled, pairs = asked[name, atlas]
            print(
                f"{name} over {atlas}: {len(labelled.names)} of {labelled.listed_names} names resolve. AUC, direction:"
            )
            report(labelled, pairs, model, baselines=not without)


def top_prerequisites(title: str, edges: Edges, labels: Edges) -> None:
    """What a user sees, for the test concepts. An edge with no label counts as wrong."""
    top = edges.take(np.isin(edges.source, labels.source)).strongest(SHOWN)
    concept = np.unique(top.source, return_inverse=True)[1]
    right = np.isin(top.keys(), labels.keys()[labels.weight > 0])
    print(
        f"{title:10}{ratio_interval(np.bincount(concept, right), np.bincount(concept))} of {len(top)} are right, "
        f"at a mean weight of {top.weight.mean():.2f}; {len(set(concept))} of {len(set(labels.source))} concepts "
        f"have an edge; {(~np.isin(top.keys(), labels.keys())).sum()} have no label."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("atlases", type=Path, metavar="ATLASES_FOLDER")
    parser.add_argument("--ablate", action="store_true", help="also fit without books, and without citations")
    arguments = parser.parse_args()
    names = (*ATLASES, "geometry", "courses")
    atlases = {name: Snapshots(arguments.atlases / name).current() for name in names}
    examples = list(examples_in(arguments.data, {name: atlases[name].corpus for name in ATLASES}))
    asked = {}
    for name, atlas in (each for fold in FOLDS for each in fold):
        labelled = read_set(arguments.data / "prerequisites" / name, atlases[atlas].names)
        asked[name, atlas] = (
            labelled,
            atlases[atlas].load(PairScores).statistics.described(labelled.in_atlas()),
        )
    left_out(examples, asked)
    for without in (OF_BOOKS, OF_CITATIONS) if arguments.ablate else ():
        print(f"\nWithout {', '.join(without)}:")
        left_out(examples, asked, without)
    print(f"\nThe top {SHOWN} stored prerequisites, model-labelled:")
    for name, split in TESTED.items():
        edges = read_edges(atlases[name].artifacts["concept_relations"], "depends_on")
        top_prerequisites(name, edges, model_labels(atlases[name].names)[split])


if __name__ == "__main__":
    main()
