"""A long list, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from conceptatlas.store.snapshot import Snapshot
from conceptatlas_graphdb.graph import Row

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    """Part of a list. `next_offset` asks for the next part, and is null after the last."""

    items: list[Item]
    next_offset: int | None


@dataclass(frozen=True)
class Window:
    offset: int = 0
    limit: int = 20

    def cut(self, whole: Sequence[Item]) -> Page[Item]:
        end = self.offset + self.limit
        return Page(list(whole[self.offset : end]), end if end < len(whole) else None)

    def rows(self, snapshot: Snapshot, query: str, total: int | None = None, **parameters: str) -> Page[Row]:
        """A page of a catalogue query that takes `offset` and `limit`. `total` is its number of rows, if known.

        The embedded back end crashes when SKIP goes far past the last row, so without `total` none are skipped.
        """
        end = self.offset + self.limit
        if total is None:
            return self.cut(snapshot.rows(query, **parameters, offset=0, limit=end + 1))
        if self.offset >= total:
            return Page([], None)
        rows = snapshot.rows(query, **parameters, offset=self.offset, limit=self.limit)
        return Page(rows, end if end < total else None)
