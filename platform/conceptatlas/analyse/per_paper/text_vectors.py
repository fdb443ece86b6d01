"""A vector for each of one shard's documents."""

import numpy as np

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import ServiceError
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.documents import running_text
from conceptatlas_ml.vectors.encoder import Encoder, EncoderUnavailableError, load_encoder


def run(inputs: Inputs, settings: Settings) -> Outputs:
    encoder = encoder_of_a_build()
    documents = inputs.one("documents").table("documents", ["title", "abstract", "text"]).to_pylist()
    vectors = encoder.encode([running_text(**document) for document in documents])
    return {"vectors.npy": vectors.astype(np.float16), "signature.npy": encoder.signature}


def encoder_of_a_build() -> Encoder:
    try:
        return load_encoder()
    except EncoderUnavailableError as error:
        raise ServiceError(str(error)) from error
