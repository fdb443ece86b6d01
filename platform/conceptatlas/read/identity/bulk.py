"""Merges a large run's records. Those that no other touches, which are most, never leave Arrow."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.read.identity import keys
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.combining import names_sought
from conceptatlas.read.identity.garbled import may_be_garbled_copies
from conceptatlas.read.identity.grouping import has_words, merge_records, with_id
from conceptatlas.read.identity.keys import Index, Kind, Rows
from conceptatlas.read.identity.linking import Comparison, links
from conceptatlas.read.records import Citation, IdKind, Intake, Record
from conceptatlas.read.spreading import Cores
from conceptatlas.store.documents import DOCUMENT_SCHEMA, documents_from_table, documents_to_table
from conceptatlas.store.generation import Shard
from conceptatlas.store.parquet import as_arrow, as_numpy, in_one_piece
from conceptatlas.store.piles import Pile
from conceptatlas.store.shards import live_table

_ORIGIN = pa.schema({"kind": pa.int8(), "file": pa.binary(), "place": pa.string()})
RECORD_SCHEMA = pa.unify_schemas([DOCUMENT_SCHEMA, _ORIGIN])
_COMPARED = ("id", "other_ids", "title", "abstract", "text", "year", "authors", "venue", "url", "doi")
_COPIES = Comparison({Kind.GARBLED: may_be_garbled_copies}, documents_from_table)


class Packed(NamedTuple):
    """Records as they come from a worker."""

    table: pa.Table
    keys: Index
    from_anthology: list[bool]
    fillings: list[Record]


@dataclass(frozen=True)
class Loners:
    """The rows of the pile that are documents just as they were read."""

    pile: Pile
    rows: Rows

    def joined_to(self, intake: Intake, shards: Sequence[Shard]) -> Intake:
        """The intake with the loners among its documents, but for those that the shards hold just as they are."""
        ids = self.pile.table()["id"].take(as_arrow(self.rows)).to_pylist()
        rows = dict(zip(ids, self.rows.tolist(), strict=True))
        for shard in shards:
            stored = [each for each in documents_from_table(live_table(shard)) if each.id in rows]
            read = _records(self.pile, np.array([rows[each.id] for each in stored], np.int64))
            for old, new in zip(stored, read, strict=True):
                if old == new.document:
                    del rows[old.id]
        # A new paper may have to take another id, and references follow it.
        citing = self.citing([*rows, *(each.id for each in intake.documents)])
        records = _records(self.pile, np.union1d(np.fromiter(rows.values(), np.int64), citing))
        shared = {each.document.id: each.document.id for each in records if each.kind > IdKind.EXPLICIT}
        documents = [*intake.documents, *(each.document for each in records)]
        return replace(intake, documents=documents, keys=intake.keys | shared)

    def citing(self, ids: Iterable[str]) -> Rows:
        lists = self.pile.table()["references"]
        cites = pc.is_in(pc.list_flatten(lists), pa.array(ids, pa.string()))
        return np.intersect1d(self.rows, as_numpy(in_one_piece(pc.list_parent_indices(lists).filter(cites))))


def packed(records: Sequence[Record]) -> Packed:
    whole = [with_id(record) for record in records if has_words(record.document)]
    papers = [record.document for record in whole]
    table = documents_to_table(papers)
    origins = [(each.kind, os.fsencode(each.file), each.place) for each in whole]
    for number, field in enumerate(_ORIGIN):
        table = table.append_column(field, pa.array([each[number] for each in origins], field.type))
    return Packed(
        table,
        keys.index_of(papers, keys.KEYS_OF_COPIES),
        [bool(identity.anthology_id(paper)) for paper in papers],
        [record for record in records if not has_words(record.document)],
    )


class Bulk:
    def __init__(self) -> None:
        self._pile = Pile(RECORD_SCHEMA)
        self._indexes: list[Index] = []
        self._sizes: list[int] = []
        self._from_anthology: list[bool] = []
        self._fillings: list[Record] = []

    def __len__(self) -> int:
        return len(self._pile) + len(self._fillings)

    def add(self, records: Packed) -> None:
        self._pile.add(records.table)
        self._indexes.append(records.keys)
        self._sizes.append(len(records.table))
        self._from_anthology += records.from_anthology
        self._fillings += records.fillings

    def merged(self, citations: Sequence[Citation], cores: Cores) -> tuple[Intake, Loners]:
        """The intake counts the loners as read, and lacks them among its documents."""
        index, everything = keys.joined(self._indexes, self._sizes), np.arange(len(self._pile))

        def named(names: Iterable[str]) -> Rows:
            return keys.rows_of(keys.sharing(index, keys.index_of_names(names)))

        pairs = links(index, self._compared, _COPIES, cores, apart=np.flatnonzero(self._from_anthology))
        partial = {*(each.document.id for each in self._fillings), *(each.citing for each in citations)}
        touched = np.union1d(pairs, named(names_sought(partial)))
        while True:
            intake = merge_records([*_records(self._pile, touched), *self._fillings], citations)
            loners = Loners(self._pile, np.setdiff1d(everything, touched, assume_unique=True))
            # A paper that had to take another id must not take a loner's, and references follow it.
            more = np.union1d(named(paper.id for paper in intake.documents), loners.citing(intake.contested))
            if np.isin(more, touched).all():
                intake.read += len(loners.rows)
                return intake, loners
            touched = np.union1d(touched, more)

    def _compared(self, rows: Rows) -> pa.Table:
        table = self._pile.take(_COMPARED, rows)
        openings = pc.utf8_slice_codeunits(table["text"], 0, identity.OPENING)
        return table.set_column(_COMPARED.index("text"), "text", openings)


def _records(pile: Pile, rows: Rows) -> list[Record]:
    records: list[Record] = []
    for part in np.array_split(rows, len(rows) // 1000 + 1):  # Full texts would overflow one array.
        table = pile.take(RECORD_SCHEMA.names, part)
        kinds, files, places = table.select(_ORIGIN.names).to_pydict().values()
        records += map(
            Record, documents_from_table(table), map(IdKind, kinds), map(os.fsdecode, files), places
        )
    return records
