"""Which lessons and which schedule each variant learns by."""

import math
from dataclasses import dataclass, replace

from conceptatlas_ml.maps.batches import Batcher
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import default_graphs, paper_graphs
from conceptatlas_ml.maps.lessons import Lesson, title_lesson
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.maps.occurrences import Indices, Numbers
from conceptatlas_ml.maps.training import Schedule, train
from conceptatlas_ml.vectors.word_vectors import WordVectors

PAPER_SCHEDULE = Schedule()
TOPIC_SCHEDULE = Schedule(
    epochs=2,
    learning_rate=3e-3,
    first_temperature=1,
    class_weight=0.1,
    coverage_weight=0.01,
    length_weight=0.01,
    decays=True,
)
POINTER_SCHEDULE = replace(TOPIC_SCHEDULE, epochs=1, class_weight=1.0)
PREDICTOR_SCHEDULE = replace(POINTER_SCHEDULE, epochs=4, only_the_predictor=True)
# However few the documents, a predictor needs this many updates.
_LEAST_UPDATES = 80
# Many epochs on fewer would fit the pointer to them, and spoil every other document's map.
_LEAST_TO_GUIDE_THE_POINTER = 900


@dataclass(frozen=True)
class Supervision:
    """The weak labels, and the documents that train and validate."""

    # Documents by classes: a user's labels, or else the topics' shares.
    classes: Numbers
    training: Indices
    validation: Indices
    labels: tuple[str, ...] = ()


def learn_default_model(
    candidates: Candidates,
    vectors: WordVectors,
    supervision: Supervision,
    size: int = 10,
    seed: int = 0,
    device: str = "cpu",
) -> MapModel:
    """The starter weights, fine-tuned."""
    classes = supervision.classes
    model = MapModel(
        starter_weights(), "default", size, vectors.dimensions, classes.shape[1], supervision.labels
    )
    if not supervision.labels:
        titles = title_lesson(candidates, vectors, supervision.training, classes)
        validation = replace(titles, documents=supervision.validation)
        return train(model, [titles], validation, TOPIC_SCHEDULE, seed, device)

    # The predictor will be asked about whole documents, so it learns from those.
    whole = Lesson(Batcher(default_graphs(candidates), vectors), supervision.training, classes)
    validation = replace(whole, documents=supervision.validation)
    if len(supervision.training) >= _LEAST_TO_GUIDE_THE_POINTER:
        titles = title_lesson(candidates, vectors, supervision.training, classes)
        model = train(model, [titles, whole], validation, POINTER_SCHEDULE, seed, device)
    return train(model, [whole], validation, predictor_schedule(len(supervision.training)), seed, device)


def predictor_schedule(documents: int) -> Schedule:
    """For a predictor to learn from finished maps."""
    updates = math.ceil(documents / PREDICTOR_SCHEDULE.batch_size)
    epochs = max(math.ceil(_LEAST_UPDATES / updates), PREDICTOR_SCHEDULE.epochs)
    return replace(PREDICTOR_SCHEDULE, epochs=epochs, patience=max(epochs // 2, 3))


def learn_paper_model(
    variant: str,
    candidates: Candidates,
    vectors: WordVectors,
    supervision: Supervision,
    size: int = 10,
    seed: int = 0,
    device: str = "cpu",
) -> MapModel:
    """From random weights, by the paper's losses alone."""
    model = MapModel({}, variant, size, vectors.dimensions, supervision.classes.shape[1], supervision.labels)
    lesson = Lesson(Batcher(paper_graphs(candidates), vectors), supervision.training, supervision.classes)
    return train(
        model, [lesson], replace(lesson, documents=supervision.validation), PAPER_SCHEDULE, seed, device
    )
