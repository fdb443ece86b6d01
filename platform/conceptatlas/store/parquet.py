"""Tables as Parquet files: small on disk, and in groups of rows that can be read without the rest."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

ROWS_PER_GROUP = 2**16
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


def as_arrow(rows: NDArray[Any]) -> pa.Array:
    """Row numbers for `take`, which would import pandas to convert them."""
    return pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    """Combining copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def among(rows: NDArray[Any], chosen: NDArray[Any]) -> NDArray[np.bool_]:
    """As `np.isin`, and several times as quick for row numbers."""
    is_chosen = np.zeros(chosen.max(initial=0) + 2, np.bool_)
    is_chosen[chosen] = True
    return is_chosen.take(rows, mode="clip")


class TableWriter:
    """A table that comes in pieces, and is held compressed until it is called with its path."""

    def __init__(self, schema: pa.Schema, rows_per_group: int = ROWS_PER_GROUP) -> None:
        self._buffer, self._rows_per_group = pa.BufferOutputStream(), rows_per_group
        leaves = {
            f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name: (
                field.type.value_type if pa.types.is_list(field.type) else field.type
            )
            for field in schema
        }
        whole = [name for name, kind in leaves.items() if kind in (pa.int32(), pa.int64())]
        self._writer = pq.ParquetWriter(
            self._buffer,
            schema,
            compression="zstd",
            compression_level=4,
            use_dictionary=[name for name in leaves if name not in whole],
            column_encoding=dict.fromkeys(whole, "BYTE_STREAM_SPLIT"),
            write_statistics=[name for name in schema.names[:1] if name in whole],
            write_page_checksum=True,
        )

    def add(self, table: pa.Table) -> "TableWriter":
        if len(table):
            schema = self._writer.schema
            self._writer.write_table(
                table.select(schema.names).cast(schema).combine_chunks(), self._rows_per_group
            )
        return self

    def __call__(self, path: Path) -> None:
        self._writer.close()
        path.write_bytes(self._buffer.getvalue())


def read_table(path: Path, columns: Sequence[str] | None) -> pa.Table:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read(columns, use_threads=False).combine_chunks()


def read_rows(path: Path, columns: Sequence[str], rows: NDArray[Any]) -> pa.Table:
    """In the order given."""
    layout = _layout(path)
    starts = np.cumsum([0, *(layout.row_group(group).num_rows for group in range(layout.num_row_groups))])
    groups, places = np.unique(np.searchsorted(starts, rows, "right") - 1, return_inverse=True)
    sizes = np.diff(starts)[groups]
    skipped = starts[groups] - np.cumsum(sizes) + sizes
    return _read_groups(path, columns, groups.tolist()).take(as_arrow(rows - skipped[places]))


def read_owned(path: Path, columns: Sequence[str], owners: NDArray[Any]) -> pa.Table:
    """Of a table that is sorted by its first column, the rows that have one of these rising values there."""
    layout = _layout(path)
    bounds = (layout.row_group(group).column(0).statistics for group in range(layout.num_row_groups))
    groups = [
        group
        for group, own in enumerate(bounds)
        if own.has_min_max and owners.searchsorted(own.min) < owners.searchsorted(own.max, "right")
    ]
    owner = first_column(path)
    table = _read_groups(path, list(dict.fromkeys([owner, *columns])), groups)
    rows = np.flatnonzero(among(as_numpy(in_one_piece(table[owner])), owners))
    return (table if len(rows) == len(table) else table.take(as_arrow(rows))).select(columns)


def first_column(path: Path) -> str:
    return str(_layout(path).schema.column(0).name)


def count_rows(path: Path) -> int:
    return int(_layout(path).num_rows)


def _read_groups(path: Path, columns: Sequence[str], groups: list[int]) -> pa.Table:
    with pq.ParquetFile(path, metadata=_layout(path), page_checksum_verification=True) as file:
        return file.read_row_groups(groups, columns, use_threads=False).combine_chunks()


def _layout(path: Path) -> pq.FileMetaData:
    status = path.stat()
    return _kept_layout(path, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=128)
def _kept_layout(path: Path, changed_at: int, size: int) -> pq.FileMetaData:
    return pq.read_metadata(path)
