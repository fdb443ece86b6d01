"""Hands freed memory back to the system, where the workers can use it."""

import contextlib
import ctypes
import gc
import sys

import pyarrow as pa


def release_memory() -> None:
    """After reading a corpus, the allocators would else keep most of it for the whole build."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError, OSError):  # Only glibc has it.
            ctypes.CDLL(None).malloc_trim(0)
