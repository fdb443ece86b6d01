"""Running the command as a user does, with its time and memory measured."""

import os
import platform
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-m", "conceptatlas_api"]


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float  # the resident memory of the command and its children together
    stdout: str
    stderr: str


def measure(*arguments: str | Path, environment: Mapping[str, str] | None = None) -> Measured:
    started = time.perf_counter()
    process = psutil.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **(environment or {})},
    )
    sizes, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                sizes.append(
                    sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
                )

    threading.Thread(target=watch, daemon=True).start()
    stdout, stderr = process.communicate()
    ended.set()
    if process.returncode:
        sys.exit(f"conceptatlas {arguments[0]} failed:\n{stderr[-3000:]}")
    return Measured(time.perf_counter() - started, max(sizes) / 1e9, stdout, stderr)


def processor_seconds(processes: Iterable[psutil.Process]) -> float:
    """Of those that are still there."""
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return f"{psutil.cpu_count()} cores, {memory:.0f} GiB, Python {platform.python_version()}"
