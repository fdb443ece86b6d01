"""The word vectors that the map model reads: the user's, or else learned from the corpus and its labels."""

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.models.samples import sampled_rows, share_with
from conceptatlas.analyse.models.stored_models import vector_outputs
from conceptatlas.analyse.models.supervision import LEAST_FOR_TOPICS, training_pool
from conceptatlas.analyse.models.vector_files import read_word_vectors
from conceptatlas.analyse.shard_inputs import Rows, parsed_texts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.vectors.word_classes import with_class_evidence
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS
from conceptatlas_ml.vectors.word_vectors_learning import count_known_words, learn_word_vectors

# Labels are predicted from the vectors, where a map only leans on them.
MOST_WORDS, MOST_WORDS_WITH_LABELS = 4_000_000, 10_000_000


def run(inputs: Inputs, settings: Settings) -> Outputs:
    pool = training_pool(inputs, settings["variant"], settings["seed"])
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
    shards = list(zip(inputs.each("parses"), inputs.each("documents"), strict=True))
    share = share_with(MOST_WORDS_WITH_LABELS if pool.kind == "labels" else MOST_WORDS, inputs.each("parses"))
    sample = (_words(*shard, sampled_rows(*shard, share, settings["seed"])) for shard in shards)
    vectors = learn_word_vectors(sample, settings["seed"])
    if pool.kind == "labels":
        # They learn nothing from the documents that will validate the model.
        trains = np.flatnonzero(~pool.validates())
        trains = trains[np.argsort(pool.shards[trains], kind="stable")]
        labelled = (
            _words(*shard, pool.rows[trains[pool.shards[trains] == number]])
            for number, shard in enumerate(shards)
        )
        vectors = with_class_evidence(
            vectors, count_known_words(labelled, vectors), pool.classes()[1][trains]
        )
    return vector_outputs(vectors, "corpus")


def _words(parses: Artifact, documents: Artifact, rows: Rows) -> pa.ChunkedArray:
    return parsed_texts(parses, documents, rows)[0]["words"]
