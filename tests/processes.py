"""Waiting for other processes, in ways that hold on a slow machine and while processes come and go."""

import time
from contextlib import suppress

import psutil

# Only a hang lasts this long. No test may pass or fail by how soon something happens.
PATIENCE_SECONDS = 300


def eventually(look):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return found


def children_with(argument, parent=None):
    """The living descendants whose command line holds this argument. Any other may end while we look."""
    found = []
    for child in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # A zombie is one of those.
            if str(argument) in child.cmdline():
                found.append(child)
    return found


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
