"""The index of the whole corpus, as arrays that a question maps from their files."""

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.retrieval.bm25 import TermCounts, WordIndex, merge_counts
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.titles import title_keys


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    origins = corpus.artifact.table("origins")
    shards = [TermCounts.load(shard.array) for shard in inputs.each("words")]
    counts = merge_counts(shards, origins["shard"].to_numpy(), origins["row"].to_numpy())
    words = WordIndex.build(counts)
    maps = MapIndex.build(
        corpus.matrix("map_concepts", "weight"),
        corpus.matrix("uses", "count"),
        corpus.table("map_links", ["document", "source", "target"]),
        corpus.column("concepts", "id"),
        words,
    )
    arrays = words.arrays() | maps.arrays() | {"title_keys": title_keys(counts)}
    return {f"{name}.npy": array for name, array in arrays.items()}
