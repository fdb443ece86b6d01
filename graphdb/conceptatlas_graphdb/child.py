"""Calls a function in a child process: how every part of the product starts Python.

A call and its outcome travel pickled, over the child's standard input and output. `multiprocessing` would
run a caller's unguarded script a second time, and could not give the child an environment of its own.
"""

import contextlib
import importlib
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from queue import SimpleQueue
from typing import IO, Any, TypeVar

Result = TypeVar("Result")

# -P keeps the user's folder off the import path.
_PYTHON = (sys.executable, "-P", "-c")


class ChildEndedError(Exception):
    """The process died in a call. Its text is the exit status."""


class Child:
    """Takes one call at a time, and ends when its parent does. It imports `modules` while it waits for the first."""

    def __init__(
        self, environment: Mapping[str, str], modules: Sequence[str] = (), stderr: int | None = None
    ) -> None:
        command = [*_PYTHON, f"import {__name__} as child; child._serve()", *modules]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=environment
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        seconds: float | None = None,
        report: Callable[..., None] | None = None,
    ) -> Result:
        """Returns or raises what the function does. It gets `report`, if there is one, as its last argument.

        Past `seconds` the child is killed, and this raises `TimeoutError`.
        """
        assert self.process.stdin and self.process.stdout
        if self.process.stdin.closed:
            raise ChildEndedError(self.process.returncode)
        request = pickle.dumps((function, arguments, report is not None))
        late = threading.Event()

        def expire() -> None:
            late.set()
            self.process.kill()

        timer = threading.Timer(seconds or 0, expire)
        try:
            if seconds is not None:
                timer.start()
            _send(request, self.process.stdin)
            kind, value = pickle.load(self.process.stdout)
            while report and kind == "report":
                report(*value)
                kind, value = pickle.load(self.process.stdout)
        except BaseException as error:
            self.close()  # Whatever broke off the exchange, a late reply must not reach the next caller.
            if isinstance(error, EOFError | BrokenPipeError | pickle.UnpicklingError):
                raise (
                    TimeoutError() if late.is_set() else ChildEndedError(self.process.returncode)
                ) from None
            raise
        finally:
            timer.cancel()
            if timer.is_alive():
                timer.join()
        if late.is_set():  # The reply came just before the kill: `alive` must not say yes to the next caller.
            self.close()
        if kind == "raise":
            raise value
        result: Result = value
        return result

    def close(self) -> None:
        """To break off another thread's call, use `process.kill()`."""
        self.process.kill()
        with contextlib.suppress(BrokenPipeError), self.process:  # Leaving it closes the pipes and waits.
            pass


def close_all(children: Sequence[Child], callers: Executor) -> None:
    """The children die first, since the threads that call them end only then."""
    callers.shutdown(wait=False, cancel_futures=True)
    for child in children:
        child.process.kill()
    callers.shutdown()
    for child in children:
        child.close()


def detach(function: Callable[..., None], *arguments: Any, log: IO[bytes], keep: Sequence[int] = ()) -> None:
    """Starts a call that outlives this process. It inherits the descriptors in `keep`, and prints to `log`."""
    run = "import pickle, sys; function, arguments = pickle.load(sys.stdin.buffer); function(*arguments)"
    command = [*_PYTHON, run, function.__module__]  # The name is for whoever reads the list of processes.
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=log, stderr=log, pass_fds=keep, start_new_session=True
    )
    assert process.stdin
    with process.stdin:
        _send((function, arguments), process.stdin)
    threading.Thread(target=process.wait, daemon=True).start()


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not pass for a reply.
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    for module in sys.argv[1:]:
        importlib.import_module(module)

    def report(*values: Any) -> None:
        _send(("report", values), replies)

    while True:
        request = requests.get()
        try:
            function, arguments, reports = pickle.loads(request)
            _send(("return", function(*arguments, *[report] * reports)), replies)
        except Exception as error:
            error.add_note(traceback.format_exc())
            _send(("raise", error), replies)


def _listen(requests: SimpleQueue[bytes]) -> None:
    with contextlib.suppress(EOFError, pickle.UnpicklingError), os.fdopen(os.dup(0), "rb") as pipe:
        while True:
            requests.put(pickle.load(pipe))
    os._exit(0)  # The parent is gone, even if it was killed: stop in the middle of a call too.
