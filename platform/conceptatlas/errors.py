"""What goes wrong for a user. Each message says where, what, and what to do."""

from collections.abc import Sequence


class AtlasError(Exception):
    """The base of every error that a user can mend."""


class InputError(AtlasError, ValueError):
    """A file, option or query that cannot be used as it is."""


class NotFoundError(AtlasError, LookupError):
    """A document, concept or topic that the atlas does not hold."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        self.suggestions = tuple(suggestions)
        hint = f" Did you mean: {'; '.join(suggestions)}?" if suggestions else ""
        super().__init__(message + hint)


class StoreError(AtlasError):
    """The atlas folder is missing, damaged, too new or cannot be written."""


class BusyError(StoreError):
    """Another process is writing the atlas."""


class ServiceError(AtlasError):
    """Neo4j, the broker or a worker cannot be reached."""


class UnreadableError(Exception):
    """The rest of this file cannot be read. Other files still can."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place
