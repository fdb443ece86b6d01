"""The corpus as tables of row numbers, which `corpus_tables` describes: for stages, and for search."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus_tables import BY_DOCUMENT, SCHEMAS
from conceptatlas.store.documents import running_text
from conceptatlas.store.layers import Layers, Patch, Rows, StoredPatches
from conceptatlas.store.parquet import as_arrow, as_numpy, in_one_piece, read_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PART_DOCUMENTS = 10_000
# What one generation has read, the next need not read or hold again unless it has changed.
_IN_USE: WeakValueDictionary[Hashable, pa.Array] = WeakValueDictionary()


class Corpus:
    """Reads each column when it is first asked for, and keeps it."""

    def __init__(
        self,
        artifact: Artifact,
        patches: Mapping[str, Patch] | None = None,
        summary: Mapping[str, Any] | None = None,
    ) -> None:
        self.layers = Layers("corpus", artifact, {} if patches is None else patches)
        self._summary = summary
        self._columns: dict[tuple[str, str], pa.Array] = {}
        self._appended: dict[str, dict[str, int]] = {}

    @classmethod
    def of(cls, artifacts: Mapping[str, Artifact]) -> "Corpus":
        """A generation's, with its small changes."""
        recent = artifacts.get("recent")
        return cls(artifacts["corpus"], StoredPatches(recent), recent.json("summary") if recent else None)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The numbers of `documents`, `concepts` and `topics`, among others."""
        return dict(self._summary or self.layers.base.json("summary"))

    def part(self, documents: Rows) -> "Corpus":
        """These rising rows alone, numbered from 0. What they cite, and all concepts, keep their numbers."""
        return _Part(self, documents)

    def parts(self, documents: Rows | None = None) -> Iterator[tuple[Rows, "Corpus"]]:
        """The rows and the corpus of one part after another, so that memory stays bounded."""
        rows = np.arange(self.summary["documents"]) if documents is None else documents
        for own in np.split(rows, range(PART_DOCUMENTS, len(rows), PART_DOCUMENTS)):
            yield own, self.part(own)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        wanted = list(columns or SCHEMAS[name].names)
        if unread := [column for column in wanted if (name, column) not in self._columns]:
            self._columns.update(
                zip(((name, each) for each in unread), self._read(name, unread), strict=True)
            )
        return pa.Table.from_arrays([self._columns[name, column] for column in wanted], wanted)

    def column(self, table: str, name: str) -> pa.Array:
        if (table, name) not in self._columns:
            [self._columns[table, name]] = self._read(table, [name])
        return self._columns[table, name]

    def array(self, table: str, name: str) -> NDArray[Any]:
        """A column as numbers. One with nulls, such as `year`, comes as floats with NaN."""
        return as_numpy(self.column(table, name))

    def matrix(self, table: str, values: str) -> "csr_array":
        """Documents by concepts (`uses`, `map_concepts`), or documents by topics (`mixtures`)."""
        from scipy.sparse import csr_array

        across = "topic" if table == "mixtures" else "concept"
        shape = (self.summary["documents"], self.summary[f"{across}s"])
        places = (self.array(table, "document"), self.array(table, across))
        return csr_array((self.array(table, values).astype(np.float32), places), shape=shape)

    def row_of(self, table: str, identifier: str) -> int | None:
        """The row with this id, in `documents`, `works`, `concepts`, `aliases` or `authors`."""
        ids, appended = self.column(table, "id"), self._appended_to(table)
        order: Any = (
            self.array("id_order", "row") if table == "documents" else range(len(ids) - len(appended))
        )
        place = bisect_left(order, identifier, key=lambda row: str(ids[row].as_py()))
        is_there = place < len(order) and ids[order[place]].as_py() == identifier
        row = int(order[place]) if is_there else appended.get(identifier)
        # A concept that was merged or hidden keeps its row until the next refresh.
        is_gone = table == "concepts" and row is not None and row in self._unused_concepts
        return None if is_gone else row

    def texts(self, documents: Rows | None = None) -> pa.Table:
        """`abstract`, the running `text`, `sentence_starts` and `sentence_ends`, in the order of the rows given."""
        stored, origins = self.stored(("title", "abstract", "text"), documents), self.table("origins")
        if documents is not None:
            origins = origins.take(as_arrow(documents))
        texts = pa.array(map(running_text, *stored.to_pydict().values()), pa.string())
        columns = [stored["abstract"], texts, origins["sentence_starts"], origins["sentence_ends"]]
        return pa.Table.from_arrays(columns, ["abstract", "text", "sentence_starts", "sentence_ends"])

    def text_of(self, document: int) -> dict[str, Any]:
        return dict(self.texts(np.array([document])).to_pylist()[0])

    def stored(self, columns: Sequence[str], documents: Rows | None = None) -> pa.Table:
        """Fields of the documents as their shards hold them, which is the only copy of their texts."""
        chosen = slice(None) if documents is None else documents
        shards, rows = (self.array("origins", name)[chosen] for name in ("shard", "row"))
        tables = []
        for number in np.unique(shards).tolist() or [0]:
            shard = Artifact(self.layers.base.root, **self.summary["shards"][number])
            with shard.reading("documents.parquet") as path:
                tables.append(read_rows(path, columns, rows[shards == number]))
        return pa.concat_tables(tables).take(as_arrow(np.argsort(np.argsort(shards, kind="stable"))))

    def _read(self, table: str, columns: Sequence[str]) -> list[pa.Array]:
        key = self.layers.key_of(table)
        found = {name: _IN_USE.get((key, name)) for name in columns}
        if unread := [name for name in columns if found[name] is None]:
            for name, column in zip(unread, self.layers.table(table, unread).columns, strict=True):
                found[name] = _IN_USE[key, name] = in_one_piece(column)
        return list(found.values())

    def _appended_to(self, table: str) -> dict[str, int]:
        if table not in self._appended:
            rows = self.layers.changed(table)
            rows = rows[rows >= self.layers.base_rows(table)] if len(rows) else rows
            ids = self.column(table, "id").take(as_arrow(rows)).to_pylist()
            self._appended[table] = dict(zip(ids, rows.tolist(), strict=True))
        return self._appended[table]

    @cached_property
    def _unused_concepts(self) -> set[int]:
        rows = self.layers.changed("concepts")
        return set(rows[self.array("concepts", "uses")[rows] == 0].tolist()) if len(rows) else set()


class _Part(Corpus):
    def __init__(self, whole: Corpus, documents: Rows) -> None:
        summary = whole.summary | {"documents": len(documents)}
        super().__init__(whole.layers.base, whole.layers.patches, summary)
        self._whole, self._documents = whole, documents

    def part(self, documents: Rows) -> Corpus:
        return self._whole.part(self._documents[documents])

    def row_of(self, table: str, identifier: str) -> int | None:
        return self._whole.row_of(table, identifier)

    def _read(self, table: str, columns: Sequence[str]) -> list[pa.Array]:
        if table not in BY_DOCUMENT:
            return [self._whole.column(table, name) for name in columns]
        read = list(map(in_one_piece, self.layers.table(table, columns, self._documents).columns))
        if (first := SCHEMAS[table].names[0]) in ("document", "source") and first in columns:
            own = np.searchsorted(self._documents, as_numpy(read[columns.index(first)]))
            read[columns.index(first)] = as_arrow(own).cast(pa.int32())
        return read
