"""The paper's table 3, and its figures 6 (label efficiency) and 7 (the sizes of `var`'s maps).

    python -m benchmarks.quality.map_classification DATA_FOLDER [--only PART...] [--plots FOLDER] [--paper-schedule]

Each seed draws its own split. The figures are of arxiv_cs6. Without `--paper-schedule` (up to 500 epochs at
3e-4, which takes hours), the paper's variants train for a few epochs at a higher rate.
"""

import argparse
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.quality.labelled_corpora import LabelledCorpus, Outcome, Split, arxiv_corpus, venue_corpus
from benchmarks.record import record
from conceptatlas_ml.maps.learning import PAPER_SCHEDULE
from conceptatlas_ml.maps.occurrences import Indices
from conceptatlas_ml.maps.training import Schedule

SEEDS = (0, 1, 2)
SHORT_SCHEDULE = Schedule(epochs=2, learning_rate=2e-3, batch_size=32, decays=True)
SHARES_OF_LABELS = (0.001, 0.003, 0.01, 0.03, 0.1)
FEW_LABEL_METHODS = ("default", "TextRank", "top-phrases", "SVM", "MiniLM")
VARIANTS = ("init", "path", "neigh", "var")
# Each method's row, and the accuracies in the paper's table 3 on its own corpora: NYT, AMiner and Yelp.
ROWS = {
    "default": ("Default maps", ""),
    "default-concepts": ("Their concepts alone", ""),
    "init": ("`init`", "93.65, 66.76, 80.15"),
    "path": ("`path`", "95.26, 68.23, 80.86"),
    "neigh": ("`neigh`", "95.34, 68.53, 80.92"),
    "var": ("`var`", "95.46, 68.37, 80.98"),
    "top-phrases": ("Top phrases (paper: AutoPhrase)", "92.42, 59.63, 72.66"),
    "TextRank": ("TextRank's maps", "89.48, 57.47, 70.25"),
    "SVM": ("Whole text: TF-IDF and SVM", ""),
    "MiniLM": ("Whole text: MiniLM (paper: BERT)", "97.54, 73.62, 85.34"),
}
NOT_RUN = {
    "doc2graph": "90.81, 67.06, 79.89",
    "CMB-MDS": "87.68, 51.93, 65.63",
    "Bi-LSTM": "87.52, 59.32, 78.46",
}
PLOTS = ("few-labels", "sizes")
LARGEST_SIZES = (10, 20, 30)
_LEAST_UPDATES = 250
# The sizes settle early, so a part of the training documents will do for them.
_DOCUMENTS_FOR_SIZES = 3000

Method = Callable[[Split], Outcome]


def methods(corpus: LabelledCorpus, schedule: Schedule) -> dict[str, Method]:
    def trained(variant: str, split: Split) -> Outcome:
        updates = math.ceil(len(split.training) / schedule.batch_size)
        long_enough = replace(schedule, epochs=max(schedule.epochs, math.ceil(_LEAST_UPDATES / updates)))
        return corpus.by_paper_model(variant, corpus.graphs["paper"], split, long_enough)

    return {
        "default": corpus.by_default_maps,
        "default-concepts": corpus.by_default_concepts,
        "TextRank": partial(corpus.by_predictor, corpus.graphs["TextRank"]),
        "top-phrases": partial(corpus.by_predictor, corpus.graphs["top phrases"]),
        "SVM": corpus.by_svm,
        "MiniLM": corpus.by_minilm,
        **{variant: partial(trained, variant) for variant in VARIANTS},
    }


def accuracies(corpus: LabelledCorpus, method: Method, share_of_labels: float = 1.0) -> list[float]:
    splits = [corpus.split(seed, share_of_labels) for seed in SEEDS]
    return [100 * float(np.mean(method(split).predicted == corpus.truth[split.test])) for split in splits]


def table_cell(corpus: LabelledCorpus, name: str, schedule: Schedule) -> str:
    scores = accuracies(corpus, methods(corpus, schedule)[name])
    return f"{np.mean(scores):.1f} ± {np.std(scores, ddof=1):.1f}"


