"""Child processes for strangers' queries on the embedded graph.

Ladybug's own time-out and buffer limit do not cover every query, and some queries crash it. A child can be
given a memory cap and be killed, and the server lives on. A child that answered in time is used again.
"""

import json
import os
import selectors
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from conceptatlas_graphdb import errors
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult
from conceptatlas_graphdb.guard import rules as guard

_CHILDREN = 2
_START_SECONDS = 30


class Sandbox:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._slots = threading.BoundedSemaphore(_CHILDREN)
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._closed = False

    def answer(self, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
        if not self._slots.acquire(timeout=limits.seconds):
            raise guard.too_busy()
        try:
            child = self._take(limits.memory_mb)
            try:
                return child.answer(query, parameters, limits)
            finally:
                self._give_back(child)
        finally:
            self._slots.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().kill()

    def _take(self, memory_mb: int) -> "_Child":
        with self._lock:
            while self._idle:
                child = self._idle.pop()
                if child.alive and child.memory_mb == memory_mb:
                    return child
                child.kill()
        return _Child(self._path, memory_mb)

    def _give_back(self, child: "_Child") -> None:
        with self._lock:
            if child.alive and not self._closed:
                self._idle.append(child)
            else:
                child.kill()


class _Child:
    def __init__(self, path: Path, memory_mb: int) -> None:
        self.memory_mb = memory_mb
        # The child needs no password or token. One malloc arena keeps its reserved addresses near its use.
        environment = {
            name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "LD_"))
        }
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "conceptatlas_graphdb.embedded.sandbox_child",
                str(path),
                str(memory_mb),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | {"MALLOC_ARENA_MAX": "1", "LC_ALL": "C.UTF-8"},
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        try:
            _raise_failure(self._receive(_START_SECONDS))
        except BaseException as error:
            self.kill()
            if isinstance(error, TimeoutError | EOFError):
                raise errors.GraphFileError(f"The process that reads {path} did not start.") from None
            raise

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def answer(self, query: str, parameters: Parameters, limits: Limits) -> QueryResult:
        request = json.dumps({"query": query, "parameters": parameters, "limits": asdict(limits)})
        try:
            self._requests.write(request.encode() + b"\n")
            self._requests.flush()
            reply = self._receive(limits.seconds)
        except BaseException as error:
            # Whatever broke off the exchange, the child's late reply must not reach the next caller.
            self.kill()
            if isinstance(error, TimeoutError):
                raise guard.out_of_time(limits) from None
            if isinstance(error, EOFError | BrokenPipeError):
                raise errors.QueryLimitError(
                    "The query was stopped: it needs too much memory, or it crashed the engine. Simplify it."
                ) from None
            raise
        if reply.get("error") == errors.QueryLimitError.__name__:
            # Its heap may be at the cap.
            self.kill()
        _raise_failure(reply)
        return QueryResult(**reply)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()

    def _receive(self, seconds: float) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        line = bytearray()
        with selectors.DefaultSelector() as selector:
            selector.register(self._replies, selectors.EVENT_READ)
            while not line.endswith(b"\n"):
                if not selector.select(deadline - time.monotonic()):
                    raise TimeoutError
                chunk = os.read(self._replies.fileno(), 2**20)
                if not chunk:
                    raise EOFError
                line += chunk
        reply: dict[str, Any] = json.loads(line)
        return reply


def _raise_failure(reply: dict[str, Any]) -> None:
    if "error" in reply:
        raise getattr(errors, reply["error"])(reply["message"], **reply["place"])
