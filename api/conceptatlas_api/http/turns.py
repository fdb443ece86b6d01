"""Lets a worker's threads answer one at a time, in the order that they came.

NumPy and the embedded graph hand the interpreter over at every call. Side by side, the same answers take half as
much processor time again, and all their arrays are in memory at once.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_TURN_SECONDS = 0.25


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # The first has the turn. Each event is set when its own begins.
        self._line: deque[threading.Event] = deque()
        self._began = 0.0

    @contextmanager
    def taking(self) -> Iterator[None]:
        """One that takes too long goes on beside the others, so that it holds nobody up."""
        mine = threading.Event()
        with self._lock:
            self._line.append(mine)
            if len(self._line) == 1:
                self._begin()
        while not mine.wait(max(self._began + LONGEST_TURN_SECONDS - time.monotonic(), 0)):
            with self._lock:
                if not mine.is_set() and time.monotonic() >= self._began + LONGEST_TURN_SECONDS:
                    self._pass_on()
        try:
            yield
        finally:
            with self._lock:
                if self._line and self._line[0] is mine:
                    self._pass_on()

    def _pass_on(self) -> None:
        self._line.popleft()
        if self._line:
            self._begin()

    def _begin(self) -> None:
        self._began = time.monotonic()
        self._line[0].set()
