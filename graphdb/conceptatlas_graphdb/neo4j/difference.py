"""What must be written to turn one generation's tables into another's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import GraphTables, conform


@dataclass(frozen=True)
class TableChange:
    added: pa.Table
    # The rows' identity, and only the columns that differ in some row.
    changed: pa.Table
    # The rows' identity alone.
    removed: pa.Table

    def __len__(self) -> int:
        return len(self.added) + len(self.changed) + len(self.removed)


def difference(old: GraphTables, new: GraphTables) -> dict[str, TableChange]:
    before, after = conform(old), conform(new)
    return {
        key: _table_change(before[key], table, EDGE_TABLES[key].identity if key in EDGE_TABLES else ("id",))
        for key, table in after.items()
    }


def _table_change(old: pa.Table, new: pa.Table, identity: Sequence[str]) -> TableChange:
    keys = list(identity)
    if len(old) == 0 or len(new) == 0:
        return TableChange(new, new.slice(0, 0), old.select(keys))
    if old.equals(new):
        return TableChange(new.slice(0, 0), new.slice(0, 0), old.select(keys).slice(0, 0))
    # Joins cannot carry lists, so they pair the rows' numbers.
    old_keys = old.select(keys).append_column("old", pa.array(np.arange(len(old))))
    new_keys = new.select(keys).append_column("new", pa.array(np.arange(len(new))))
    pairs = new_keys.join(old_keys, keys, join_type="inner").select(["new", "old"]).sort_by("new")
    old_rows, new_rows = pairs["old"].to_numpy(), pairs["new"].to_numpy()

    changed = np.zeros(len(pairs), dtype=bool)
    changed_columns = []
    for name in new.column_names:
        if name not in keys:
            differs = _differs(old[name].take(old_rows), new[name].take(new_rows))
            if pc.any(differs).as_py():
                changed |= differs.to_numpy()
                changed_columns.append(name)
    return TableChange(
        added=_without(new, new_rows),
        changed=new.select(keys + changed_columns).take(new_rows[changed]),
        removed=_without(old.select(keys), old_rows),
    )


def _without(table: pa.Table, rows: Sequence[int]) -> pa.Table:
    kept = np.ones(len(table), dtype=bool)
    kept[rows] = False
    return table.filter(kept)


def _differs(old: pa.ChunkedArray, new: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(old.type):
        lengths = _differs(pc.list_value_length(old), pc.list_value_length(new))
        return pc.or_(lengths, _differs(pc.binary_join(old, "\0"), pc.binary_join(new, "\0")))
    unequal = pc.not_equal(old, new)
    if pa.types.is_floating(old.type):
        unequal = pc.and_not(unequal, pc.and_(pc.is_nan(old), pc.is_nan(new)))
    return pc.coalesce(unequal, pc.xor(pc.is_null(old), pc.is_null(new)))
