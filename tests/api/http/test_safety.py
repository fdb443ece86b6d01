import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from conceptatlas import InputError
from conceptatlas.ask.browse import console
from conceptatlas_api.http.app import OPERATIONS
from conceptatlas_api.http.rates import BURST_SECONDS, GUESSES_AT_ONCE, SECONDS_A_GUESS, RateLimiter
from conceptatlas_api.http.settings import CYPHER_THREADS, THREADS, ServerSettings
from tests.processes import eventually

TOKEN = "a-token-of-some-length"
QUERY = {"query": "RETURN 1 AS n"}


def code_of(response):
    return response.json["error"]["code"] if response.status_code >= 400 else "ok"


def call(client, operation):
    return client.open("/api/v1" + re.sub("<.*?>", "1", operation.rule), method=operation.method)


@pytest.mark.parametrize(
    "host", ["0.0.0.0", "::", "", "192.0.2.7", "atlas.example.org", "127.0.0.1.example.org"]
)
def test_any_address_but_loopback_needs_a_token(host, tmp_path):
    with pytest.raises(InputError, match="CONCEPTATLAS_TOKEN"):
        ServerSettings(tmp_path, host=host)
    assert ServerSettings(tmp_path, host=host, token=TOKEN).rate == 100


@pytest.mark.parametrize(
    ("host", "code"),
    [
        *((host, "ok") for host in ("localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:8000")),
        *(
            (host, "host_not_allowed")
            for host in ("example.org", "localhost.example.org", "192.0.2.7", "a@localhost")
        ),
    ],
)
def test_only_its_own_host_names_are_answered(client, host, code):
    assert code_of(client.get("/api/v1/info", headers={"Host": host})) == code
    assert (client.get("/", headers={"Host": host}).status_code == 200) == (code == "ok")


def test_on_a_network_it_answers_to_addresses_and_to_the_names_given(client_of, example_atlas):
    client = client_of(example_atlas, host="0.0.0.0", token=TOKEN, allowed_hosts=("atlas.example.org",))
    hosts = ("192.0.2.7:8000", "Atlas.example.org", "other.example.org")
    codes = [code_of(client.get("/api/v1/health", headers={"Host": host})) for host in hosts]
    assert codes == ["ok", "ok", "host_not_allowed"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_another_sites_page_is_refused(client, headers):
    assert code_of(client.get("/api/v1/info", headers=headers)) == "origin_not_allowed"
    assert code_of(client.post("/api/v1/cypher", json=QUERY, headers=headers)) == "origin_not_allowed"


def test_its_own_pages_and_links_from_elsewhere_are_let_in(client):
    assert code_of(client.get("/api/v1/info", headers={"Origin": "http://localhost"})) == "ok"
    followed = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get("/reading-list?q=BERT", headers=followed).status_code == 200


@pytest.mark.parametrize(
    "path", ["/", "/static/main.js", "/api/v1/documents/N19-1423/map?format=svg", "/api/v1/none"]
)
def test_every_answer_has_the_strict_content_policy(client, path):
    headers = client.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "Access-Control-Allow-Origin" not in headers


def test_with_a_token_only_the_probes_and_signing_in_are_open(client_of, example_atlas):
    client = client_of(example_atlas, token=TOKEN)
    let_in = {operation.rule for operation in OPERATIONS if call(client, operation).status_code != 401}
    assert let_in == {"/health", "/ready", "/session"}
    for given, code in (
        (TOKEN, "ok"),
        (TOKEN[:-1], "unauthorized"),
        ("é", "unauthorized"),
        ("", "unauthorized"),
    ):
        assert code_of(client.get("/api/v1/info", headers={"Authorization": f"Bearer {given}"})) == code


@pytest.mark.parametrize("way", ["header", "cookie", "session"])
@pytest.mark.parametrize("token", ["short", TOKEN])
def test_a_short_token_works_but_only_a_few_wrong_ones_may_be_tried(
    client_of, example_atlas, monkeypatch, token, way
):
    client, clock = client_of(example_atlas, token=token), [50.0]
    del client.environ_base["HTTP_AUTHORIZATION"]
    monkeypatch.setattr("conceptatlas_api.http.rates.time", SimpleNamespace(monotonic=lambda: clock[0]))

    def tried(given, way=way):
        if way == "session":
            return code_of(client.post("/api/v1/session", json={"token": given}))
        client.set_cookie("conceptatlas_", given if way == "cookie" else "")
        headers = {"Authorization": f"Bearer {given}"} if way == "header" else {}
        return code_of(client.get("/api/v1/jobs", headers=headers))

    assert {tried("outdated") for _ in range(GUESSES_AT_ONCE + 1)} == {"unauthorized"}
    assert tried(token, "header") == "ok"
    assert {tried(f"wrong-{number}") for number in range(1, GUESSES_AT_ONCE)} == {"unauthorized"}
    expected = ["unauthorized", "ok"] if token == TOKEN else ["rate_limited"] * 2
    assert [tried("one more"), tried(token, "header")] == expected
    assert client.json("/health")
    clock[0] += SECONDS_A_GUESS
    assert tried(token, "header") == "ok"


def test_with_no_token_given_anyone_reads_and_every_change_needs_the_one_made(client_of, own_atlas, tmp_path):
    client = client_of(own_atlas)
    made = client.environ_base.pop("HTTP_AUTHORIZATION").removeprefix("Bearer ")
    refused = {operation for operation in OPERATIONS if call(client, operation).status_code == 401}
    questions = ("/cypher", "/maps", "/session")
    assert refused == {each for each in OPERATIONS if each.method != "GET" and each.rule not in questions}
    assert code_of(client.post("/api/v1/session", json={"token": ""})) == "unauthorized"
    assert code_of(client.post("/api/v1/session", json={"token": made})) == "ok"
    assert code_of(client.delete("/api/v1/documents/none")) == "not_found"
    assert made != ServerSettings(tmp_path).secret


def test_the_token_buys_a_cookie_that_scripts_and_other_sites_cannot_use(client_of, example_atlas):
    client = client_of(example_atlas, token=TOKEN)
    assert "Set-Cookie" not in client.post("/api/v1/session", json={"token": "wrong"}).headers
    cookie = client.post("/api/v1/session", json={"token": TOKEN}).headers["Set-Cookie"]
    assert ("HttpOnly" in cookie, "SameSite=Strict" in cookie, TOKEN in cookie) == (True, True, False)
    assert code_of(client.get("/api/v1/info")) == "ok"


def test_a_read_only_server_refuses_every_change_and_still_answers_posted_questions(client):
    changing = [operation for operation in OPERATIONS if operation.method != "GET"]
    allowed = {operation.rule for operation in changing if code_of(call(client, operation)) != "read_only"}
    assert allowed == {"/cypher", "/maps", "/session"}


def test_a_body_or_upload_past_its_limit_is_refused_and_nothing_is_kept(client_of, own_atlas):
    client = client_of(own_atlas, upload_megabytes=3)
    refusals = [
        client.post("/api/v1/maps", json={"text": "x" * 2**21}),
        client.post("/api/v1/documents", data={"files": (io.BytesIO(b"x" * 3 * 2**20), "big.txt")}),
        client.post("/api/v1/documents", data={"files": [(io.BytesIO(b"x"), "a.txt") for _ in range(501)]}),
    ]
    assert [response.status_code for response in refusals] == [413, 413, 400]
    assert "limit of 2 MB" in refusals[0].text
    assert "limit of 3 MB and 500 files" in refusals[1].text
    assert client.json("/jobs")["items"] == []


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"text": "\\ud800"}', b'{"text": 1}']
)
def test_a_broken_body_is_a_400(client, body):
    assert (
        code_of(client.post("/api/v1/maps", data=body, content_type="application/json")) == "invalid_request"
    )


