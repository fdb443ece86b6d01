"""The corpus's texts, which are most of its bytes, and so are never all in memory while it is gathered."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.shards import ShardRows
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import SCHEMAS, TEXTS_PER_GROUP
from conceptatlas.store.documents import running_text

_BLOCK = 4 * TEXTS_PER_GROUP
_PARTS = ("title", "abstract", "text")


def lengths_after_titles(rows: ShardRows, documents: Sequence[Artifact]) -> NDArray[np.int32]:
    def read(shard: int) -> pa.Table:
        parts = documents[shard].table("documents", _PARTS[1:]).to_pydict().values()
        return pa.table({"length": [len(running_text("", *own)) - 1 for own in zip(*parts, strict=True)]})

    return np.concatenate([block["length"].to_numpy() for block in rows.in_blocks(read, _BLOCK)])


def write_texts(
    rows: ShardRows, documents: Sequence[Artifact], parses: Sequence[Artifact], path: Path
) -> None:
    def read(shard: int) -> pa.Table:
        parts = documents[shard].table("documents", _PARTS)
        sentences = parses[shard].table("parses", ["sentence_starts", "sentence_ends"])
        texts = list(map(running_text, *parts.to_pydict().values()))
        return pa.table([parts["abstract"], texts, *sentences.columns], schema=SCHEMAS["texts"])

    with pq.ParquetWriter(path, SCHEMAS["texts"], use_dictionary=False) as file:
        for block in rows.in_blocks(read, _BLOCK):
            file.write_table(block, row_group_size=TEXTS_PER_GROUP)
