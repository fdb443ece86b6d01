"""Runs tasks on this machine's cores."""

import contextlib
import json
import mmap
import os
import subprocess
import sys
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path

from conceptatlas.analyse.task import Task, carry_out, raise_if_failed
from conceptatlas.errors import AtlasError
from conceptatlas.store.progress import Progress

# A worker that holds more than this after a stage is replaced by a new one, which costs about a second.
MOST_KEPT_BYTES = 600_000_000


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class InlineRunner:
    """For small corpora, where starting processes costs more than it saves."""

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        for task in tasks:
            carry_out(task, partial(progress, task.stage))
            yield task

    def close(self) -> None:
        """Nothing was started."""


class ProcessRunner:
    """Plain child processes: `multiprocessing` would run a caller's unguarded script a second time."""

    def __init__(self, workers: int) -> None:
        self._children = [_Child() for _ in range(workers)]
        # Never empty when a task starts, as there are as many threads as children. The last is the warmest.
        self._idle = deque(self._children)
        self._threads = ThreadPoolExecutor(workers)
        self._unstarted: Counter[str] = Counter()
        self._lock, self._is_closed = threading.Lock(), False

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        self._unstarted = Counter(task.stage for task in tasks)
        for finished in as_completed(
            [self._threads.submit(self._hand_out, task, progress) for task in tasks]
        ):
            yield finished.result()
        for child in self._children:
            self._renew_if_large(child)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
            for child in self._children:
                child.process.kill()
        self._threads.shutdown()
        for child in self._children:
            child.process.communicate()

    def _hand_out(self, task: Task, progress: Progress) -> Task:
        child, is_new = self._idle.pop(), False
        try:
            with self._lock:
                self._unstarted[task.stage] -= 1
            child.carry_out(task, progress)
            # While shards of the stage remain, the models that it has loaded are worth keeping.
            is_new = not self._unstarted[task.stage] and self._renew_if_large(child)
        finally:
            (self._idle.appendleft if is_new else self._idle.append)(child)
        return task

    def _renew_if_large(self, child: "_Child") -> bool:
        """Allocators and caches hold on to what a stage used, and the next stage's needs would come on top."""
        with self._lock:
            if self._is_closed or child.resident_bytes() <= MOST_KEPT_BYTES:
                return False
            child.process.kill()
            child.process.communicate()
            child.start()
            return True


class _Child:
    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        # -P keeps the user's folder off the import path.
        command = [sys.executable, "-P", "-m", "conceptatlas.analyse.runners.child_process"]
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        # Arrow's own allocator keeps what it frees from NumPy, which raises a stage's peak by a quarter.
        environment = {"ARROW_DEFAULT_MEMORY_POOL": "system", **os.environ, **one_thread}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment
        )

    def resident_bytes(self) -> int:
        """0 on a system without /proc."""
        try:
            pages = Path(f"/proc/{self.process.pid}/statm").read_text(encoding="ascii").split()[1]
        except OSError:
            return 0
        return int(pages) * mmap.PAGESIZE

    def carry_out(self, task: Task, progress: Progress) -> None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(task.to_message()).encode() + b"\n")
        for reply in map(json.loads, iter(self.process.stdout.readline, b"")):
            if "progress" not in reply:
                raise_if_failed(reply)
                return
            progress(task.stage, *reply["progress"])
        raise AtlasError(
            f"A worker process ended with status {self.process.wait()} in the stage '{task.stage}'. "
            "If memory ran out, lower --workers. Run the command again: it resumes."
        )
