"""Importing this makes a process quicker. Only the command and its workers do, never a user's program."""

import gc
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class _AllButPandas(PathFinder):
    """No command needs pandas. But Arrow loads it where it is installed, which takes as long as a search."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return None if fullname == "pandas" else super().find_spec(fullname, path, target)


sys.meta_path[sys.meta_path.index(PathFinder)] = _AllButPandas
# At Python's own threshold, a stage that makes a list for each phrase spends a third of its time collecting.
gc.set_threshold(50_000, 20)
