"""The whole corpus as tables of row numbers: what the stages after the maps, and questions, read.

Documents, works and concepts are sorted by id, and a `document` or `concept` column holds a row number.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from conceptatlas.store.artifact import Artifact

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Texts are stored in small groups, so that one can be read without the rest.
TEXTS_PER_GROUP = 512

_ROW, _STRINGS = pa.int32(), pa.list_(pa.string())
_COLUMNS: dict[str, dict[str, pa.DataType]] = {
    # `length` counts the characters after the title, so 0 means that there is only a title.
    # `role` and `citation_count` are those that the source states. `times_cited` counts the citations here too.
    "documents": {
        "id": pa.string(),
        "title": pa.string(),
        "year": pa.int32(),
        "authors": _STRINGS,
        "venue": pa.string(),
        "booktitle": pa.string(),
        "url": pa.string(),
        "doi": pa.string(),
        "language": pa.string(),
        "label": pa.string(),
        "keywords": _STRINGS,
        "citation_count": pa.int64(),
        "times_cited": pa.int64(),
        "other_venues": _STRINGS,
        "pages": pa.string(),
        "retracted": pa.bool_(),
        "role": pa.string(),
        "book": pa.string(),
        "position": pa.int32(),
        "length": pa.int32(),
        "sentences": pa.int32(),
    },
    # Row for row with the documents. `text` is the running text, whose sentence 0 is the title.
    "texts": {
        "abstract": pa.string(),
        "text": pa.string(),
        "sentence_starts": pa.list_(pa.int32()),
        "sentence_ends": pa.list_(pa.int32()),
    },
    # Whatever is in a map, or in the text of two papers. `documents` counts maps, and `uses` texts.
    # Those that are not `listed` ("paper", "result") are no nodes of the graph. A `definition` may be null.
    "concepts": {
        "id": pa.string(),
        "name": pa.string(),
        "aliases": _STRINGS,
        "documents": pa.int32(),
        "uses": pa.int32(),
        "first_year": pa.int32(),
        "termhood": pa.float32(),
        "listed": pa.bool_(),
        "kind": pa.string(),
        "definition": pa.string(),
        "defined_in": _ROW,
    },
    # Other ids that lead to a concept: those of its acronyms, and of names that an edit replaced.
    "aliases": {"id": pa.string(), "concept": _ROW},
    # Every occurrence, by document and then by place. A `nested` one lies inside a longer phrase.
    "mentions": {
        "document": _ROW,
        "concept": _ROW,
        "sentence": pa.int32(),
        "start": pa.int32(),
        "end": pa.int32(),
        "nested": pa.bool_(),
    },
    # The mentions summed for each document and concept. `whole` counts those that are not nested.
    "uses": {
        "document": _ROW,
        "concept": _ROW,
        "count": pa.int32(),
        "whole": pa.int32(),
        "in_title": pa.bool_(),
        "first_sentence": pa.int32(),
    },
    # The maps. `rank` counts from 1; a link that no sentence supports has a null `sentence`.
    "map_concepts": {"document": _ROW, "concept": _ROW, "rank": pa.int32(), "weight": pa.float64()},
    "map_links": {
        "document": _ROW,
        "source": _ROW,
        "target": _ROW,
        "weight": pa.float64(),
        "sentence": pa.int32(),
        "phrase": pa.string(),
        "relation": pa.string(),
    },
    "mixtures": {"document": _ROW, "topic": _ROW, "weight": pa.float64()},
    "citations": {"source": _ROW, "target": _ROW},
    # What documents cite and the atlas does not hold. The `target` of a work's citation is its row.
    "works": {
        "id": pa.string(),
        "title": pa.string(),
        "year": pa.int32(),
        "authors": _STRINGS,
        "doi": pa.string(),
        "url": pa.string(),
    },
    "work_citations": {"source": _ROW, "target": _ROW},
    "authors": {"id": pa.string(), "name": pa.string()},
    "authorships": {"document": _ROW, "author": _ROW, "position": pa.int32()},
}
SCHEMAS = {name: pa.schema(columns) for name, columns in _COLUMNS.items()}
_NUMBERS = {pa.int32(): "i4", pa.int64(): "i8", pa.float32(): "f4", pa.float64(): "f8"}


def as_numpy(column: pa.Array) -> NDArray[Any]:
    """As `to_numpy`, which imports pandas where that is installed and so costs a cold question 0.3 s."""
    if not len(column) or column.null_count or column.type not in (*_NUMBERS, pa.bool_()):
        return np.asarray(column.to_numpy(zero_copy_only=False))
    values, rows = (
        memoryview(column.buffers()[1]).toreadonly(),
        slice(column.offset, column.offset + len(column)),
    )
    if column.type == pa.bool_():
        return np.unpackbits(np.frombuffer(values, np.uint8), bitorder="little")[rows].view(np.bool_)
    return np.frombuffer(values, _NUMBERS[column.type], rows.stop)[rows]


class Strings(Sequence[str]):
    """A column that stays in Arrow. As Python's strings it would take up to four times the memory."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self.column = column

    def __len__(self) -> int:
        return len(self.column)

    def __getitem__(self, rows: Any) -> Any:
        return self.column[rows].to_pylist() if isinstance(rows, slice) else self.column[rows].as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), TEXTS_PER_GROUP):
            yield from self[start : start + TEXTS_PER_GROUP]


