"""The map model and its word vectors, as files of an artifact."""

from dataclasses import fields
from functools import lru_cache

import numpy as np
import pyarrow as pa

from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.vectors.word_vectors import WordVectors


def vector_outputs(vectors: WordVectors, source: str) -> Outputs:
    return {
        "words.parquet": pa.table({"word": pa.array(vectors.words, pa.string())}),
        "vectors.npy": vectors.matrix.astype(np.float16),
        "summary.json": {"source": source, "words": len(vectors.words), "dimensions": vectors.dimensions},
    }


def load_vectors(artifact: Artifact) -> WordVectors:
    return WordVectors(artifact.table("words")["word"].to_pylist(), artifact.array("vectors"))


def model_outputs(model: MapModel, supervision: str, documents: int) -> Outputs:
    shape = {field.name: getattr(model, field.name) for field in fields(model) if field.name != "weights"}
    return {
        "weights.safetensors": model.weights,
        "model.json": shape,
        "summary.json": {"variant": model.variant, "supervision": supervision, "documents": documents},
    }


@lru_cache(maxsize=1)
def load_translator(model: Artifact, vectors: Artifact, device: str = "cpu") -> Translator:
    shape = model.json("model")
    loaded = MapModel(model.arrays("weights"), **shape | {"labels": tuple(shape["labels"])})
    return Translator(loaded, load_vectors(vectors), device)
