"""A limit on each client's rate of requests, held in memory that all worker processes share."""

import mmap
import time
import zlib

BURST_SECONDS = 2.0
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
