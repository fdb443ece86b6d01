"""The index of the whole corpus, as arrays that a question maps from their files."""

from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.retrieval.bm25 import TermCounts, WordIndex, merge_counts


def run(inputs: Inputs, settings: Settings) -> Outputs:
    origins = inputs.one("corpus").table("origins")
    shards = [TermCounts.load(shard.array) for shard in inputs.each("words")]
    words = WordIndex.build(merge_counts(shards, origins["shard"].to_numpy(), origins["row"].to_numpy()))
    return {f"{name}.npy": array for name, array in words.arrays().items()}
