"""The driver's life: sessions, retries, and short messages for a server that is not there."""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from conceptatlas_graphdb.errors import GraphAuthError, GraphUnavailableError
from conceptatlas_graphdb.neo4j.address import Login

T = TypeVar("T")

# The driver logs each failure that it raises. With no handler, Python would print those lines.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

_CONNECT_SECONDS = 5
_READ_PATIENCE_SECONDS = 0.5
# The query's own doing, though Neo4j calls them transient. Trying again would only repeat the harm.
MEMORY_ERRORS = ("OutOfMemoryError", "TransactionMemoryLimit", "StackOverFlowError")


class Neo4jConnection:
    def __init__(self, login: Login) -> None:
        self.address = login.address
        self._login = login
        self._lock = threading.Lock()
        # By process id: a forked child must not share its parent's sockets.
        self._drivers: dict[int, neo4j.Driver] = {}

    def attempt(
        self,
        work: Callable[[neo4j.Session], T],
        *,
        write: bool = False,
        patience: float = _READ_PATIENCE_SECONDS,
        **session_settings: Any,
    ) -> T:
        """Do the work in a session, and again on a transient failure until `patience` seconds have passed.

        The work must be safe to repeat. An error in the work's own query comes out as `Neo4jError`.
        """
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        settings: dict[str, Any] = {"notifications_min_severity": "OFF", "default_access_mode": mode}
        settings |= session_settings
        deadline = None
        pause = 0.05
        while True:
            try:
                with self._driver().session(**settings) as session:
                    return work(session)
            except (Neo4jError, DriverError, OSError) as error:
                self._raise_unless_transient(error)
                deadline = deadline or time.monotonic() + patience
                if time.monotonic() >= deadline:
                    raise self._unavailable(error) from None
            time.sleep(pause)
            pause = min(2 * pause, 1.0)

    def read(self, query: str, patience: float = _READ_PATIENCE_SECONDS, /, **parameters: Any) -> list[Any]:
        """The query's records, each as a list of values."""
        return self.attempt(lambda session: session.run(query, parameters).values(), patience=patience)

    def close(self) -> None:
        with self._lock:
            if driver := self._drivers.pop(os.getpid(), None):
                driver.close()

    def _driver(self) -> neo4j.Driver:
        with self._lock:
            if os.getpid() not in self._drivers:
                login = self._login
                self._drivers[os.getpid()] = neo4j.GraphDatabase.driver(
                    login.address,
                    auth=(login.username, login.password) if login.password else None,
                    connection_timeout=_CONNECT_SECONDS,
                    connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                    telemetry_disabled=True,
                )
            return self._drivers[os.getpid()]

    def _raise_unless_transient(self, error: Exception) -> None:
        if not isinstance(error, Neo4jError):
            return
        code = error.code or ""
        if code.endswith("CredentialsExpired"):
            raise GraphAuthError(f"Neo4j at {self.address} wants its first password changed.") from None
        if code.endswith("AuthenticationRateLimit"):
            raise GraphAuthError(
                f"Neo4j at {self.address} has had too many wrong passwords. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD, and try again in a few seconds."
            ) from None
        if isinstance(error, AuthError):
            cause = "refused the user name or password" if self._login.password else "needs a password"
            raise GraphAuthError(
                f"Neo4j at {self.address} {cause}. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        # A server that shuts down terminates its transactions, or fails their commits.
        shutting_down = code.endswith((".Terminated", "TransactionCommitFailed", "TransactionStartFailed"))
        if code.endswith(MEMORY_ERRORS) or not (error.is_retryable() or shutting_down):
            raise error

    def _unavailable(self, error: Exception) -> GraphUnavailableError:
        if isinstance(error, Neo4jError):
            return GraphUnavailableError(f"Neo4j at {self.address} cannot serve now: {error.message}")
        return GraphUnavailableError(
            f"Cannot reach Neo4j at {self.address}. Check that it is running, and that this is its Bolt port."
        )
