"""Finds an atlas's papers by the index that each shard has of them, and reads no others."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from conceptatlas.errors import StoreError
from conceptatlas.read.identity import keys
from conceptatlas.read.identity.combining import names_sought
from conceptatlas.read.identity.keys import Holdings, Index, Rows
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.records import Intake
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.documents import DOCUMENT_SCHEMA, Document, documents_from_table
from conceptatlas.store.generation import Shard
from conceptatlas.store.parquet import count_rows, read_rows
from conceptatlas.store.shards import documents_in


def count_documents(shards: Sequence[Shard]) -> int:
    total = 0
    for shard in shards:
        with shard.artifacts["documents"].reading("documents.parquet") as path:
            total += count_rows(path) - len(shard.dropped)
    return total


def take_in_stored(
    shards: Sequence[Shard], count: int, intake: Intake, waiting: Sequence[Document], replacing: bool
) -> tuple[list[Document], list[Document]]:
    """Of the `count` stored documents, those that the intake may touch. Then what `take_in` makes of these."""
    if not count:
        return [], take_in([], intake, replacing=replacing)

    def like(wanted: Index) -> Iterator[Document]:
        for shard in shards:
            held = Holdings.of(_index(shard), partial(rows_in, shard.artifacts["documents"], "documents"))
            if len(rows := held.rows_like(wanted, intake.documents)):
                found, dropped = (
                    documents_from_table(held.read(DOCUMENT_SCHEMA.names, rows)),
                    set(shard.dropped),
                )
                yield from (paper for paper in found if paper.id not in dropped)

    partial_ids = {
        *(each.id for each in (*intake.fillings, *waiting)),
        *(citing for citing, _ in intake.citations),
    }
    asked = {*names_sought(partial_ids)}
    wanted = np.union1d(keys.index_of(intake.documents, keys.KEYS_OF_COPIES), keys.index_of_names(asked))
    found = {paper.id: paper for paper in like(wanted)}
    asked.update(paper.id for paper in intake.documents)
    while True:
        stored = [found[name] for name in sorted(found)]
        documents = take_in(stored, intake, replacing=replacing, has_others=count > len(stored))
        # An id with a suffix is free only if no paper has it.
        made = {paper.id for paper in documents} - found.keys() - asked
        asked |= made
        if not (made and (holders := {paper.id: paper for paper in like(keys.index_of_names(made))})):
            return stored, documents
        found |= holders


def rows_in(artifact: Artifact, table: str, columns: Sequence[str], rows: Rows) -> pa.Table:
    with artifact.reading(f"{table}.parquet") as path:
        return read_rows(path, columns, rows)


def _index(shard: Shard) -> Index:
    """`build` must get past a damaged index, which it then derives again."""
    with contextlib.suppress(KeyError, StoreError):
        return shard.artifacts["identities"].array("keys")
    return keys.index_of(documents_in(shard.artifacts["documents"]), keys.KEYS_OF_COPIES)
