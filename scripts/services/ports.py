"""Loopback ports for servers that must be told theirs."""

import random
import socket

# Below the range from which systems pick a port for whoever asks for any. So none is taken by chance between
# the choice and the server's start, or while the server restarts.
_CANDIDATES = iter(random.SystemRandom().sample(range(20_000, 32_000), 2_000))


def free_port() -> int:
    """Never the same one twice."""
    for port in _CANDIDATES:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise OSError("No loopback port is free.")


def is_listened_on(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
