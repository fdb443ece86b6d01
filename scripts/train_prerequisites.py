"""Fit the prerequisite model that ships in `conceptatlas_ml/dependencies/coefficients.json`.

    python -m scripts.train_prerequisites DATA_FOLDER --anthology ATLAS --arxiv ATLAS

The atlases are those of the ACL Anthology and of arxiv_cs6. Of the Anthology, only papers from 2016 on count.
"""

import argparse
import json
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.prerequisite_labels import LabelledSet, model_labels, read_set
from conceptatlas.concept_usage import concept_usage, is_english, mentions_in
from conceptatlas.corpus import Corpus
from conceptatlas.names import Names
from conceptatlas.snapshot import Snapshots
from conceptatlas_ml.dependencies import model
from conceptatlas_ml.dependencies.between_concepts import ConceptPairs
from conceptatlas_ml.dependencies.cues import phrasing_of
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.dependencies.features import Statistics
from conceptatlas_ml.dependencies.model import Model, Scorer
from conceptatlas_ml.dependencies.traits import Features

OPENLY_LICENSED_FROM = 2016
# Samples of the Anthology teach the model what a small library looks like. The last also serves without years.
SAMPLE_SIZES = (200, 2500, 700)
NETWORKS, UNITS = 4, 16
NETWORK_SHARE = 0.6
# Log-odds added to two fitted coefficients, for what the labels cannot teach.
PRIORS = {
    # The Anthology seldom holds the paper that defined a concept, but a library of classics does.
    "first_papers": 4.0,
    # Of two right prerequisites, a lecturer names the better known.
    "rarer": -0.3,
}
NEGATIVES_KEPT = 0.25
# Beside LectureBank, where a few very general prerequisites make up half of the pairs.
MODEL_LABEL_WEIGHT = 0.5


@dataclass(frozen=True)
class Examples:
    features: Features
    true: Mask
    weights: Values
    # The ids of each pair's two concepts.
    ends: NDArray[np.str_]

    @classmethod
    def of(
        cls, pairs: Edges, features: Features, statistics: Statistics, weights: Values | float = 1
    ) -> "Examples":
        ids = statistics.usage.ids
        ends = np.array([[ids[a], ids[b]] for a, b in zip(pairs.source, pairs.target, strict=True)]).reshape(
            -1, 2
        )
        return cls(features, pairs.weight == 1, weights * np.ones(len(pairs)), ends)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        features = {
            name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features
        }
        true, weights, ends = zip(*((part.true, part.weights, part.ends) for part in parts), strict=True)
        return cls(features, np.concatenate(true), np.concatenate(weights), np.concatenate(ends))

    def take(self, kept: Mask) -> "Examples":
        features = {name: values[kept] for name, values in self.features.items()}
        return Examples(features, self.true[kept], self.weights[kept], self.ends[kept])

    def ends_among(self, ids: Collection[str]) -> Rows:
        """For each pair, how many of its two concepts are among these."""
        return np.asarray(np.isin(self.ends, list(ids)).sum(axis=1))


def statistics_of(corpus: Corpus, papers: Mask) -> Statistics:
    texts = corpus.column("texts", "text").to_pylist()
    phrasing = phrasing_of(mentions_in(corpus, papers), texts, corpus.summary["concepts"])
    return Statistics(concept_usage(corpus, papers, phrasing))


def views(anthology: Corpus, arxiv: Corpus) -> Iterator[tuple[Statistics, Edges]]:
    """The statistics to learn from, each with the model's labels. The first is the Anthology's."""
    labels = model_labels("train", Names(anthology))
    recent = is_english(anthology) & (anthology.array("documents", "year") >= OPENLY_LICENSED_FROM)
    yield statistics_of(anthology, recent), labels
    for size in SAMPLE_SIZES:
        drawn = np.random.default_rng(size).random(len(recent)) < size / recent.sum()
        sample = statistics_of(anthology, recent & drawn)
        yield sample, labels
    yield Statistics(replace(sample.usage, years=np.full(len(recent), np.nan))), labels
    yield statistics_of(arxiv, is_english(arxiv)), model_labels("train", Names(arxiv))


def direct_examples(statistics: Statistics, labels: Edges) -> Examples:
    candidates = ConceptPairs(statistics)
    pairs = labels.take(np.isin(labels.keys(), candidates.pairs.keys()))
    # People ask most about the commonest concepts.
    asked_about = np.clip(np.log10(statistics.usage.papers[pairs.source]), 1, 3) ** 2 / 3
    return Examples.of(pairs, candidates.features_of(pairs), statistics, asked_about)


