"""The tables of the last refresh, with the rows that small changes have replaced or appended since.

A table has one row for each document, concept or the like, or else many, sorted by its first column. Either way
that number is the row's owner, and a patch holds all the rows of the owners that it names.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.store import parquet
from conceptatlas.store.artifact import Artifact, Linked
from conceptatlas.store.parquet import among, as_arrow, as_numpy, in_one_piece

Rows = NDArray[np.integer[Any]]

NO_ROWS = np.zeros(0, np.int64)
_OWNER_COLUMNS = ("document", "source")


@dataclass(frozen=True)
class Patch:
    table: pa.Table
    # In rising order. With None, the table takes the place of the whole earlier one.
    owners: Rows | None = None
    # Patches with one key are the same.
    key: Hashable = field(default_factory=object)

    def over(self, earlier: "Patch") -> "Patch":
        if self.owners is None or earlier.owners is None:
            return self
        return Patch(self.spliced(earlier.table, earlier.row_owners), np.union1d(self.owners, earlier.owners))

    @property
    def row_owners(self) -> Rows:
        has_column = self.owners is None or self.table.column_names[0] in _OWNER_COLUMNS
        return _first_column(self.table) if has_column else np.asarray(self.owners)

    def spliced(self, old: pa.Table, old_owners: Rows, wanted: Rows | None = None) -> pa.Table:
        """The old table's columns, with this patch's rows, or the wanted owners', in their places."""
        owners = self.row_owners
        taken = np.arange(len(owners)) if wanted is None else np.flatnonzero(among(owners, wanted))
        new = self.table.select(old.column_names).cast(old.schema).take(as_arrow(taken))
        both, replaced = pa.concat_tables([old, new]), np.asarray(self.owners)
        if not len(old) or not len(replaced) or replaced[0] > old_owners[-1]:
            return both.combine_chunks()
        kept = np.flatnonzero(~among(old_owners, replaced))
        places = np.searchsorted(old_owners[kept], owners[taken])
        return both.take(as_arrow(np.insert(kept, places, len(old) + np.arange(len(new))))).combine_chunks()


class StoredPatches(Mapping[str, Patch]):
    """Those of an artifact such as `recent`, under names such as `corpus.documents`."""

    def __init__(self, artifact: Artifact | None) -> None:
        self._artifact = artifact
        self._read: dict[str, Patch] = {}

    @cached_property
    def owners(self) -> dict[str, list[int] | None]:
        return dict(self._artifact.json("owners")) if self._artifact else {}

    @cached_property
    def _checksums(self) -> dict[str, str]:
        return dict(self._artifact.json("checksums")) if self._artifact else {}

    def __getitem__(self, name: str) -> Patch:
        if name not in self._read:
            owners = self.owners[name]
            assert self._artifact is not None
            rows = None if owners is None else np.array(owners, np.int64)
            key = self._checksums[f"{name}.parquet"], None if rows is None else rows.tobytes()
            self._read[name] = Patch(self._artifact.table(name), rows, key)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.owners)

    def __len__(self) -> int:
        return len(self.owners)


def as_outputs(patches: Mapping[str, Patch], earlier: Artifact | None) -> dict[str, Any]:
    """With all that the earlier artifact has and these do not replace."""
    owners = StoredPatches(earlier).owners | {
        name: None if patch.owners is None else patch.owners.tolist() for name, patch in patches.items()
    }
    kept = dict.fromkeys(earlier.json("checksums"), Linked(earlier)) if earlier else {}
    return (
        kept | {"owners.json": owners} | {f"{name}.parquet": patch.table for name, patch in patches.items()}
    )


@dataclass(frozen=True)
class Layers:
    """One stage's tables."""

    stage: str
    base: Artifact
    patches: Mapping[str, Patch]

    def patch(self, name: str) -> Patch | None:
        return self.patches.get(f"{self.stage}.{name}")

    def key_of(self, name: str) -> Hashable:
        """Tables with one key are the same."""
        patch = self.patch(name)
        return self.base, name, patch and patch.key

    def changed(self, name: str) -> Rows:
        """The owners whose rows are newer than the refresh."""
        patch = self.patch(name)
        return NO_ROWS if patch is None or patch.owners is None else patch.owners

    def base_rows(self, name: str) -> int:
        with self.base.reading(f"{name}.parquet") as path:
            return parquet.count_rows(path)

    def table(self, name: str, columns: Sequence[str], owners: Rows | None = None) -> pa.Table:
        """All of it, or the rows of these rising owners."""
        patch = self.patch(name)
        if owners is None and list(columns) == ["id"] and self.stage == "corpus":
            return self._ids(name)
        if patch is None:
            return self._base(name, columns, owners)
        if patch.owners is None:
            table = patch.table if owners is None else _owned(patch.table, owners)
            return table.select(columns)
        asked = None if owners is None else np.setdiff1d(owners, patch.owners, assume_unique=True)
        if (first := patch.table.column_names[0]) in _OWNER_COLUMNS:
            old = self._base(name, list(dict.fromkeys([first, *columns])), asked)
            return patch.spliced(old, _first_column(old), owners).select(columns)
        old = self._base(name, columns, asked)
        return patch.spliced(old, np.arange(len(old)) if asked is None else asked, owners)

    def _ids(self, name: str) -> pa.Table:
        """Every step of a change looks ids up. A row keeps its id, so only the appended ones are new."""
        patch = self.patch(name)
        if patch is not None and patch.owners is None:
            return patch.table.select(["id"])
        held = _stored_ids(self.base, name)
        if patch is None or not (count := int((patch.row_owners >= len(held)).sum())):
            return held
        return pa.concat_tables([held, patch.table.select(["id"])[-count:]]).combine_chunks()

    def _base(self, name: str, columns: Sequence[str], owners: Rows | None) -> pa.Table:
        if owners is None:
            return self.base.table(name, columns)
        with self.base.reading(f"{name}.parquet") as path:
            if parquet.first_column(path) in _OWNER_COLUMNS:
                return parquet.read_owned(path, columns, owners)
            return parquet.read_rows(path, columns, owners)


@lru_cache(maxsize=5)
def _stored_ids(corpus: Artifact, name: str) -> pa.Table:
    return corpus.table(name, ["id"])


def _first_column(table: pa.Table) -> Rows:
    return as_numpy(in_one_piece(table.column(0)))


def _owned(table: pa.Table, owners: Rows) -> pa.Table:
    if table.column_names[0] in _OWNER_COLUMNS:
        owners = np.flatnonzero(among(_first_column(table), owners))
    return table.take(as_arrow(owners))
