"""A line of JSON for each request, and Prometheus metrics over all worker processes."""

import json
import logging
import os
import re
import time
import uuid
from collections import Counter as Tally
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from flask import Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from conceptatlas.errors import AtlasError
from conceptatlas_api.http.context import Context

request_log = logging.getLogger("conceptatlas_api.requests")

_METHODS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_BUCKETS = (0.005, 0.01, 0.02, 0.06, 0.1, 0.25, 0.5, 1, 2.5, 10)
_OWN = CollectorRegistry()
_REQUESTS = Counter(
    "conceptatlas_requests", "Requests answered.", ["method", "operation", "status"], registry=_OWN
)
_SECONDS = Histogram(
    "conceptatlas_request_seconds", "Time to answer.", ["operation"], buckets=_BUCKETS, registry=_OWN
)


def start_request() -> None:
    g.started = time.perf_counter()


def finish_request(response: Response) -> Response:
    seconds = time.perf_counter() - g.started
    # Labels come from short lists, so that no client can make the metrics grow.
    operation = request.endpoint or "none"
    method = request.method if request.method in _METHODS else "other"
    _REQUESTS.labels(method, operation, response.status_code).inc()
    _SECONDS.labels(operation).observe(seconds)
    given = request.headers.get("X-Request-Id", "")
    identifier = given if re.fullmatch(r"[\w-]{1,64}", given, re.ASCII) else uuid.uuid4().hex[:16]
    response.headers["X-Request-Id"] = identifier
    if operation != "static" or response.status_code >= 400:
        line = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "client": request.remote_addr,
            "method": request.method,
            "path": request.path[:500],  # What people search for stays out of the log.
            "status": response.status_code,
            "ms": round(seconds * 1000, 1),
            "bytes": response.content_length,
            "id": identifier,
        }
        request_log.info(json.dumps(line))
    return response


def metrics_text(context: Context) -> bytes:
    registry = CollectorRegistry()
    registry.register(_AtlasState(context))
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_OWN)
    return generate_latest(registry)


class _AtlasState(Collector):
    def __init__(self, context: Context) -> None:
        self._context = context

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with suppress(AtlasError):  # Metrics matter most when the atlas cannot be read.
            snapshot = self._context.snapshots.current()
            yield GaugeMetricFamily(
                "conceptatlas_generation", "The generation served.", snapshot.generation.number
            )
            yield GaugeMetricFamily(
                "conceptatlas_documents", "Its papers.", snapshot.corpus.summary["documents"]
            )
        states: Tally[str] = Tally(job.state for job in self._context.jobs.jobs())
        jobs = GaugeMetricFamily("conceptatlas_jobs", "The jobs on record.", labels=["state"])
        for state in ("queued", "running", "done", "failed"):
            jobs.add_metric([state], states[state])
        yield jobs