def needed_examples(statistics: Statistics, labels: Edges) -> Examples:
    """The right pairs, against the same pairs reversed and with their ends shuffled."""
    papers = statistics.usage.papers
    right = labels.take((labels.weight == 1) & (papers[labels.source] > 0) & (papers[labels.target] > 0))
    random = np.random.default_rng(0)
    shuffled = [replace(right, target=random.permutation(ends)) for ends in (right.target, right.source)]
    wrong = Edges.joined([right.reversed(), *shuffled])
    wrong = wrong.take(~np.isin(wrong.keys(), right.keys()) & (wrong.source != wrong.target))
    pairs = Edges.joined([right, wrong.weighing(np.zeros(len(wrong)))])
    return Examples.of(pairs, statistics.remote_features(pairs), statistics, MODEL_LABEL_WEIGHT)


def lecturebank_examples(statistics: Statistics, labelled: LabelledSet) -> Examples:
    kept = labelled.true | (np.random.default_rng(0).random(len(labelled.true)) < NEGATIVES_KEPT)
    pairs = labelled.in_atlas().take(kept)
    return Examples.of(pairs, statistics.remote_features(pairs), statistics, 1 + 2 * pairs.weight)


def fit_linear(examples: Examples, inverse_penalty: float) -> Scorer:
    columns = [values.astype(float) for values in examples.features.values()]
    means, scales = [float(c.mean()) for c in columns], [max(float(c.std()), 0.01) for c in columns]
    scorer = Scorer(list(examples.features), means, scales, [], 0.0)
    fitted = LogisticRegression(C=inverse_penalty, max_iter=500)
    fitted.fit(scorer.standardised(examples.features), examples.true, sample_weight=examples.weights)
    return replace(scorer, weights=fitted.coef_[0].tolist(), bias=float(fitted.intercept_[0]))


def fit_needed(examples: Examples) -> Scorer:
    return fit_linear(examples, 0.03)


def fit_direct(examples: Examples) -> Scorer:
    """The mean log-odds of a regression, which carries over to other corpora best, and of small networks."""
    linear = fit_linear(examples, 0.03)
    values, part = linear.standardised(examples.features), NETWORK_SHARE / NETWORKS
    units, bias = [], (1 - NETWORK_SHARE) * linear.bias
    for seed in range(NETWORKS):
        network = MLPClassifier((UNITS,), alpha=1.0, max_iter=40, learning_rate_init=0.005, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(values, examples.true, sample_weight=examples.weights)
        (inner, outer), (inner_bias, outer_bias) = network.coefs_, network.intercepts_
        rows = np.column_stack([inner.T, inner_bias, part * outer])
        # The penalty switches some units off altogether.
        units += rows[np.abs(rows[:, -1]) > 1e-3].tolist()
        bias += part * float(outer_bias[0])
    weights = [(1 - NETWORK_SHARE) * weight for weight in linear.weights]
    for name, prior in PRIORS.items():
        place = linear.features.index(name)
        weights[place] += prior * linear.scales[place]
    return replace(linear, weights=weights, bias=bias, units=units)


def training_examples(data: Path, anthology: Corpus, arxiv: Corpus) -> tuple[Examples, Examples]:
    """For `needed` and for `direct`. No model label joins two LectureBank concepts, so that it can test edges."""
    lecturebank = read_set(data / "prerequisites" / "lecturebank", Names(anthology))
    ids = anthology.column("concepts", "id").take(lecturebank.concepts).to_pylist()
    from_lecturebank: list[Examples] = []
    needed, direct = [], []
    for statistics, labels in views(anthology, arxiv):
        from_lecturebank = from_lecturebank or [lecturebank_examples(statistics, lecturebank)]
        needed.append(needed_examples(statistics, labels))
        direct.append(direct_examples(statistics, labels))
    needed, direct = ([part.take(part.ends_among(ids) < 2) for part in parts] for parts in (needed, direct))
    return Examples.joined(from_lecturebank + needed), Examples.joined(direct)


def write_model(fitted: Model, path: Path) -> None:
    rounded = json.loads(json.dumps(asdict(fitted)), parse_float=lambda number: round(float(number), 4))
    path.write_text(json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--anthology", type=Path, required=True)
    parser.add_argument("--arxiv", type=Path, required=True)
    parser.add_argument("--target", type=Path, default=Path(model.__file__).with_name("coefficients.json"))
    arguments = parser.parse_args()
    anthology, arxiv = (Snapshots(atlas).current().corpus for atlas in (arguments.anthology, arguments.arxiv))
    needed, direct = training_examples(arguments.data, anthology, arxiv)
    write_model(Model(fit_needed(needed), fit_direct(direct)), arguments.target)
    print(f"Wrote {arguments.target}, from {len(needed.true):,} and {len(direct.true):,} pairs.")


if __name__ == "__main__":
    main()
