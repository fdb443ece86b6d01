"""A vector for each of the corpus's documents: the encoder's own, or one estimated from its words."""

import numpy as np

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import ServiceError
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.estimation import with_estimates
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.vectors.encoder import FOLDER_VARIABLE, same_model


def run(inputs: Inputs, settings: Settings) -> Outputs:
    shards, origins = inputs.each("text_vectors"), inputs.one("corpus").table("origins", ["shard", "row"])
    signature = shards[0].array("signature")
    if not all(same_model(signature, shard.array("signature")) for shard in shards):
        raise ServiceError(
            f"The text vectors come from different encoders. Set {FOLDER_VARIABLE} as in the first build."
        )
    masks = [shard.array("encoded") for shard in shards]
    starts = np.cumsum([0, *map(len, masks)])
    places, encoded = starts[origins["shard"].to_numpy()] + origins["row"].to_numpy(), np.concatenate(masks)
    known = np.concatenate([shard.array("vectors") for shard in shards])
    known = known[np.cumsum(encoded)[places[encoded[places]]] - 1]
    # Fitted anew each time and never stored, so that no model outlives a removed paper's words.
    vectors = with_estimates(WordIndex.load(inputs.one("search_index").array), encoded[places], known)
    arrays = VectorIndex.build(vectors).arrays() | {"signature": signature}
    return {f"{name}.npy": array for name, array in arrays.items()}
