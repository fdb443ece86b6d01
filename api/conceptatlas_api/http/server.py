"""Runs the application on gunicorn: a few processes, each with threads and its own view of the atlas."""

import errno
import gc
import logging
import os
import shutil
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.http import message as parsing
from threadpoolctl import threadpool_limits

from conceptatlas.errors import InputError
from conceptatlas_api.http.rates import RateLimiter
from conceptatlas_api.http.settings import ADDRESS_BYTES, THREADS, ServerSettings

_REQUESTS_BETWEEN_CLOSES = 50


def serve(settings: ServerSettings, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Runs until the process is interrupted. `announce` gets the address once connections are accepted."""
    listener = _listen(settings.host, port)
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    # Requests already run side by side, and a pool of threads for each would only contend.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = "1"
    metrics = tempfile.mkdtemp(prefix="conceptatlas-metrics-")
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
    # gunicorn's own choices are no limit, or one of 8 KB, which a reader with 600 papers read is past.
    parsing.MAX_REQUEST_LINE = 4 * ADDRESS_BYTES
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "keepalive": 30,
        "timeout": 120,
        "graceful_timeout": 15,
        "limit_request_line": parsing.MAX_REQUEST_LINE,
        "loglevel": "warning",
        "forwarded_allow_ips": "",
        "control_socket_disable": True,
        "pre_request": _close_now_and_then,
        "when_ready": lambda arbiter: announce(address),
        "on_exit": lambda arbiter: shutil.rmtree(metrics, ignore_errors=True),
    }
    _Gunicorn(settings, options).run()


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: ServerSettings, options: dict[str, Any]) -> None:
        self._settings, self._options = settings, options
        self._limiter = RateLimiter(settings.rate)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        """Runs in each worker after the fork, which neither the graph nor Arrow's threads would survive."""
        from conceptatlas.analyse.runners.memory import share_one_heap
        from conceptatlas.ask.warming import keep_warm
        from conceptatlas_api.http.app import create_app
        from conceptatlas_api.http.context import Context
        from conceptatlas_api.http.observing import request_log

        share_one_heap()
        threadpool_limits(1)  # NumPy was loaded before the variables were set.
        request_log.handlers, request_log.propagate = [logging.StreamHandler(sys.stderr)], False
        request_log.setLevel(logging.INFO)
        context = Context(self._settings)
        app = create_app(context, self._limiter)
        gc.freeze()  # Each generation ends in a collection, which stops every request and need not look at the code.
        threading.Thread(target=keep_warm, args=(context.snapshots,), daemon=True).start()
        return app


def _close_now_and_then(worker: Any, request: Any) -> None:
    """A kept connection stays with its worker. Without this, one worker could keep every client for good."""
    if worker.nr % _REQUESTS_BETWEEN_CLOSES == _REQUESTS_BETWEEN_CLOSES - 1:
        request.force_close()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} of {host} is in use. Choose another with --port.") from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Cannot listen on port {port} of {host}: {cause}.") from None
