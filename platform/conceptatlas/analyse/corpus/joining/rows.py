"""Picking and numbering the rows of a table."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.store.layers import Rows
from conceptatlas.store.parquet import as_arrow, as_numpy, in_one_piece


def numbers(table: pa.Table, name: str) -> NDArray[Any]:
    return as_numpy(in_one_piece(table[name]))


def with_columns(table: pa.Table, **columns: Any) -> pa.Table:
    """With these in place of the columns of the same names, or else after the others."""
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def numbered(table: pa.Table, **columns: Rows) -> pa.Table:
    """The table with these columns replaced, and without the rows where one of them is -1."""
    table = with_columns(table, **{name: as_arrow(rows) for name, rows in columns.items()})
    kept = np.all([rows >= 0 for rows in columns.values()], axis=0)
    return table if kept.all() else table.take(as_arrow(np.flatnonzero(kept)))


def first_of_each(table: pa.Table, keys: tuple[str, ...]) -> pa.Table:
    """The first row for each value of the keys, which are numbers, in the table's order."""
    columns = [numbers(table, key) for key in keys]
    order = np.lexsort(columns[::-1])
    is_first = np.any([np.diff(column[order], prepend=-1) != 0 for column in columns], axis=0)
    return table if is_first.all() else table.take(as_arrow(np.sort(order[is_first])))


def places_among(ids: pa.Array, held: pa.Array) -> Rows:
    """Each id's place, or -1. The few ids are hashed, and the many that are held only looked up."""
    encoded = ids.dictionary_encode()
    found = np.asarray(pc.index_in(held, encoded.dictionary).fill_null(-1))
    places = np.full(len(encoded.dictionary) + 1, -1)
    places[found] = np.arange(len(found))
    return np.asarray(places[np.asarray(encoded.indices)])


def rows_for(ids: pa.Array, held: pa.Array, wanted: Any = True) -> Rows:
    """Each id's row. Those that have none get the next ones if they are wanted, and else -1."""
    rows = places_among(ids, held)
    is_new = (rows < 0) & wanted
    rows[is_new] = len(held) + np.arange(is_new.sum())
    return rows


def with_places(table: pa.Table, name: str) -> pa.Table:
    """Adds each row's place in its document, from 1. The table is sorted by document."""
    document = numbers(table, "document")
    return table.append_column(
        name, as_arrow(np.arange(len(table)) - np.searchsorted(document, document) + 1)
    )
