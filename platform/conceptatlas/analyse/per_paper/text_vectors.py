"""The encoder's vectors of one shard's documents: of all, or of an even sample from which the rest are estimated."""

import math
import os

import numpy as np

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import ServiceError
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.documents import running_text
from conceptatlas_ml.vectors.encoder import EncoderUnavailableError, load_encoder

# A few added papers cost nothing to encode, and may be on a subject that the sample lacks.
LEAST_SAMPLE = 20
_MOST_THREADS = 4


def run(inputs: Inputs, settings: Settings) -> Outputs:
    try:
        encoder = load_encoder()
    except EncoderUnavailableError as error:
        raise ServiceError(str(error)) from error
    documents = inputs.one("documents").table("documents", ["title", "abstract", "text"])
    size = len(documents)
    count = min(size, max(LEAST_SAMPLE, math.ceil(settings["share"] * size)))
    encoded = np.zeros(size, bool)
    encoded[np.arange(count) * size // count] = True
    # A worker has one core. A small change runs in the command's own process, which has them all.
    threads = 1 if os.environ.get("OMP_NUM_THREADS") == "1" else min(os.cpu_count() or 1, _MOST_THREADS)
    vectors = encoder.encode(
        [running_text(**each) for each in documents.filter(encoded).to_pylist()], threads
    )
    return {
        "encoded.npy": encoded,
        "vectors.npy": vectors.astype(np.float16),
        "signature.npy": encoder.signature,
    }
