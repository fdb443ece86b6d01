"""Runs tasks on this machine's cores."""

import os
import threading
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

import psutil

from conceptatlas.analyse.runners.memory import release_memory
from conceptatlas.analyse.task import Task, carry_out
from conceptatlas.errors import AtlasError
from conceptatlas.store.progress import Progress, no_progress
from conceptatlas_graphdb.child import Child, ChildEndedError, close_all

# A worker that holds more than this after a stage gives way to a new one. Allocators, caches and libraries such as
# torch hold on to what a stage used, and the next stage's needs would come on top.
MOST_KEPT_BYTES = 500_000_000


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
    def __init__(self, workers: int, spare: Sequence[Task] = ()) -> None:
        """`spare` tasks will be asked for later. Until then, they are for a worker that would else stand idle."""
        self._spare, self._ahead = deque(spare), set[Future[Task]]()
        self._children = [_start_worker() for _ in range(workers)]
        # Never empty when a task starts, as there are as many threads as children. The last is the warmest.
        self._idle = deque(self._children)
        self._threads = ThreadPoolExecutor(workers)
        self._unstarted: Counter[str] = Counter()
        self._lock, self._is_closed = threading.Lock(), False

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        self._unstarted = Counter(task.stage for task in tasks)
        self._spare = deque(task for task in self._spare if task.stage not in self._unstarted)
        started = {self._threads.submit(self._hand_out, task, progress) for task in tasks}
        while started:
            while self._spare and len(started) + len(self._ahead) < len(self._children):
                self._ahead.add(self._threads.submit(self._hand_out, self._spare.popleft(), no_progress))
            finished = wait(started | self._ahead, return_when=FIRST_COMPLETED).done
            if any(each.exception() for each in finished & self._ahead):
                self._spare.clear()  # The fault is reported when they are asked for.
            self._ahead -= finished
            yield from (each.result() for each in finished & started)
            started -= finished

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        close_all(self._children, self._threads)

    def _hand_out(self, task: Task, progress: Progress) -> Task:
        child = self._idle.pop()
        try:
            with self._lock:
                self._unstarted[task.stage] -= 1
            child.call(carry_out, task, report=partial(progress, task.stage))
            # While shards of the stage remain, the models that it has loaded are worth keeping.
            if not self._unstarted[task.stage] and child.call(_bytes_kept) > MOST_KEPT_BYTES:
                child = self._replaced(child)
        except ChildEndedError as status:
            raise AtlasError(
                f"A worker process ended with status {status} in the stage '{task.stage}'. "
                "If memory ran out, lower --workers. Run the command again: it resumes."
            ) from None
        finally:
            self._idle.append(child)
        return task

    def _replaced(self, child: Child) -> Child:
        child.close()
        with self._lock:
            if self._is_closed:
                return child
            self._children[self._children.index(child)] = new = _start_worker()
        return new


def _bytes_kept() -> int:
    release_memory()
    return int(psutil.Process().memory_info().rss)


def _start_worker() -> Child:
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    # Arrow's own allocator keeps what it frees from NumPy, which raises a stage's peak by a quarter.
    environment = {"ARROW_DEFAULT_MEMORY_POOL": "system", **os.environ, **one_thread}
    return Child(
        environment,
        (
            "conceptatlas.analyse.own_process",
            Task.__module__,
            "scipy.linalg",
            "scipy.sparse",
            "pyarrow.compute",
        ),
    )
