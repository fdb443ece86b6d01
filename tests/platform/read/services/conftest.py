import contextlib
import time
from types import SimpleNamespace

import pytest

from benchmarks.robustness.mock_services import Services, serving


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Starts the services with these papers, and points the product at them."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with contextlib.ExitStack() as stack:

        def serve(papers):
            services = stack.enter_context(serving(Services(papers)))
            for name, address in services.environment().items():
                monkeypatch.setenv(name, address)
            return services

        yield serve


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the product meant to wait, on a clock that stands still."""
    waits = []
    clock = SimpleNamespace(sleep=waits.append, monotonic=lambda: 0, time=time.time)
    monkeypatch.setattr("conceptatlas.read.services.connection.time", clock)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    return waits


@pytest.fixture(params=["openalex", "semanticscholar"])
def service(request):
    return request.param
