"""Child processes for strangers' queries on the embedded graph.

A child can be given a memory cap and be killed, and the server lives on. One that answered in time is used
again: with the columns that it has read, or for the next generation's file.
"""

import contextlib
import os
import subprocess
import threading
import weakref
from pathlib import Path

from conceptatlas_graphdb.child import Child, ChildEndedError
from conceptatlas_graphdb.errors import GraphFileError, QueryLimitError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard import rules as guard

_CHILDREN = 2
_START_SECONDS = 60
# A second child takes as long to be ready, and much memory. So a query first waits for the one that is there.
_PATIENCE_SECONDS = 2
# These keep the addresses that a child reserves near those that it uses.
_THRIFT = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "1000000",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
}


class Sandbox:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        # Each with its memory cap.
        self._idle: list[tuple[Child, int]] = []
        self._busy, self._closed = 0, False
        weakref.finalize(self, _close, self._idle)

    def answer(self, path: Path, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
        with self._changed:
            self._changed.wait_for(lambda: self._idle or not self._busy, _PATIENCE_SECONDS)
            if not self._changed.wait_for(lambda: self._busy < _CHILDREN, limits.seconds):
                raise guard.too_busy()
            self._busy += 1
        try:
            return self._ask(self._take(path, limits.memory_mb), path, query, parameters, limits)
        finally:
            with self._changed:
                self._busy -= 1
                self._changed.notify_all()

    def forget(self) -> None:
        """One idle child stays, and lets go of its file, which may have been deleted."""
        with self._changed:
            _close(self._idle, but=1)
            for child, _ in self._idle:
                from conceptatlas_graphdb.embedded import sandbox_child

                with contextlib.suppress(TimeoutError, ChildEndedError):
                    child.call(sandbox_child.forget, seconds=_PATIENCE_SECONDS)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            _close(self._idle)

    def _ask(
        self, child: Child, path: Path, query: str, parameters: Parameters, limits: Limits
    ) -> QueryResult:
        from conceptatlas_graphdb.embedded import sandbox_child

        try:
            return child.call(sandbox_child.ask, path, query, parameters, limits, seconds=limits.seconds)
        except TimeoutError:
            raise guard.out_of_time(limits) from None
        except (QueryLimitError, ChildEndedError, MemoryError) as error:
            child.close()  # Its heap may be at the cap.
            raise (error if isinstance(error, QueryLimitError) else guard.out_of_memory()) from None
        finally:
            with self._changed:
                if child.alive and not self._closed:
                    self._idle.append((child, limits.memory_mb))
                else:
                    child.close()

    def _take(self, path: Path, memory_mb: int) -> Child:
        from conceptatlas_graphdb.embedded import sandbox_child  # With it come Arrow and the parser.

        child = self._idle_child(memory_mb)
        if child is None:
            passed = ("PYTHON", "LD_", "DYLD_", "SYSTEMROOT")  # The child needs no password or token.
            environment = {name: value for name, value in os.environ.items() if name.startswith(passed)}
            child = Child(environment | _THRIFT, [sandbox_child.__name__], stderr=subprocess.DEVNULL)
        try:
            child.call(sandbox_child.start, path, memory_mb, seconds=_START_SECONDS)
        except BaseException as error:
            child.close()
            if isinstance(error, TimeoutError | ChildEndedError):
                raise GraphFileError(f"The process that reads {path} did not start.") from None
            raise
        return child

    def _idle_child(self, memory_mb: int) -> Child | None:
        with self._changed:
            while self._idle:
                child, cap = self._idle.pop()
                if child.alive and cap == memory_mb:
                    return child
                child.close()
        return None


def _close(idle: list[tuple[Child, int]], but: int = 0) -> None:
    while len(idle) > but:
        idle.pop()[0].close()