def label_efficiency(corpus: LabelledCorpus, schedule: Schedule) -> dict[str, list[float]]:
    print(f"\n{corpus.name}: accuracy (%) by share of the training labels")
    print(" " * 24 + "".join(f"{share:7.2%}" for share in SHARES_OF_LABELS))
    curves = {}
    for name in FEW_LABEL_METHODS:
        method = methods(corpus, schedule)[name]
        curves[name] = [float(np.mean(accuracies(corpus, method, share))) for share in SHARES_OF_LABELS]
        print(f"{name:24}" + "".join(f"{score:7.1f}" for score in curves[name]), flush=True)
    return curves


def flexible_sizes(corpus: LabelledCorpus, schedule: Schedule) -> dict[int, Indices]:
    split = corpus.split(SEEDS[0])
    split = replace(split, training=split.training[:_DOCUMENTS_FOR_SIZES], validation=split.validation[:0])
    few_epochs = replace(schedule, epochs=SHORT_SCHEDULE.epochs)
    sizes = {}
    for largest in LARGEST_SIZES:
        found = corpus.by_paper_model("var", corpus.graphs["paper"], split, few_epochs, largest).sizes
        assert found is not None
        sizes[largest] = found
        correlation = np.corrcoef(found, corpus.graphs["paper"].sizes[split.test])[0, 1] if found.std() else 0
        print(
            f"{corpus.name}: var's maps of at most {largest}, quartiles {np.percentile(found, [0, 25, 50, 75, 100])}, "
            f"correlation with the initial graph's size {correlation:.2f}",
            flush=True,
        )
    return sizes


def plot_label_efficiency(curves: dict[str, list[float]], path: Path) -> None:
    figure = Figure((6.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, scores in curves.items():
        axes.plot(
            SHARES_OF_LABELS, scores, marker="o", label=name, linewidth=2.5 if name == "default" else 1.2
        )
    axes.set(xscale="log", xlabel="Share of the training labels", ylabel="Test accuracy (%)")
    axes.set_xticks(SHARES_OF_LABELS, [f"{100 * share:g}%" for share in SHARES_OF_LABELS])
    axes.legend(frameon=False)
    figure.savefig(path, dpi=90)


def plot_sizes(sizes: dict[int, Indices], path: Path) -> None:
    figure = Figure((6.5, 3), layout="constrained")
    axes = figure.subplots()
    bins = np.arange(max(LARGEST_SIZES) + 1) + 0.5
    axes.hist(list(sizes.values()), bins.tolist(), density=True, label=[f"at most {size}" for size in sizes])
    axes.set(xlabel="Concepts in a map of var", ylabel="Share of test documents")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*ROWS, *PLOTS], default=[*ROWS, *PLOTS])
    parser.add_argument("--plots", type=Path, default=Path(), help="the folder for the two figures")
    parser.add_argument("--paper-schedule", action="store_true")
    given = parser.parse_args()
    schedule = PAPER_SCHEDULE if given.paper_schedule else SHORT_SCHEDULE
    given.plots.mkdir(parents=True, exist_ok=True)
    arxiv, venues = arxiv_corpus(given.data), venue_corpus(given.data)
    rows = [
        [label, table_cell(arxiv, name, schedule), table_cell(venues, name, schedule), published]
        for name, (label, published) in ROWS.items()
        if name in given.only
    ]
    record(
        "map_classification",
        title="GT-D2G's table 3",
        method=f"Accuracy of classifying through maps, with its deviation over {len(SEEDS)} splits, on "
        f"{len(arxiv.texts):,} arXiv abstracts and {len(venues.texts):,} from six venues. The corpora of Lu et al. "
        "(2021) are not available, so compare orders only. Their variants train here for a few epochs.",
        columns={"Method": "", "arXiv": "s", "Venues": "s", "Paper: NYT, AMiner, Yelp": "s"},
        rows=[*rows, *([name, None, None, published] for name, published in NOT_RUN.items())],
        seen_in_tuning="partly",
        trial=given.paper_schedule or not ROWS.keys() <= set(given.only),
    )
    if "few-labels" in given.only:
        plot_label_efficiency(label_efficiency(arxiv, schedule), given.plots / "label-efficiency.png")
    if "sizes" in given.only:
        plot_sizes(flexible_sizes(arxiv, schedule), given.plots / "flexible-sizes.png")


if __name__ == "__main__":
    main()