class Corpus:
    """Reads each column when it is first asked for, and keeps it."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self._columns: dict[tuple[str, str], pa.Array] = {}

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return pa.table({column: self.column(name, column) for column in columns or SCHEMAS[name].names})

    def column(self, table: str, name: str) -> pa.Array:
        if (table, name) not in self._columns:
            column = self.artifact.table(table, [name])[name]
            # Combining copies even a single chunk.
            self._columns[table, name] = (
                column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            )
        return self._columns[table, name]

    def array(self, table: str, name: str) -> NDArray[Any]:
        """A column as numbers. One with nulls, such as `year`, comes as floats with NaN."""
        return as_numpy(self.column(table, name))

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The numbers of `documents`, `concepts` and `topics`, among others."""
        return dict(self.artifact.json("summary"))

    def row_of(self, table: str, identifier: str) -> int | None:
        """The row with this id, in `documents`, `works`, `concepts`, `aliases` or `authors`."""
        ids = self.column(table, "id")
        row = bisect_left(ids, identifier, key=lambda scalar: str(scalar.as_py()))
        return row if row < len(ids) and ids[row].as_py() == identifier else None

    def text_of(self, document: int) -> dict[str, Any]:
        """A document's running text, and where its sentences start and end."""
        group, row = divmod(document, TEXTS_PER_GROUP)
        with (
            self.artifact.reading("texts.parquet") as path,
            pq.ParquetFile(path, metadata=self._texts_index) as file,
        ):
            rows = file.read_row_group(group, ["text", "sentence_starts", "sentence_ends"], use_threads=False)
        return dict(rows.slice(row, 1).to_pylist()[0])

    def texts(self) -> Strings:
        """Every running text. Not kept, and not one array, which could hold only 2 GB."""
        with self.artifact.reading("texts.parquet") as path, pq.ParquetFile(path) as file:
            batches = file.iter_batches(8 * TEXTS_PER_GROUP, columns=["text"], use_threads=False)
            return Strings(pa.chunked_array([batch["text"] for batch in batches], pa.string()))

    @cached_property
    def _texts_index(self) -> pq.FileMetaData:
        return pq.read_metadata(self.artifact.folder / "texts.parquet")

    def matrix(self, table: str, values: str) -> "csr_array":
        """Documents by concepts (`uses`, `map_concepts`), or documents by topics (`mixtures`)."""
        from scipy.sparse import csr_array

        across = "topic" if table == "mixtures" else "concept"
        shape = (self.summary["documents"], self.summary[f"{across}s"])
        places = (self.array(table, "document"), self.array(table, across))
        return csr_array((self.array(table, values).astype(np.float32), places), shape=shape)
