"""Finds an atlas's papers by the index that each shard has of them, and reads no others."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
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
from conceptatlas.store.parquet import read_rows
from conceptatlas.store.shards import count_documents, documents_in


class StoredPapers:
    """Those that an intake may touch. `count` is the number of all."""

    def __init__(self, shards: Sequence[Shard], intake: Intake, waiting: Sequence[Document]) -> None:
        self._shards, self._intake = shards, intake
        self.found: dict[str, Document] = {}
        self._homes: dict[str, int] = {}
        fillings = {each.id for each in (*intake.fillings, *waiting)} | {
            each.citing for each in intake.citations
        }
        self._asked = set(names_sought(fillings))
        papers = intake.documents if shards else []
        wanted = np.union1d(keys.index_of(papers, keys.KEYS_OF_COPIES), keys.index_of_names(self._asked))
        self._asked.update(paper.id for paper in papers)
        self.count = sum(self._find(number, wanted) for number in range(len(shards)))

    def taking_in(self, *, replacing: bool) -> list[Document]:
        """What becomes of those that were found, and the new ones."""
        while True:
            stored = [self.found[name] for name in sorted(self.found)]
            documents = take_in(
                stored, self._intake, replacing=replacing, has_others=self.count > len(stored)
            )
            # An id with a suffix is free only if no paper has it.
            if self.count and (made := {paper.id for paper in documents} - self.found.keys() - self._asked):
                self._asked |= made
                wanted = keys.index_of_names(made)
                for number in range(len(self._shards)):
                    self._find(number, wanted)
            if len(self.found) == len(stored):
                return documents

    def dropping(self, ids: Iterable[str]) -> tuple[Shard, ...]:
        """The shards without these, of those that were found."""
        dropped = [set(shard.dropped) for shard in self._shards]
        for name in self._homes.keys() & ids:
            dropped[self._homes[name]].add(name)
        return tuple(
            replace(shard, dropped=tuple(sorted(own)))
            for shard, own in zip(self._shards, dropped, strict=True)
        )

    def _find(self, number: int, wanted: Index) -> int:
        """Gives the shard's size too, which costs least while its file is open."""
        shard = self._shards[number]
        held = Holdings.of(_index(shard), partial(rows_in, shard.artifacts["documents"], "documents"))
        if len(rows := held.rows_like(wanted, self._intake.documents)):
            dropped = set(shard.dropped)
            for paper in documents_from_table(held.read(DOCUMENT_SCHEMA.names, rows)):
                if paper.id not in dropped:
                    self.found[paper.id], self._homes[paper.id] = paper, number
        return count_documents([shard])


def rows_in(artifact: Artifact, table: str, columns: Sequence[str], rows: Rows) -> pa.Table:
    with artifact.reading(f"{table}.parquet") as path:
        return read_rows(path, columns, rows)


def _index(shard: Shard) -> Index:
    """`build` must get past a damaged index, which it then derives again."""
    with contextlib.suppress(KeyError, StoreError):
        return shard.artifacts["identities"].array("keys")
    return keys.index_of(documents_in(shard.artifacts["documents"]), keys.KEYS_OF_COPIES)
