"""Runs tasks on this machine's cores."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from queue import LifoQueue

from conceptatlas.errors import AtlasError
from conceptatlas.pipeline.scheduler import Progress
from conceptatlas.pipeline.task import Task, carry_out, raise_if_failed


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
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        self._threads = ThreadPoolExecutor(workers)

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        for finished in as_completed(
            [self._threads.submit(self._hand_out, task, progress) for task in tasks]
        ):
            yield finished.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.process.kill()
        self._threads.shutdown()
        for child in self._children:
            child.process.communicate()

    def _hand_out(self, task: Task, progress: Progress) -> Task:
        child = self._idle.get()
        try:
            child.carry_out(task, progress)
        finally:
            self._idle.put(child)
        return task


class _Child:
    def __init__(self) -> None:
        # -P keeps the user's folder off the import path.
        command = [sys.executable, "-P", "-m", "conceptatlas.pipeline.child_process"]
        one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=os.environ | one_thread
        )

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
