import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.api.servers import serving
from tests.processes import eventually


@pytest.fixture(scope="module")
def server(example_atlas):
    with serving(example_atlas.path, "--read-only", workers=2) as started:
        yield started


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_metrics_count_the_requests_of_all_workers_and_outlive_one(server):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(server.get, ["/topics"] * 40))
    worker = psutil.Process(server.process.pid).children()[0]
    worker.kill()
    eventually(lambda: not worker.is_running())
    metrics = server.get("/metrics")
    assert 'conceptatlas_requests_total{method="GET",operation="list_topics",status="200"} 40.0' in metrics
    assert "conceptatlas_generation 1.0" in metrics


def test_each_request_is_logged_as_a_line_of_json_without_its_query(server):
    server.ask("/concepts/a%0A%1Bb?q=private", headers={"X-Request-Id": "mine"})
    line = json.loads(re.search(r'^.*"mine".*$', server.log.read_text(), re.MULTILINE)[0])
    assert (line["method"], line["path"], line["status"]) == ("GET", "/api/v1/concepts/a\n\x1bb", 404)
    assert "private" not in server.log.read_text()


def test_too_long_an_address_is_refused_in_the_usual_shape(server):
    assert server.get("/reading-list?q=BERT" + "&read=N19-1423" * 4000)["entries"]
    status, answer = server.ask("/search?q=" + "a" * 70_000)
    assert (status, answer["error"]["code"]) == (414, "invalid_request")


def test_a_chunked_body_is_held_to_the_limit_too(server):
    chunks = iter([b'{"text": "parsing"}', b" " * 2**21])
    assert server.ask("/maps", chunks)[0] == 413


def test_a_graph_server_that_is_down_makes_it_unready_and_not_dead(example_atlas):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with serving(example_atlas.path, "--graph", f"bolt://127.0.0.1:{silent.getsockname()[1]}") as server:
            assert server.ask("/ready")[1]["error"]["code"] == "service_unavailable"
            assert server.get("/health") == {"status": "ok"}


def test_mistakes_at_the_start_are_named(run, example_atlas, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        mistakes = {
            "is in use": ("--port", taken.getsockname()[1]),
            "CONCEPTATLAS_TOKEN": ("--host", "0.0.0.0", "--atlas", tmp_path / "none"),
            "does not exist": ("--atlas", tmp_path / "none", "--read-only"),
            "not an empty folder": ("--atlas", example_atlas.path / "derived"),
            "bare name": ("--allow-host", "https://atlas.example.org"),
            "must look like": ("--graph", "bolt://127.0.0.1:99999"),
            "bolt://HOST:7687": ("--graph", f"http://127.0.0.1:{taken.getsockname()[1]}"),
        }
        for words, flags in mistakes.items():
            outcome = run("serve", "--atlas", example_atlas.path, *flags)
            assert (outcome.code, words in outcome.stderr) == (1, True), outcome.stderr
