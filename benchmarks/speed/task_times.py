"""The processor time of each task of a local build, in whichever process it runs."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Python runs a module of this name at the start of every process that finds it on its path.
_SITECUSTOMIZE = """
import os
from conceptatlas.analyse import task

carry_out = task.carry_out

def timed(given, report):
    before = sum(os.times()[:4])
    result = carry_out(given, report)
    with open(os.path.join(os.path.dirname(__file__), "times"), "a") as file:
        print(given.stage, sum(os.times()[:4]) - before, file=file)
    return result

task.carry_out = timed
"""


@contextmanager
def task_times() -> Iterator[tuple[dict[str, str], dict[str, float]]]:
    """The environment for a command, and by stage the seconds, which are there once the block has ended."""
    seconds: dict[str, float] = defaultdict(float)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text(_SITECUSTOMIZE)
        yield {"PYTHONPATH": os.pathsep.join(filter(None, (folder, os.environ.get("PYTHONPATH"))))}, seconds
        for stage, taken in map(str.split, Path(folder, "times").read_text().splitlines()):
            seconds[stage] += float(taken)
