"""What a user can say about the files to be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

Sources = str | Path | Iterable[str | Path]


@dataclass(frozen=True)
class ReadOptions:
    # Stop at the first record or file that would be skipped.
    strict: bool = False
    # For a field, a table's heading for it.
    columns: Mapping[str, str] | None = None
    encoding: str | None = None
    # Each is read as a book, and its sections become lessons.
    books: Sources = ()
    # For `add`: whatever comes under a stored id takes its place.
    replace: bool = False


PLAINLY = ReadOptions()


def listed(sources: Sources) -> list[str | Path]:
    return [sources] if isinstance(sources, str | Path) else list(sources)
