"""A server that outlives the command that started it, and that a later command finds again."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from conceptatlas.errors import ServiceError

_START_SECONDS = 300
_STOP_SECONDS = 60


class Daemon:
    """It runs in `home`, where NAME.pid and NAME.log are."""

    def __init__(self, home: Path, name: str) -> None:
        self.home, self._name = home, name
        self._pid, self._log = home / f"{name}.pid", home / f"{name}.log"
        self._child: psutil.Popen | None = None

    def process(self) -> psutil.Process | None:
        """Its folder is checked, since process ids are used again and folders are copied."""
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(self._pid.read_text(encoding="ascii")))
            if self.home.samefile(process.cwd()):
                return process
        return None

    def start(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        """One that is running is left running."""
        if self.process() is None:
            self.kill()  # What is left of one that died.
            with self._log.open("wb") as log:
                self._child = psutil.Popen(
                    command,
                    env={**os.environ, **environment},
                    cwd=self.home,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            self._pid.write_text(str(self._child.pid), encoding="ascii")

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not is_ready():
            if self.process() is None or time.monotonic() > deadline:
                self.kill()
                said = self._log.read_text(encoding="utf-8", errors="replace")[-2000:]
                raise ServiceError(f"{self._name} did not start:\n{said}")
            time.sleep(0.05)

    def stop(self) -> None:
        if process := self.process():
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                _await_end(process)
        self.kill()

    def kill(self) -> None:
        """With its own children, and at once, as a crash would."""
        if process := self.process() or self._child:
            with suppress(psutil.NoSuchProcess, ProcessLookupError, PermissionError):
                process.kill() if os.name == "nt" else os.killpg(process.pid, 9)
                _await_end(process)
        if self._child is not None:
            self._child.communicate()  # Or it stays a zombie for as long as this process lives.
            self._child = None
        self._pid.unlink(missing_ok=True)


def _await_end(process: psutil.Process) -> None:
    """`wait` would never return for another's child in a container where nothing collects zombies."""
    deadline = time.monotonic() + _STOP_SECONDS
    while (
        process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    ) and time.monotonic() < deadline:
        time.sleep(0.02)


def is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


def is_listened_on(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
