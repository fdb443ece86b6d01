"""The atlas's documents, stored in shards that are named by their content."""

from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.store.artifact import IO_THREADS, Artifact, write_artifact
from conceptatlas.store.documents import DOCUMENT_SCHEMA, Document, documents_from_table, documents_to_table
from conceptatlas.store.generation import Shard
from conceptatlas.store.parquet import TableWriter, as_arrow, as_numpy, count_rows, in_one_piece
from conceptatlas.store.piles import Pile

# Fixed, and not set by the number of workers, so that every runner gives the same atlas.
SHARD_DOCUMENTS = 2_500
SHARD_CHARACTERS = 1_500_000
# So that one text can be read without the rest.
DOCUMENTS_PER_GROUP = 256


def write_shards(root: Path, documents: Sequence[Document]) -> tuple[Shard, ...]:
    lengths = [len(each.title) + len(each.abstract) + len(each.text) for each in documents]
    return tuple(write_shard(root, documents_to_table(documents[span])) for span in _spans(lengths))


def write_sorted_shards(root: Path, pile: Pile, rows: NDArray[np.int64]) -> tuple[Shard, ...]:
    """These rows by id, with no detour through Python."""
    import pyarrow.compute as pc

    table = pile.table()
    ids = table["id"].take(as_arrow(rows))
    rows = rows[as_numpy(pc.sort_indices(ids).cast(pa.int64()))]
    lengths = [as_numpy(in_one_piece(pc.utf8_length(table[name]))) for name in ("title", "abstract", "text")]

    def write(span: slice) -> Shard:
        return write_shard(root, pile.take(DOCUMENT_SCHEMA.names, rows[span]))

    with ThreadPoolExecutor(IO_THREADS) as threads:
        return tuple(threads.map(write, _spans(np.sum(lengths, axis=0)[rows].tolist())))


def write_shard(root: Path, documents: pa.Table) -> Shard:
    file = TableWriter(documents.schema, DOCUMENTS_PER_GROUP).add(documents)
    stored = write_artifact(root, lambda digest: f"documents/{digest}", {"documents.parquet": file})
    return Shard({"documents": stored})


def read_documents(shards: Sequence[Shard]) -> list[Document]:
    """Sorted by id."""
    documents = []
    for shard in shards:
        dropped = set(shard.dropped)
        documents += [each for each in documents_in(shard.artifacts["documents"]) if each.id not in dropped]
    return sorted(documents, key=lambda document: document.id)


def documents_in(stored: Artifact) -> list[Document]:
    stored.verify()
    return documents_from_table(stored.table("documents"))


def live_table(shard: Shard) -> pa.Table:
    """A field that is newer than the stored documents takes its default."""
    shard.artifacts["documents"].verify()
    table, blank = shard.artifacts["documents"].table("documents"), documents_to_table([Document("")])
    for name in set(blank.column_names) - set(table.column_names):
        table = table.append_column(name, pa.repeat(blank[name][0], len(table)))
    if shard.dropped:
        dropped = set(shard.dropped)
        table = table.filter([each not in dropped for each in table["id"].to_pylist()])
    return table


def count_documents(shards: Sequence[Shard]) -> int:
    total = 0
    for shard in shards:
        with shard.artifacts["documents"].reading("documents.parquet") as path:
            total += count_rows(path) - len(shard.dropped)
    return total


def live_ids(shard: Shard) -> set[str]:
    return set(shard.artifacts["documents"].table("documents", ["id"])["id"].to_pylist()) - set(shard.dropped)


def dropping(shards: Sequence[Shard], ids: AbstractSet[str]) -> tuple[Shard, ...]:
    return tuple(
        replace(shard, dropped=tuple(sorted({*shard.dropped, *(live_ids(shard) & ids)}))) for shard in shards
    )


def _spans(lengths: Sequence[int]) -> Iterator[slice]:
    start = characters = 0
    for end, length in enumerate(lengths, start=1):
        characters += length
        if end - start == SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS or end == len(lengths):
            yield slice(start, end)
            start, characters = end, 0
