import contextlib
import logging
import socket

import pytest

from benchmarks.robustness.mock_services import NOT_FOUND_PAGE, Reply, Services, serving
from conceptatlas import Atlas, InputError, ServiceError
from conceptatlas.read.services.connection import Connection
from conceptatlas.read.services.openalex import OpenAlex
from tests.platform.read.services.invented import Library, bytes_in, failing, owned, paper

KEY = "s3cret-k3y"
BUSY = Reply(429, {"message": "Too Many Requests"})


@pytest.fixture
def services(serve):
    return serve([paper("oak"), paper("ash")])


@pytest.fixture
def with_keys(monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", f"{KEY}\n")
    monkeypatch.setenv("SEMANTIC_SCHOLAR_API_KEY", KEY)


@pytest.mark.parametrize(
    "fault",
    [
        BUSY,
        Reply(503, "<h1>Down</h1>"),
        Reply(200, {}, cut_at=-1),
        Reply(200, {"data": [], "results": []}, cut_at=9),
    ],
    ids=["429", "503", "dropped before the answer", "dropped within it"],
)
def test_a_passing_fault_is_waited_out_for_longer_each_time(services, service, fault, waits):
    services.fault = failing(fault, range(4))
    assert len(Atlas.fetch("woodpeckers", service=service)) == 2
    assert waits[:4] == sorted(waits[:4])
    assert waits[0] >= 1
    assert waits[3] >= 8


def test_a_429_with_budget_left_is_only_a_call_to_slow_down(services):
    services.fault = failing(
        Reply(429, {}, {"X-RateLimit-Remaining": "10", "X-RateLimit-Reset": "9000"}), [0]
    )
    assert len(Atlas.fetch("woodpeckers")) == 2


def test_retry_after_is_obeyed_and_a_long_one_ends_the_run(services, waits):
    services.fault = failing(Reply(429, {}, {"Retry-After": "37"}), [0])
    Atlas.fetch("woodpeckers")
    assert waits[0] == 37
    services.fault = failing(Reply(429, {}, {"Retry-After": "7200"}), [0])
    with pytest.raises(ServiceError, match="left alone for 2 h 0 min"):
        Atlas.fetch("woodpeckers")


def test_a_spent_budget_is_not_retried(services):
    services.credits = 9
    with pytest.raises(ServiceError, match=r"budget at OpenAlex is spent.* 3 h 20 min.*OPENALEX_API_KEY"):
        Atlas.fetch("woodpeckers")
    assert len(services.requests) == 1


def test_semantic_scholar_gets_a_request_a_second(serve, waits):
    services = serve([paper(f"p{number}") for number in range(250)])
    Atlas.fetch("woodpeckers", service="semanticscholar", limit=250)
    assert len(services.requests) == 3
    assert waits == [1, 1]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(404, NOT_FOUND_PAGE),
        Reply(200, "<p>Sign in to the Wi-Fi"),
        Reply(200, [[]]),
        Reply(200, {"data": 5}),
    ],
)
def test_what_is_not_the_service_is_not_taken_for_a_service_that_knows_nothing(
    services, service, reply, tmp_path
):
    known = [owned(services.papers["oak"])]
    services.fault = lambda request: reply
    with pytest.raises(ServiceError, match="does not answer as"):
        Library(tmp_path, known).enrich(service)
    services.fault = lambda request: None
    assert Library(tmp_path, known).enrich(service).found == 1


def test_a_service_that_cannot_be_reached_is_named(services, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("CONCEPTATLAS_OPENALEX_URL", address)
        with pytest.raises(ServiceError, match=f"OpenAlex cannot be reached at {address}: .*refused"):
            Atlas.fetch("woodpeckers")


def test_no_key_is_needed(services, service):
    Atlas.fetch("woodpeckers", service=service)
    assert not {"authorization", "x-api-key"} & {name.lower() for name in services.requests[0].headers}


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_the_key_goes_in_a_header_and_nowhere_else(services, service, with_keys, status, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    library = Library(tmp_path, [owned(services.papers["oak"]), owned(services.papers["ash"], doi="")])
    services.fault = failing(Reply(status, {"error": f"Bad key {KEY}"}), range(20))
    with pytest.raises(ServiceError, match=r"Bad key \*\*\*") as raised:
        library.enrich(service)
    services.fault = lambda request: None
    assert library.enrich(service).found == 2
    Atlas.fetch("woodpeckers", tmp_path / "papers.jsonl", service=service)
    for request in services.requests:
        assert (request.headers.get("x-api-key") or request.headers["Authorization"]) in (
            KEY,
            f"Bearer {KEY}",
        )
        assert KEY not in f"{request.path} {request.query} {request.body}"
    assert "with the key in" in caplog.text
    assert KEY not in f"{caplog.text} {raised.value} {bytes_in(tmp_path)}"


def test_the_key_does_not_follow_a_redirect_to_another_server(services, service, with_keys):
    with serving(Services([])) as other:
        other.fault = lambda request: Reply(404, "")
        services.fault = lambda request: Reply(302, "", {"Location": f"{other.address}/works"})
        with pytest.raises(ServiceError):
            Atlas.fetch("woodpeckers", service=service)
    assert len(other.requests) == 1
    assert KEY not in str(other.requests)


@pytest.mark.parametrize("variable", ["OPENALEX_API_KEY", "CONCEPTATLAS_OPENALEX_URL"])
def test_a_malformed_setting_is_refused_without_being_shown(services, monkeypatch, variable):
    monkeypatch.setenv(variable, f"{KEY}\n{KEY}")
    with pytest.raises(InputError, match=variable) as raised:
        Atlas.fetch("woodpeckers")
    assert KEY not in str(raised.value)
    assert not services.requests


def test_the_users_proxy_is_used(services, monkeypatch):
    """The mock is no proxy, so its refusal to open a tunnel shows where the request went."""
    monkeypatch.setenv("CONCEPTATLAS_OPENALEX_URL", services.address.replace("http:", "https:"))
    monkeypatch.setenv("https_proxy", services.address.replace("//", f"//me:{KEY}@"))
    monkeypatch.setenv("no_proxy", "")
    with contextlib.closing(Connection(OpenAlex.terms)) as connection, pytest.raises(ServiceError) as raised:
        connection.ask("/works", {})
    assert "Tunnel connection failed: 501" in str(raised.value)
    assert KEY not in str(raised.value)
