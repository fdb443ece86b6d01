"""The two labelled corpora, parsed once, and each way of classifying them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.quality import baseline_maps
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps import learning
from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.initial_graph import InitialGraphs, default_graphs, paper_graphs, read_candidates
from conceptatlas_ml.maps.lessons import Lesson
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.occurrences import Indices, Numbers
from conceptatlas_ml.maps.picking import picker
from conceptatlas_ml.maps.training import Schedule, train
from conceptatlas_ml.phrases.lexicon import learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.vectors.word_classes import with_class_evidence
from conceptatlas_ml.vectors.word_vectors import WordVectors
from conceptatlas_ml.vectors.word_vectors_learning import count_known_words, learn_word_vectors

VENUES = ("WMT", "BioNLP", "SIGDIAL", "INLG", "BEA", "WASSA")


@dataclass(frozen=True)
class Split:
    training: Indices
    validation: Indices
    test: Indices
    seed: int


@dataclass(frozen=True)
class Outcome:
    """For each test document."""

    predicted: Indices
    sizes: Indices | None = None


class LabelledCorpus:
    def __init__(self, name: str, texts: list[str], labels: list[str]) -> None:
        self.name, self.texts = name, texts
        self.labels = tuple(sorted(set(labels)))
        self.truth = np.array([self.labels.index(label) for label in labels])
        parses = parse_texts(texts)
        lexicon = learn_lexicon([parses])
        self._plain_vectors = learn_word_vectors([parses["words"]])
        self._counts = count_known_words([parses["words"]], self._plain_vectors)
        self._vectors: dict[bytes, WordVectors] = {}
        self._default_models: dict[bytes, MapModel] = {}
        self.phrases = read_candidates(find_mentions(parses, texts, lexicon), texts, lexicon)
        every_kind = read_candidates(find_mentions(parses, texts, lexicon, all_kinds=True), texts, lexicon)
        self.graphs = {
            "default": default_graphs(self.phrases),
            "paper": paper_graphs(every_kind),
            "TextRank": baseline_maps.textrank_maps(baseline_maps.word_candidates(parses, texts, lexicon)),
            "top phrases": baseline_maps.top_phrase_maps(self.phrases),
        }

    def split(self, seed: int, share_of_labels: float = 1.0) -> Split:
        """80% to train, 10% to validate and 10% to test. With few labels, none are spent on validation."""
        order = np.random.default_rng(seed).permutation(len(self.texts))
        test, validation, training = np.split(order, [len(order) // 10, len(order) // 5])
        if share_of_labels < 1:
            return Split(
                training[: max(round(share_of_labels * len(training)), 2)], validation[:0], test, seed
            )
        return Split(training, validation, test, seed)

    def vectors(self, split: Split) -> WordVectors:
        """The same for every kind of map. They know the training labels only."""
        key, training = split.training.tobytes(), split.training
        if key not in self._vectors:
            self._vectors[key] = with_class_evidence(
                self._plain_vectors, self._counts[training], self.truth[training]
            )
        return self._vectors[key]

    def by_default_maps(self, split: Split) -> Outcome:
        return self._outcome(self._default_model(split), self.graphs["default"], split)

    def by_default_concepts(self, split: Split) -> Outcome:
        """The default's choice of concepts, given no more than the baseline maps are."""
        graphs, pick = self.graphs["default"], picker(self._default_model(split))
        batcher, chosen = Batcher(graphs, self.vectors(split)), []
        for group in batcher.groups(np.arange(len(graphs)), 128):
            places = pick(batcher.batch(group)).places
            chosen.append((graphs.offsets[group, None] + places)[places >= 0])
        return self.by_predictor(
            baseline_maps.linked(self.phrases, graphs.nodes[np.concatenate(chosen)]), split
        )

    def by_predictor(self, graphs: InitialGraphs, split: Split) -> Outcome:
        """For as many epochs as the default's predictor has in all."""
        schedule = learning.predictor_schedule(len(split.training))
        return self.by_paper_model("init", graphs, split, replace(schedule, epochs=schedule.epochs + 2))

    def by_paper_model(
        self, variant: str, graphs: InitialGraphs, split: Split, schedule: Schedule, size: int = 10
    ) -> Outcome:
        """With `init`, the predictor alone reads the graphs."""
        lesson = Lesson(
            Batcher(graphs, self.vectors(split)), split.training, self._supervision(split).classes
        )
        untrained = MapModel({}, variant, size, self.vectors(split).dimensions, len(self.labels), self.labels)
        model = train(untrained, [lesson], replace(lesson, documents=split.validation), schedule, split.seed)
        return self._outcome(model, graphs, split)

    def by_svm(self, split: Split) -> Outcome:
        from sklearn.svm import LinearSVC

        return self._tuned(lambda cost: LinearSVC(C=cost, random_state=0), self._tf_idf, split)

    def by_minilm(self, split: Split) -> Outcome:
        from sklearn.linear_model import LogisticRegression

        return self._tuned(lambda cost: LogisticRegression(C=10 * cost, max_iter=300), self._minilm, split)

    def _default_model(self, split: Split) -> MapModel:
        key = split.training.tobytes()
        if key not in self._default_models:
            self._default_models[key] = learning.learn_default_model(
                self.phrases, self.vectors(split), self._supervision(split), seed=split.seed
            )
        return self._default_models[key]

    def _outcome(self, model: MapModel, graphs: InitialGraphs, split: Split) -> Outcome:
        pick, batcher, documents = picker(model), Batcher(graphs, self.vectors(split)), split.test
        predicted, sizes = np.zeros((2, len(graphs)), np.int64)
        for group in batcher.groups(documents, 128):
            picks = pick(batcher.batch(group))
            predicted[group] = picks.chances.argmax(axis=1)
            sizes[group] = (picks.places >= 0).sum(axis=1)
        return Outcome(predicted[documents], sizes[documents])

    def _supervision(self, split: Split) -> learning.Supervision:
        return learning.Supervision(
            np.eye(len(self.labels))[self.truth], split.training, split.validation, self.labels
        )

    def _tuned(self, classifier: Callable[[float], Any], features: Numbers, split: Split) -> Outcome:
        if len(set(self.truth[split.training])) == 1:
            return Outcome(np.full(len(split.test), self.truth[split.training[0]]))
        costs = (0.3, 1.0, 3.0) if len(split.validation) else (1.0,)
        fitted = [
            classifier(cost).fit(features[split.training], self.truth[split.training]) for cost in costs
        ]
        if len(fitted) > 1:
            fitted.sort(
                key=lambda each: -each.score(features[split.validation], self.truth[split.validation])
            )
        return Outcome(fitted[0].predict(features[split.test]))

    @cached_property
    def _tf_idf(self) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer

        return TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english").fit_transform(self.texts)

    @cached_property
    def _minilm(self) -> Numbers:
        from conceptatlas_ml.vectors.encoder import load_encoder

        return load_encoder().encode(self.texts)


def arxiv_corpus(data: Path) -> LabelledCorpus:
    papers = sorted(
        read_sources([data / "labelled" / "arxiv_cs6.jsonl.gz"]).documents, key=lambda paper: paper.id
    )
    texts = [running_text(paper.title, paper.abstract, paper.text) for paper in papers]
    return LabelledCorpus("arxiv_cs6", texts, [paper.label for paper in papers])


def venue_corpus(data: Path) -> LabelledCorpus:
    papers = sorted(read_sources([data / "acl"]).documents, key=lambda paper: paper.id)
    papers = [paper for paper in papers if paper.abstract and paper.venue in VENUES]
    texts = [running_text(paper.title, paper.abstract) for paper in papers]
    return LabelledCorpus("six venues", texts, [paper.venue for paper in papers])
