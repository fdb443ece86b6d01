"""Calls on several cores, with their results in order."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from conceptatlas.errors import AtlasError
from conceptatlas_graphdb.child import Child, ChildEndedError, close_all

Result = TypeVar("Result")


class Cores:
    """With one worker, it starts no process."""

    def __init__(self, workers: int) -> None:
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        self._children = [Child(environment) for _ in range(workers if workers > 1 else 0)]
        for child in self._children:
            child.call(gc.set_threshold, 50_000)  # Readers make many objects and few cycles.
        self._idle = deque(self._children)
        self._threads = ThreadPoolExecutor(workers)

    def map(self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        """Only a few calls run ahead of the result that is awaited."""
        if not self._children:
            yield from (function(*arguments) for arguments in calls)
            return
        running: deque[Future[Result]] = deque()
        for arguments in calls:
            running.append(self._threads.submit(self._call, function, *arguments))
            if len(running) > 3 * len(self._children):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def close(self) -> None:
        close_all(self._children, self._threads)

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        child = self._idle.pop()
        try:
            return child.call(function, *arguments)
        except ChildEndedError as status:
            raise AtlasError(
                f"A worker process ended with status {status} while reading. If memory ran out, lower --workers."
            ) from None
        finally:
            self._idle.append(child)
