"""What a reader asks for, checked."""

from collections.abc import Iterable
from dataclasses import dataclass

from conceptatlas.errors import InputError


@dataclass(frozen=True)
class Level:
    depth: int
    # The shares of a list for prerequisites, and for the last two years.
    groundwork: float
    frontier: float


LEVELS = {
    "beginner": Level(3, 0.4, 0.06),
    "intermediate": Level(2, 0.15, 0.12),
    "advanced": Level(1, 0.1, 0.55),
}
MAX_SIZE = 200
MAX_DEPTH = 6
MAX_QUERY_CHARACTERS = 5000
MAX_NAMES = 5000


@dataclass(frozen=True)
class Request:
    query: str
    size: int
    known: tuple[str, ...]
    read: tuple[str, ...]
    until: int | None
    level: Level
    depth: int


def checked_request(
    query: str,
    size: int,
    known: Iterable[str],
    read: Iterable[str],
    until: int | None,
    level: str | None,
    depth: int | None,
) -> Request:
    if not isinstance(query, str) or not query.strip():
        raise InputError("The query is empty. Give a concept, some keywords, a sentence or a paper's id.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(
            f"The query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}."
        )
    level = "intermediate" if level is None else str(level).lower()
    if level not in LEVELS:
        raise InputError(f"The level must be one of {', '.join(LEVELS)}, and not {level!r}.")
    return Request(
        query.strip(),
        _whole_number("size", size, 1, MAX_SIZE),
        _names("known", known),
        _names("read", read),
        None if until is None else _whole_number("until", until, -9999, 9999),
        LEVELS[level],
        _whole_number("depth", LEVELS[level].depth if depth is None else depth, 0, MAX_DEPTH),
    )


def _whole_number(name: str, value: int, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise InputError(f"`{name}` must be a whole number from {least} to {most}, and not {value!r}.")
    return int(value)


def _names(option: str, given: Iterable[str]) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else tuple(given or ())
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"Each of `{option}` must be a string.")
    if len(names) > MAX_NAMES:
        raise InputError(f"`{option}` has {len(names):,} items, and the limit is {MAX_NAMES:,}.")
    return tuple(name.strip() for name in names if name.strip())
