"""The command line in forks of a process that has made its imports, so that a kill lands in the work and is cheap."""

import importlib
import multiprocessing
import os
import re
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from conceptatlas.analyse import drift, stages
from conceptatlas.analyse.code_version import code_version
from conceptatlas_api.cli import main, progress

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])
_LOADED_LATE = (
    *(
        "conceptatlas.analyse.writer",
        "conceptatlas_graphdb.neo4j.graph",
        "conceptatlas_graphdb.embedded.writer",
    ),
    *("conceptatlas.analyse.runners.celery_runner", "conceptatlas.analyse.runners.celery_worker"),
    *("celery.apps.worker", "celery.concurrency.prefork", "kombu.transport.redis", "scipy.linalg"),
    *("tomotopy", "gensim.models", "torch"),
)


class Forked:
    """`conceptatlas ARGUMENTS`, which stops at each of its steps until it is told to go on, if `stepwise`.

    A step is a report of progress, a file or folder about to be put in place or deleted, or a request to a service.
    With `patching`, a small atlas takes changes as a large one does: as a patch, with no refresh.
    """

    def __init__(
        self,
        arguments: Sequence[str | Path],
        log: Path,
        environment: Mapping[str, str] = {},
        *,
        stepwise: bool = False,
        patching: bool = False,
    ) -> None:
        self._steps, theirs = _FORKS.Pipe()
        given = (list(map(str, arguments)), log, {**os.environ, **environment}, patching)
        self.process = _FORKS.Process(target=_run, args=(*given, theirs if stepwise else None))
        self.process.start()
        theirs.close()

    def next_step(self, seconds: float) -> str | None:
        """None once it has ended, and empty if it reaches none in that time."""
        try:
            return str(self._steps.recv()) if self._steps.poll(seconds) else ""
        except (EOFError, ConnectionError):
            return None

    def go_on(self) -> None:
        self._steps.send(None)

    def busy_child(self) -> psutil.Process | None:
        """A worker's process that holds the lock on a task."""
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if any(Path(file.path).name.startswith(".partial-") for file in child.open_files()):
                    return child
        return None

    def status(self) -> int | None:
        self.process.join()
        return self.process.exitcode

    def kill(self) -> None:
        """With its children."""
        if self.process.pid and self.process.is_alive():
            with suppress(ProcessLookupError):  # It may not lead a group yet.
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()


def _run(
    arguments: list[str], log: Path, environment: Mapping[str, str], patching: bool, steps: Connection | None
) -> None:
    os.setsid()
    os.environ.update(environment)
    with log.open("w") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    if patching:
        vars(drift).update(ALWAYS_REFRESHED=0, MOST_RECENT_SHARE=1)
    if steps:
        _stop_at_steps(steps)
    main.main(arguments)


def _stop_at_steps(steps: Connection) -> None:
    lock = threading.Lock()

    def stop(step: str) -> None:
        with lock:
            steps.send(re.sub(r"[0-9a-f]{24,}", "", step))
            steps.recv()

    def audit(event: str, given: tuple[Any, ...]) -> None:
        if event == "os.rename":
            stop(f"writing {Path(given[1]).name}")
        elif event == "os.rmdir" and not Path(given[0]).name.startswith("."):
            stop(f"deleting from {Path(given[0]).parent.name}")
        elif event == "http.client.send":
            stop(f"asking {hash(given[1])}")

    def report(_: object, stage: str, done: int, total: int) -> None:
        stop(f"running {stage} {done}")

    sys.addaudithook(audit)
    progress._Log.report = report  # type: ignore[method-assign,assignment]


for _stage in (*stages.ONCE, *stages.PER_SHARD, *stages.PER_BLOCK):
    importlib.import_module(stages.module_of(_stage))
    code_version(_stage)
for _module in _LOADED_LATE:
    with suppress(ImportError):
        importlib.import_module(_module)
