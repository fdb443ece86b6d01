"""`conceptatlas serve` on a free loopback port, and a client that takes little of the machine from it."""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.processes import COMMAND, processor_seconds

ANSWER_SECONDS = 60


class Request(NamedTuple):
    """One with a body is posted."""

    path: str
    body: bytes = b""
    media_type: str = "application/json"


class Client:
    """Keeps its connection open, as a browser does."""

    def __init__(self, server: "Server") -> None:
        self._server = server
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def answer(self, request: Request) -> bytes:
        reader, writer = self._streams or await asyncio.open_connection("127.0.0.1", self._server.port)
        self._streams = None
        writer.write(
            f"{'POST' if request.body else 'GET'} /api/v1{request.path} HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {self._server.token}\r\nContent-Type: {request.media_type}\r\n"
            f"Content-Length: {len(request.body)}\r\n\r\n".encode()
            + request.body
        )
        async with asyncio.timeout(ANSWER_SECONDS):
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            body = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        if b"connection: close" in head:
            writer.close()
        else:
            self._streams = reader, writer
        if not head.startswith(b"http/1.1 2"):
            raise RuntimeError(f"{head.split()[1].decode()} {body.decode()}")
        return body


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
                if not any(".jobs." in word for word in each.cmdline()):
                    waiting += each.children()
                    family.append(each)
        return family


@contextmanager
def running_server(atlas: Path, log: Path, environment: Mapping[str, str]) -> Iterator[Server]:
    command = [*COMMAND, "serve", "--atlas", str(atlas), "--port", "0"]
    with log.open("w") as output, subprocess.Popen(command, stderr=output, env=environment) as process:
        try:
            while not (announced := re.search(r"127\.0\.0\.1:(\d+)(?:/\?token=(\w+))?", log.read_text())):
                if process.poll() is not None:
                    sys.exit(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(psutil.Process(process.pid), int(announced[1]), announced[2] or "")
        finally:
            process.terminate()
