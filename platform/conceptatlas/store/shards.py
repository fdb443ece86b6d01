"""The atlas's documents, stored in shards that are named by their content."""

from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from conceptatlas.store.artifact import Artifact, write_artifact
from conceptatlas.store.documents import Document, documents_from_table, documents_to_table
from conceptatlas.store.generation import Shard
from conceptatlas.store.parquet import TableWriter

# Fixed, and not set by the number of workers, so that every runner gives the same atlas.
SHARD_DOCUMENTS = 2_500
SHARD_CHARACTERS = 1_500_000
# So that one text can be read without the rest.
DOCUMENTS_PER_GROUP = 256


def write_shards(root: Path, documents: Sequence[Document]) -> tuple[Shard, ...]:
    return tuple(write_shard(root, documents_to_table(batch)) for batch in _batches(documents))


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
    """A field that is newer than the stored documents takes its default."""
    stored.verify()
    table, blank = stored.table("documents"), documents_to_table([Document("")])
    for name in set(blank.column_names) - set(table.column_names):
        table = table.append_column(name, pa.repeat(blank[name][0], len(table)))
    return documents_from_table(table)


def live_ids(shard: Shard) -> set[str]:
    return set(shard.artifacts["documents"].table("documents", ["id"])["id"].to_pylist()) - set(shard.dropped)


def dropping(shards: Sequence[Shard], ids: AbstractSet[str]) -> tuple[Shard, ...]:
    return tuple(
        replace(shard, dropped=tuple(sorted({*shard.dropped, *(live_ids(shard) & ids)}))) for shard in shards
    )


def _batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    start = characters = 0
    for end, document in enumerate(documents, start=1):
        characters += len(document.title) + len(document.abstract) + len(document.text)
        if end - start == SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS or end == len(documents):
            yield documents[start:end]
            start, characters = end, 0
