"""Limits on each client's requests and on guesses at the token, held in memory that all worker processes share."""

import hashlib
import mmap
import time
import zlib

BURST_SECONDS = 2.0
GUESSES_AT_ONCE, SECONDS_A_GUESS = 30, 60
_SLOTS = 1 << 16


class RateLimiter:
    """Make it before the workers are forked.

    For each client it keeps the time up to which the allowance is spent. There is no lock, which a killed
    worker could leave held: two workers that race let one more request through.
    """

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        self._spent_until = memoryview(mmap.mmap(-1, 8 * _SLOTS)).cast("d")

    def wait(self, client: str) -> float:
        """0 if a request may go ahead, which counts it. Else the seconds until one may."""
        if not self.per_second:
            return 0.0
        slot, now = zlib.crc32(client.encode()) % _SLOTS, time.monotonic()
        spent_until = max(self._spent_until[slot], now) + 1 / self.per_second
        if spent_until - now > BURST_SECONDS:
            return spent_until - now - BURST_SECONDS
        self._spent_until[slot] = spent_until
        return 0.0


class Guesses:
    """The wrong tokens that were tried, by all clients together: a guesser may have any number of addresses."""

    def __init__(self) -> None:
        self._spent_until = memoryview(mmap.mmap(-1, 8)).cast("d")
        self._tried = memoryview(mmap.mmap(-1, 8 * _SLOTS)).cast("Q")

    def wait(self) -> float:
        """The seconds until another may be tried."""
        return max(0.0, self._spent_until[0] - time.monotonic() - (GUESSES_AT_ONCE - 1) * SECONDS_A_GUESS)

    def count(self, wrong: str) -> None:
        """Each counts once, so that a client with last week's token shuts nobody out."""
        digest = int.from_bytes(hashlib.sha256(wrong.encode(errors="replace")).digest()[:8])
        if self._tried[digest % _SLOTS] != digest:
            self._tried[digest % _SLOTS] = digest
            self._spent_until[0] = max(self._spent_until[0], time.monotonic()) + SECONDS_A_GUESS
