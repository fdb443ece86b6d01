import contextlib
import functools
import operator
import os
import signal
import subprocess
import sys
import time

import pytest

from conceptatlas_graphdb.child import Child, ChildEndedError
from conceptatlas_graphdb.errors import QueryError


@pytest.fixture
def child():
    with contextlib.closing(Child(os.environ | {"GIVEN": "yes"})) as started:
        yield started


def test_values_errors_and_reports_come_back_and_a_print_passes_for_none_of_them(child):
    assert child.call(os.getenv, "GIVEN") == "yes"
    assert child.call(functools.partial(print, flush=True), "noise") is None
    with pytest.raises(QueryError, match="wrong") as raised:
        child.call(exec, "import conceptatlas_graphdb.errors as e; raise e.QueryError('wrong', 2, 5)")
    assert (raised.value.line, raised.value.column) == (2, 5)
    heard = []
    assert (
        child.call(operator.methodcaller("__call__", 1, 2), report=lambda *values: heard.append(values))
        is None
    )
    assert heard == [(1, 2)]


def test_a_late_call_is_stopped(child):
    with pytest.raises(TimeoutError):
        child.call(time.sleep, 600, seconds=0.05)
    assert not child.alive


def test_a_crash_is_reported_now_and_at_every_later_call(child):
    for _ in range(2):
        with pytest.raises(ChildEndedError, match="-9"):
            child.call(signal.raise_signal, signal.SIGKILL)


def test_a_child_ends_with_its_parent_and_a_detached_call_goes_on(tmp_path):
    script = """
import os, pathlib, sys, threading, time
from conceptatlas_graphdb.child import Child, detach
detach(pathlib.Path.write_text, pathlib.Path("gate"), "still here", log=open("log", "wb"))
threading.Timer(0.2, os._exit, [0]).start()
Child(os.environ).call(time.sleep, 3600)
"""
    os.mkfifo(tmp_path / "gate")
    # This returns only once the child, which holds the pipe too, has ended.
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE, check=True)
    assert (tmp_path / "gate").read_text() == "still here"
