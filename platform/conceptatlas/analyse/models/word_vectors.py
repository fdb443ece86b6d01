"""The word vectors that the map model reads: the user's, or else learned from the corpus and its labels."""

import numpy as np

from conceptatlas.analyse.models.stored_models import vector_outputs
from conceptatlas.analyse.models.supervision import LEAST_FOR_TOPICS, Pool, training_pool
from conceptatlas.analyse.models.vector_files import read_word_vectors
from conceptatlas.analyse.phrase_counts import is_english
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.vectors.word_classes import with_class_evidence
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS, WordVectors
from conceptatlas_ml.vectors.word_vectors_learning import count_known_words, learn_word_vectors


def run(inputs: Inputs, settings: Settings) -> Outputs:
    pool = training_pool(inputs, settings["variant"], settings["seed"]).sample()
    is_needed = pool.kind != "none"
    if "word_vectors_file" in inputs:
        with inputs.one("word_vectors_file").reading("file") as path:
            given = path
        unused = (
            f"The word vectors are not used: with no labels and under {LEAST_FOR_TOPICS:,} English abstracts, "
            "maps come from the starter weights, which read none."
        )
        vectors = read_word_vectors(given, "The word vectors file")
        return {**vector_outputs(vectors, "file"), "warnings.json": [] if is_needed else [unused]}
    if not is_needed:
        return vector_outputs(NO_VECTORS, "none")
    shards = (
        parses.table("parses", ["words"])["words"].take(np.flatnonzero(is_english(parses)))
        for parses in inputs.each("parses")
    )
    vectors = learn_word_vectors(shards, settings["seed"])
    return vector_outputs(_with_labels(vectors, inputs, pool) if pool.kind == "labels" else vectors, "corpus")


def _with_labels(vectors: WordVectors, inputs: Inputs, pool: Pool) -> WordVectors:
    """They learn nothing from the documents that will validate the model."""
    trains = np.flatnonzero(~pool.validates())
    trains = trains[np.argsort(pool.shards[trains], kind="stable")]
    shards = (
        parses.table("parses", ["words"])["words"].take(pool.rows[trains[pool.shards[trains] == shard]])
        for shard, parses in enumerate(inputs.each("parses"))
    )
    return with_class_evidence(vectors, count_known_words(shards, vectors), pool.classes()[1][trains])
