"""The shards' vectors, row for row with the corpus's documents and concepts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import ServiceError
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.vectors.encoder import FOLDER_VARIABLE, same_model


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, texts, names = inputs.one("corpus"), inputs.each("text_vectors"), inputs.each("name_vectors")
    signature = texts[0].array("signature")
    if not all(same_model(signature, shard.array("signature")) for shard in (*texts, *names)):
        raise ServiceError(
            f"The text vectors come from different encoders. Set {FOLDER_VARIABLE} as in the first build."
        )
    arrays = VectorIndex.build(_of_documents(corpus, texts, len(signature))).arrays()
    arrays |= {"name_levels": _of_concepts(corpus, names, len(signature)), "signature": signature}
    return {f"{name}.npy": array for name, array in arrays.items()}


def _of_documents(corpus: Artifact, shards: Sequence[Artifact], dimensions: int) -> NDArray[np.float16]:
    origins = corpus.table("origins")
    origin_shards, origin_rows = origins["shard"].to_numpy(), origins["row"].to_numpy()
    vectors = np.empty((len(origins), dimensions), np.float16)
    for number, shard in enumerate(shards):
        here = origin_shards == number
        vectors[here] = shard.array("vectors")[origin_rows[here]]
    return vectors


def _of_concepts(corpus: Artifact, shards: Sequence[Artifact], dimensions: int) -> NDArray[np.int8]:
    """Of the shards that hold a concept, the oldest gives its vector, so that an `add` changes none."""
    ids = corpus.table("concepts", ["id"])["id"].combine_chunks()
    held = [shard.table("concepts")["id"].combine_chunks() for shard in shards]
    found = pc.index_in(pa.concat_arrays(held), value_set=ids).fill_null(-1).to_numpy()
    rows_by_shard = np.split(found, np.cumsum([len(own) for own in held[:-1]], dtype=np.int64))
    levels = np.zeros((len(ids), dimensions), np.int8)
    for shard, rows in reversed(list(zip(shards, rows_by_shard, strict=True))):
        levels[rows[rows >= 0]] = shard.array("levels")[rows >= 0]
    return levels
