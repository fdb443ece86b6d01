"""More rows than one Arrow array can hold, from which any can be taken."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.store.parquet import as_arrow

_BLOCK_BYTES = 2**26


class Pile:
    """Held in a few large blocks, since Arrow's own `take` first copies all of a table's chunks into one."""

    def __init__(self, schema: pa.Schema, tables: Iterable[pa.Table] = ()) -> None:
        self.schema, self._blocks = schema, [pa.Table.from_batches([], schema)]
        self._loose: list[pa.Table] = []
        self._loose_bytes = 0
        for table in tables:
            self.add(table)

    def __len__(self) -> int:
        return sum(map(len, (*self._blocks, *self._loose)))

    def add(self, table: pa.Table) -> None:
        self._loose.append(table.select(self.schema.names).cast(self.schema))
        self._loose_bytes += table.nbytes
        if self._loose_bytes >= _BLOCK_BYTES:
            self._settle()

    def followed_by(self, other: "Pile") -> "Pile":
        """With the other's columns. Nothing is copied."""
        both = Pile(other.schema)
        for pile in (self, other):
            pile._settle()
            both._blocks += (block.select(other.schema.names) for block in pile._blocks)
        return both

    def table(self) -> pa.Table:
        self._settle()
        return pa.concat_tables(self._blocks)

    def take(self, columns: Sequence[str], rows: NDArray[Any]) -> pa.Table:
        """In the order given."""
        self._settle()
        starts = np.cumsum([0, *map(len, self._blocks)])
        blocks = np.searchsorted(starts, rows, "right") - 1
        parts = [
            self._blocks[block].select(columns).take(as_arrow(rows[blocks == block] - starts[block]))
            for block in np.unique(blocks).tolist() or [0]
        ]
        if len(parts) == 1:
            return parts[0]
        return pa.concat_tables(parts).take(as_arrow(np.argsort(np.argsort(blocks, kind="stable"))))

    def _settle(self) -> None:
        if self._loose:
            self._blocks.append(pa.concat_tables(self._loose).combine_chunks())
            self._loose, self._loose_bytes = [], 0
