"""Fit the prerequisite model that ships in `conceptatlas_ml/dependencies/coefficients.json`.

    python -m scripts.train.prerequisites DATA_FOLDER --anthology ATLAS --arxiv ATLAS --example ATLAS

The atlases are those of the ACL Anthology, arxiv_cs6 and the example corpus. Of the Anthology, only papers
from 2016 on count. It needs the `benchmarks` extra.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LogisticRegression

from conceptatlas.analyse.corpus.concept_usage import is_english
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.dependencies.learned import model
from conceptatlas_ml.dependencies.learned.between_concepts import ConceptPairs
from conceptatlas_ml.dependencies.learned.consensus import consensus
from conceptatlas_ml.dependencies.learned.model import Model, Regression, Trees
from conceptatlas_ml.dependencies.learned.traits import Features
from scripts.train.prerequisite_examples import (
    Examples,
    Teaching,
    direct_examples,
    level_examples,
    library_of,
    needed_examples,
)

INVERSE_PENALTY = 0.05
# Chosen on three folds of the training concepts.
BOOSTING = {
    "iterations": 600,
    "depth": 6,
    "learning_rate": 0.05,
    "l2_leaf_reg": 20,
    "border_count": 24,
    "rsm": 0.25,
    "bootstrap_type": "Bernoulli",
    "subsample": 0.6,
    "boosting_type": "Plain",
    "leaf_estimation_iterations": 1,
}


def fit_regression(examples: Examples) -> Regression:
    columns = [values.astype(float) for values in examples.features.values()]
    means, scales = [float(c.mean()) for c in columns], [max(float(c.std()), 0.01) for c in columns]
    scorer = Regression(list(examples.features), means, scales, [], 0.0)
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=500)
    fitted.fit(scorer.standardised(examples.features), examples.true, sample_weight=examples.weights)
    return replace(scorer, weights=fitted.coef_[0].tolist(), bias=float(fitted.intercept_[0]))


def fit_level(examples: Examples, traits: Features) -> Regression:
    """Fitted to differences, but applied to one concept's traits, so it is centred on those of real concepts."""
    return replace(fit_regression(examples), means=[float(values.mean()) for values in traits.values()])


def fit_trees(examples: Examples) -> Trees:
    from catboost import CatBoostClassifier

    fitted = CatBoostClassifier(**BOOSTING, thread_count=1, verbose=False, allow_writing_files=False)
    values = np.array(list(examples.features.values()), dtype=np.float32).T
    fitted.fit(values, examples.true, sample_weight=examples.weights)
    with TemporaryDirectory() as folder:
        fitted.save_model(f"{folder}/trees.json", format="json")
        trees = json.loads(Path(folder, "trees.json").read_text(encoding="utf-8"))["oblivious_trees"]
    return Trees(
        list(examples.features),
        [[split["float_feature_index"] for split in tree["splits"]] for tree in trees],
        [[split["border"] for split in tree["splits"]] for tree in trees],
        [tree["leaf_values"] for tree in trees],
    )


def fit_model(teaching: Teaching, example: Corpus) -> Model:
    classics = library_of(example, is_english(example), 1.5)
    libraries = [teaching.anthology, teaching.arxiv, classics, *teaching.other_shapes()]
    candidates = [(library, ConceptPairs(library.statistics)) for library in libraries]
    first = fit_regression(
        teaching.allowed(
            [direct_examples(library, each.pairs, each.features) for library, each in candidates]
        )
    )
    second_looks = []
    for library, each in candidates:
        scored = each.pairs.weighing(first.probability(each.features))
        features = each.features | consensus(scored, library.statistics.usage.concepts)
        second_looks.append(direct_examples(library, each.pairs, features))
    prerequisites = teaching.anthology.right.target
    level = fit_level(
        teaching.allowed([level_examples(library) for library in libraries]),
        {name: values[prerequisites] for name, values in teaching.anthology.statistics.traits.items()},
    )
    return Model(
        fit_regression(needed_examples(teaching)), first, fit_trees(teaching.allowed(second_looks)), level
    )


def write_model(fitted: Model, path: Path) -> None:
    rounded = json.loads(json.dumps(asdict(fitted)), parse_float=lambda number: round(float(number), 4))
    path.write_text(json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    names = ("anthology", "arxiv", "example")
    for name in names:
        parser.add_argument(f"--{name}", type=Path, metavar="ATLAS", required=True)
    parser.add_argument("--target", type=Path, default=Path(model.__file__).with_name("coefficients.json"))
    arguments = parser.parse_args()
    anthology, arxiv, example = (Snapshots(getattr(arguments, name)).current().corpus for name in names)
    write_model(fit_model(Teaching(arguments.data, anthology, arxiv), example), arguments.target)
    print(f"Wrote {arguments.target}.")


if __name__ == "__main__":
    main()