def test_a_client_past_its_rate_is_told_when_to_come_back(client_of, example_atlas, monkeypatch):
    client = client_of(example_atlas, rate_limit=2)
    monkeypatch.setattr("conceptatlas_api.http.rates.time.monotonic", lambda: 100.0)
    answers = [client.get("/api/v1/health") for _ in range(5)]
    assert [response.status_code for response in answers] == [200, 200, 200, 200, 429]
    assert answers[-1].headers["Retry-After"] == "1"
    assert client.get("/api/v1/health", environ_base={"REMOTE_ADDR": "192.0.2.7"}).status_code == 200


def test_slow_queries_leave_threads_for_other_requests(client_of, example_atlas, monkeypatch):
    client, running, released = client_of(example_atlas), [], threading.Event()

    def slow(*_):
        running.append(True)
        released.wait()
        return console.CypherResult([], [], False, [])

    def post():
        return client.application.test_client().post("/api/v1/cypher", json=QUERY)

    monkeypatch.setattr(console, "guarded_cypher", slow)
    with ThreadPoolExecutor(CYPHER_THREADS) as pool:
        try:
            asked = [pool.submit(post) for _ in range(CYPHER_THREADS)]
            eventually(lambda: len(running) == CYPHER_THREADS)
            assert code_of(post()) == "rate_limited"
            assert client.json("/documents/N19-1423")["year"] == 2019
        finally:
            released.set()
    assert CYPHER_THREADS < THREADS
    assert {each.result().status_code for each in asked} == {post().status_code} == {200}


def test_the_allowance_comes_back_at_the_stated_rate(monkeypatch):
    limiter, clock = RateLimiter(8), [50.0]
    monkeypatch.setattr("conceptatlas_api.http.rates.time.monotonic", lambda: clock[0])
    assert sum(not limiter.wait("a") for _ in range(100)) == 8 * BURST_SECONDS
    clock[0] += 0.5
    assert sum(not limiter.wait("a") for _ in range(100)) == 4


def test_only_the_pages_own_files_are_served(client):
    assert client.get("/static/../http/app.py").status_code == 404
    assert client.get("/static/%2e%2e%2fhttp%2fapp.py").status_code == 404
