"""The shards' text vectors, row for row with the corpus's documents."""

import numpy as np

from conceptatlas.errors import ServiceError
from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.vectors.encoder import FOLDER_VARIABLE, same_model


def run(inputs: Inputs, settings: Settings) -> Outputs:
    shards = inputs.each("text_vectors")
    signature = shards[0].array("signature")
    if not all(same_model(signature, shard.array("signature")) for shard in shards):
        raise ServiceError(
            f"The text vectors come from different encoders. Set {FOLDER_VARIABLE} as in the first build."
        )
    origins = inputs.one("corpus").table("origins")
    origin_shards, origin_rows = origins["shard"].to_numpy(), origins["row"].to_numpy()
    vectors = np.empty((len(origins), len(signature)), np.float16)
    for number, shard in enumerate(shards):
        here = origin_shards == number
        vectors[here] = shard.array("vectors")[origin_rows[here]]
    arrays = VectorIndex.build(vectors).arrays() | {"signature": signature}
    return {f"{name}.npy": array for name, array in arrays.items()}
