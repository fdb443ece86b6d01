"""The index of the whole corpus, as arrays that a question maps from their files."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.joining.rows import numbers
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.analyse.term_counts import read_counts
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.layers import Rows
from conceptatlas_ml.retrieval.bm25 import TermCounts, WordIndex
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.postings import Entries


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    shards, rows = corpus.array("origins", "shard"), corpus.array("origins", "row")
    live = np.split(rows, np.searchsorted(shards, np.arange(1, len(inputs.each("words")))))
    words = WordIndex.build(lambda: live_counts(inputs.each("words"), live))
    arrays = words.arrays() | map_index(corpus, corpus.column("concepts", "id"), words).arrays()
    return {f"{name}.npy": array for name, array in arrays.items()}


def live_counts(shards: Sequence[Artifact], live: Sequence[Rows]) -> Iterator[TermCounts]:
    return (read_counts(shard).of(rows) for shard, rows in zip(shards, live, strict=True))


def map_index(corpus: Corpus, ids: pa.Array, words: WordIndex) -> MapIndex:
    """`ids` are those of the concepts whose names it is to hold."""

    def entries(part: Corpus, name: str, value: str) -> Entries:
        table = part.table(name, ["document", "concept", value])
        return Entries(*(numbers(table, each) for each in table.column_names))

    parts = (
        (len(rows), entries(part, "map_concepts", "weight"), entries(part, "uses", "count"))
        for rows, part in corpus.parts()
    )
    links = [corpus.array("map_links", name) for name in ("document", "source", "target")]
    return MapIndex.build(parts, corpus.summary["concepts"], links, ids, words)
