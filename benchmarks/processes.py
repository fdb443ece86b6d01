"""Running the command as a user does, with its time and memory measured."""

import os
import platform
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-m", "conceptatlas_api"]


@dataclass(frozen=True)
class Measured:
    seconds: float
    # By the second since the start: the resident memory of the command and its children together.
    gigabytes: Mapping[float, float]
    stdout: str
    stderr: str
    # The processor's seconds: of the command and its children together, and of its own process.
    cpu_seconds: float
    own_cpu_seconds: float

    @property
    def peak_gb(self) -> float:
        return max(self.gigabytes.values(), default=0)


@dataclass(frozen=True)
class Step:
    labels: str
    seconds: float
    share: float
    peak_gb: float

    def __str__(self) -> str:
        return f"  {self.seconds:5.0f} s {self.share:4.0%} {self.peak_gb:5.1f} GB  {self.labels}"


def measure(*arguments: str | Path, environment: Mapping[str, str] | None = None) -> Measured:
    return measure_program(*COMMAND, *arguments, environment=environment)


def measure_program(*command: str | Path, environment: Mapping[str, str] | None = None) -> Measured:
    started, spent, own = time.perf_counter(), sum(os.times()[2:4]), [0.0]
    process = psutil.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **(environment or {})},
    )
    sizes: dict[float, float] = {}
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                own[0] = sum(process.cpu_times()[:2])
                family = (process, *process.children(recursive=True))
                sizes[time.perf_counter() - started] = sum(each.memory_info().rss for each in family) / 1e9

    threading.Thread(target=watch, daemon=True).start()
    stdout, stderr = process.communicate()
    ended.set()
    if process.returncode:
        print(f"Memory until it failed: {max(sizes.values(), default=0):.1f} GB", file=sys.stderr)
        sys.exit(f"{' '.join(map(str, command))} failed:\n{stderr[-3000:]}")
    return Measured(
        time.perf_counter() - started, dict(sizes), stdout, stderr, sum(os.times()[2:4]) - spent, own[0]
    )


def steps_of(build: Measured) -> list[Step]:
    """From the progress lines. Stages that start together run side by side."""
    first_seen: dict[str, float] = {}
    for seconds, label in re.findall(r"^\[ *(\d+) s\] (.+?)(?: [\d,]+/[\d,]+)?$", build.stderr, re.MULTILINE):
        first_seen.setdefault(label, float(seconds))
    first_seen[next(iter(first_seen))] = 0
    return [
        Step(
            ", ".join(label for label, seen in first_seen.items() if seen == start),
            end - start,
            (end - start) / build.seconds,
            max((size for when, size in build.gigabytes.items() if start <= when < end), default=0),
        )
        for start, end in pairwise(sorted({*first_seen.values(), build.seconds}))
    ]


def processor_seconds(processes: Iterable[psutil.Process]) -> float:
    """Of those that are still there."""
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def gigabytes_in(folder: Path) -> float:
    """A file with several names counts once."""
    files = (path.stat() for path in folder.rglob("*") if path.is_file())
    return sum({file.st_ino: file.st_size for file in files}.values()) / 1e9


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    about = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", about.read_text(encoding="utf-8")) if about.exists() else None
    processor = named[1] if named else platform.machine()
    return f"{psutil.cpu_count()} cores ({processor}), {memory:.0f} GiB, Python {platform.python_version()}"
