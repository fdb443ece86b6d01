"""A long list, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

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

    @property
    def probing(self) -> dict[str, int]:
        """Query parameters that ask for one row more, which shows whether another page follows."""
        return {"offset": self.offset, "limit": self.limit + 1}

    def page(self, from_offset: Sequence[Item]) -> Page[Item]:
        more = len(from_offset) > self.limit
        return Page(list(from_offset[: self.limit]), self.offset + self.limit if more else None)

    def cut(self, whole: Sequence[Item]) -> Page[Item]:
        return self.page(whole[self.offset : self.offset + self.limit + 1])
