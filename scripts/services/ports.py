"""Loopback ports for servers that must be told theirs."""

import random

from conceptatlas.store.daemon import is_free

# Below the range from which systems pick a port for whoever asks for any. So none is taken by chance between
# the choice and the server's start, or while the server restarts.
_CANDIDATES = iter(random.SystemRandom().sample(range(20_000, 32_000), 2_000))


def free_port() -> int:
    """Never the same one twice."""
    for port in _CANDIDATES:
        if is_free(port):
            return port
    raise OSError("No loopback port is free.")
