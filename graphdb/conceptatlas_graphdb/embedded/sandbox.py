"""Child processes for strangers' queries on the embedded graph.

A child can be given a memory cap and be killed, and the server lives on. One that answered in time is used
again, with the columns that it has read.
"""

import os
import subprocess
import threading
from pathlib import Path

from conceptatlas_graphdb.child import Child, ChildEndedError
from conceptatlas_graphdb.embedded import sandbox_child
from conceptatlas_graphdb.errors import GraphFileError, QueryLimitError
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard import rules as guard

_CHILDREN = 2
_START_SECONDS, _FIRST_ANSWER_SECONDS = 60, 4
# These keep the addresses that a child reserves near those that it uses.
_THRIFT = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "1000000",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
}


class Sandbox:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._slots = threading.BoundedSemaphore(_CHILDREN)
        self._lock = threading.Lock()
        # Each with its memory cap.
        self._idle: list[tuple[Child, int]] = []
        self._closed = False
        self._first, self._has_answered = threading.Lock(), threading.Event()

    def answer(self, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
        if not self._slots.acquire(timeout=limits.seconds):
            raise guard.too_busy()
        try:
            # The first child is soon free, and a second would cost as much again at every generation.
            if not self._first.acquire(blocking=False):
                self._has_answered.wait(_FIRST_ANSWER_SECONDS)
            return self._ask(self._take(limits.memory_mb), query, parameters, limits)
        finally:
            self._has_answered.set()
            self._slots.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop()[0].close()

    def _ask(self, child: Child, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
        try:
            return child.call(
                sandbox_child.ask, self._path, query, parameters, limits, seconds=limits.seconds
            )
        except TimeoutError:
            raise guard.out_of_time(limits) from None
        except (QueryLimitError, ChildEndedError, MemoryError) as error:
            child.close()  # Its heap may be at the cap.
            raise (error if isinstance(error, QueryLimitError) else guard.out_of_memory()) from None
        finally:
            with self._lock:
                if child.alive and not self._closed:
                    self._idle.append((child, limits.memory_mb))
                else:
                    child.close()

    def _take(self, memory_mb: int) -> Child:
        with self._lock:
            while self._idle:
                child, cap = self._idle.pop()
                if child.alive and cap == memory_mb:
                    return child
                child.close()
        # The child needs no password or token.
        passed = ("PYTHON", "LD_", "DYLD_", "SYSTEMROOT")
        environment = {name: value for name, value in os.environ.items() if name.startswith(passed)}
        child = Child(environment | _THRIFT, [sandbox_child.__name__], stderr=subprocess.DEVNULL)
        try:
            child.call(sandbox_child.start, self._path, memory_mb, seconds=_START_SECONDS)
        except BaseException as error:
            child.close()
            if isinstance(error, TimeoutError | ChildEndedError):
                raise GraphFileError(f"The process that reads {self._path} did not start.") from None
            raise
        return child
