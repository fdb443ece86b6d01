"""What runs in the process that answers strangers' queries."""

import math
import mmap
import signal
import sys
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import ladybug
import pyarrow.compute  # noqa: F401  Arrow would load it on first use, and that would count against the cap.

from conceptatlas_graphdb.embedded.cypher.answering import answer
from conceptatlas_graphdb.embedded.cypher.store import Store
from conceptatlas_graphdb.embedded.file import open_database, read_table
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard.query_text import QueryText

_ORPHAN_GRACE_SECONDS = 5


class _Opened(NamedTuple):
    database: ladybug.Database
    store: Store
    # The addresses in use at which half of the heap is taken.
    crowded: int


# It holds one at most.
_opened: dict[Path, _Opened] = {}


def start(path: Path, memory_mb: int) -> None:
    if path in _opened:
        return
    forget()
    half = memory_mb * 2**19
    database = open_database(path, half)
    # The buffer's addresses are reserved by now, so the cap bounds what the process takes beside it.
    cap = _addresses_in_use() + half
    _opened[path] = _Opened(database, Store(partial(read_table, database)), cap - half // 2)
    _confine(cap)


def forget() -> None:
    _confine(None)
    while _opened:
        _opened.popitem()[1].database.close()


def ask(path: Path, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
    # The parent kills a slow query. If the parent has died, the alarm does, even inside a regular expression.
    _alarm(math.ceil(limits.seconds) + _ORPHAN_GRACE_SECONDS)
    _, store, crowded = _opened[path]
    try:
        # What earlier queries read must not take the room that this one needs.
        if _addresses_in_use() > crowded:
            store.forget()
        return answer(store, QueryText(query), parameters, limits)
    finally:
        _alarm(0)


def _confine(cap: int | None) -> None:
    """Never above the limit that the process started with, to which None returns."""
    if sys.platform == "linux":
        import resource

        allowed, most = _first_limits()
        if cap is not None and (allowed == resource.RLIM_INFINITY or cap < allowed):
            allowed = cap
        resource.setrlimit(resource.RLIMIT_AS, (allowed, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@cache
def _first_limits() -> tuple[int, int]:
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)


def _addresses_in_use() -> int:
    return (
        int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE if sys.platform == "linux" else 0
    )


def _alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)
