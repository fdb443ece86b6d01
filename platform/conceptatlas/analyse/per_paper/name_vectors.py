"""A vector for the name of each concept in one shard's maps."""

import pyarrow as pa

from conceptatlas.analyse.per_paper.text_vectors import encoder_of_a_build
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.retrieval.name_vectors import as_levels


def run(inputs: Inputs, settings: Settings) -> Outputs:
    encoder = encoder_of_a_build()
    ids = inputs.one("maps").table("map_concepts", ["concept"])["concept"].unique()
    # An id is its name's words joined by hyphens.
    vectors = encoder.encode_phrases([each.replace("-", " ") for each in ids.to_pylist()])
    return {
        "concepts.parquet": pa.table({"id": ids}),
        "levels.npy": as_levels(vectors),
        "signature.npy": encoder.signature,
    }
