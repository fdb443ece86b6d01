"""`conceptatlas serve` on a free loopback port, and a light client for it."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.processes import COMMAND, processor_seconds


class Request(NamedTuple):
    """One with a body is posted."""

    path: str
    body: bytes | None = None
    media_type: str = "application/json"


class Client:
    """Keeps its connection open, as a browser does."""

    def __init__(self, server: "Server") -> None:
        self._connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
        self._token = {"Authorization": f"Bearer {server.token}"}
        self._last_used = time.monotonic()

    def answer(self, request: Request) -> Any:
        if time.monotonic() - self._last_used > 10:  # The server closes idle connections.
            self._connection.close()
        try:
            headers = {"Content-Type": request.media_type} | self._token if request.body else {}
            method = "POST" if request.body else "GET"
            self._connection.request(method, f"/api/v1{request.path}", request.body, headers)
            response = self._connection.getresponse()
            answer = json.loads(response.read())
        except Exception:
            self._connection.close()
            raise
        self._last_used = time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{response.status} {answer['error']['message']}")
        return answer


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int
    token: str

    def processor_seconds(self) -> float:
        return processor_seconds(self._family())

    def wait_until_idle(self) -> None:
        """Each worker loads its indexes as it starts, and would slow the first answers."""
        before = -1.0
        while (spent := self.processor_seconds()) > before + 0.05:
            before = spent
            time.sleep(2)

    def megabytes(self) -> float:
        """Resident memory, summed over the server's processes."""
        total = 0
        for each in self._family():
            with suppress(psutil.Error):
                total += each.memory_info().rss
        return total / 1e6

    def _family(self) -> list[psutil.Process]:
        """The workers and their query processes, without the jobs and theirs."""
        family, waiting = [], [self.process]
        while waiting:
            with suppress(psutil.Error):
                each = waiting.pop()
                if "conceptatlas.analyse.jobs.running" not in each.cmdline():
                    waiting += each.children()
                    family.append(each)
        return family


@contextmanager
def running_server(atlas: Path, log: Path, workers: int | None) -> Iterator[Server]:
    flags = ["--atlas", str(atlas), "--port", "0", *(["--workers", str(workers)] if workers else [])]
    # The user's own graph and broker must not be what the benchmark writes to.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CONCEPTATLAS_")}
    with (
        log.open("w") as output,
        subprocess.Popen([*COMMAND, "serve", *flags], stderr=output, env=environment) as process,
    ):
        try:
            while not (announced := re.search(r"http://127\.0\.0\.1:(\d+)/\?token=(\w+) ", log.read_text())):
                if process.poll() is not None:
                    sys.exit(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(psutil.Process(process.pid), int(announced[1]), announced[2])
        finally:
            process.terminate()
