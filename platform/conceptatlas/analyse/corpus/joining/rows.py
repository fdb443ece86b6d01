"""Picking and numbering the rows of a table."""

import numpy as np
import pyarrow as pa


def first_of_each(table: pa.Table, keys: tuple[str, ...]) -> pa.Table:
    """The first row for each value of the keys, in the table's order."""
    places = table.select(keys).append_column("place", [np.arange(len(table))])
    firsts = places.group_by(list(keys), use_threads=False).aggregate([("place", "min")])["place_min"]
    return table.take(np.sort(firsts.to_numpy()))


def with_places(table: pa.Table, name: str) -> pa.Table:
    """Adds each row's place in its document, from 1. The table is sorted by document."""
    document = table["document"].to_numpy()
    return table.append_column(name, [np.arange(len(table)) - np.searchsorted(document, document) + 1])
