"""Keeps a long-lived process from holding memory that it has freed."""

import contextlib
import ctypes
import gc

import pyarrow as pa

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def share_one_heap() -> None:
    """Call it before threads start.

    Arrow's allocator and glibc's each keep a heap for every thread, and each heap grows to the largest
    request that its thread has answered.
    """
    pa.set_memory_pool(pa.system_memory_pool())
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)
    # Else the arrays of each request go back to the system, and the next one waits for every page again.
    _ask_glibc("mallopt", _M_MMAP_THRESHOLD, 2**24)
    _ask_glibc("mallopt", _M_TRIM_THRESHOLD, 2**26)


def release_memory() -> None:
    """Hands it back to the system. After reading a corpus, the allocators would else keep most of it."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(function: str, *arguments: int) -> None:
    with contextlib.suppress(AttributeError, OSError, TypeError):  # Other C libraries lack it.
        getattr(ctypes.CDLL(None), function)(*arguments)
