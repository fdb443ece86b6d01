"""What runs in the process that answers strangers' queries."""

import math
import mmap
import signal
import sys
from functools import cache, partial
from pathlib import Path

import pyarrow.compute  # noqa: F401  Arrow would load it on first use, and that would count against the cap.

from conceptatlas_graphdb.embedded.cypher.answering import answer
from conceptatlas_graphdb.embedded.cypher.store import Store
from conceptatlas_graphdb.embedded.file import open_database, read_table
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard.query_text import QueryText

_ORPHAN_GRACE_SECONDS = 5


def start(path: Path, memory_mb: int) -> None:
    _confined_store(path, memory_mb)


def ask(path: Path, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
    # The parent kills a slow query. If the parent has died, the alarm does, even inside a regular expression.
    _alarm(math.ceil(limits.seconds) + _ORPHAN_GRACE_SECONDS)
    store, crowded = _confined_store(path, limits.memory_mb)
    try:
        # What earlier queries read must not take the room that this one needs.
        if _addresses_in_use() > crowded:
            store.forget()
        return answer(store, QueryText(query), parameters, limits)
    finally:
        _alarm(0)


@cache
def _confined_store(path: Path, memory_mb: int) -> tuple[Store, int]:
    """With the addresses in use at which half of the heap is taken."""
    half = memory_mb * 2**19
    store = Store(partial(read_table, open_database(path, half)))
    # The buffer's addresses are reserved by now, so the cap bounds what the process takes beside it.
    cap = _addresses_in_use() + half
    if sys.platform == "linux":
        import resource

        if (allowed := resource.getrlimit(resource.RLIMIT_AS)[0]) == resource.RLIM_INFINITY or cap < allowed:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return store, cap - half // 2


def _addresses_in_use() -> int:
    return (
        int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE if sys.platform == "linux" else 0
    )


def _alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)
