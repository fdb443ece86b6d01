"""How long work tells its caller where it is."""

from collections.abc import Callable

# Called with a stage's name, the number of its tasks that are done, and the number in all.
Progress = Callable[[str, int, int], None]


def no_progress(stage: str, done: int, total: int) -> None:
    """For callers who do not watch."""
