"""Real Celery workers, Redis and Neo4j."""

import contextlib
import json
import os
import shutil
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from celery import Celery

from conceptatlas import Atlas, AtlasError, ServiceError
from conceptatlas.analyse.runners import broker
from conceptatlas.analyse.runners import celery_runner as runner
from conceptatlas.analyse.task import Task
from conceptatlas.store.documents import Document
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.shards import write_shards
from scripts.services.stack import Stack
from tests.corpora import assert_answers_whole, build, example_papers, graph_of, write_papers
from tests.processes import PATIENCE_SECONDS, eventually
from tests.services import clear_neo4j

# A worker that, if the file `hold` is there, stays in its task of fitting topics until `held` is deleted.
HOLDABLE_WORKER = """
import os, pathlib, time
from conceptatlas.analyse.runners import broker, celery_worker as worker
from conceptatlas_api.cli.main import main

hold, held, carry_out = pathlib.Path("hold"), pathlib.Path("held"), worker.carry_out_message
def holding(message, report):
    if message["stage"] == "topic_model" and hold.exists():
        hold.write_text(str(os.getpid()))
        hold.rename(held)
        while held.exists():
            time.sleep(0.05)
    carry_out(message, report)
worker.carry_out_message = holding
broker.VISIBILITY_SECONDS, worker.LOOK_AGAIN_SECONDS = 1, 0.2
main()
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    build(folder / "local", example_papers()[:60])
    return folder / "local.jsonl", folder / "local"


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("processes"), tmp_path_factory.mktemp("unused"))
    yield stack
    for name in ("first", "second"):
        stack.daemon(name).kill()


@pytest.fixture
def workers(processes, redis_server, neo4j_server, monkeypatch):
    """Two, which are started again if an earlier test has killed them."""
    redis_server.start()
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    # The settings of a user's own Celery application, which neither the workers nor their callers may follow.
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", redis_server.address.replace("/0", "/9"))
    for name in ("CONFIG_MODULE", "LOADER"):
        monkeypatch.setenv(f"CELERY_{name}", "not_ours")
    for name in ("first", "second"):
        processes.daemon(name).start(
            [sys.executable, "-c", HOLDABLE_WORKER, "worker", "--broker", redis_server.address], {}
        )
    for limit in ("WAIT_FOR_FIRST_WORKER_SECONDS", "OUTAGE_SECONDS"):
        monkeypatch.setattr(runner, limit, PATIENCE_SECONDS)
    return processes


@contextlib.contextmanager
def in_task(workers, act):
    """Calls `act` with the process that is to fit topics, while that is held in its task."""
    held = workers.home / "held"

    def watch():
        eventually(held.exists)
        try:
            act(psutil.Process(int(held.read_text())))
        finally:
            held.unlink()

    (workers.home / "hold").touch()
    with ThreadPoolExecutor(1) as pool:
        acted = pool.submit(watch)
        yield
        acted.result()


def build_on_workers(scene, tmp_path, redis_server, **options):
    return Atlas.build(
        tmp_path / "atlas", scene[0], broker=redis_server.address, text_vectors=False, **options
    )


def test_workers_build_into_neo4j_what_one_process_builds(
    scene, workers, redis_server, empty_neo4j, tmp_path
):
    reports = []
    atlas = build_on_workers(
        scene,
        tmp_path,
        redis_server,
        graph=empty_neo4j.address,
        progress=lambda *report: reports.append(report),
    )
    local = Atlas.open(scene[1])
    assert graph_of(atlas.path) == graph_of(scene[1])
    assert [atlas.info()[kind] for kind in ("nodes", "edges")] == [
        local.info()[kind] for kind in ("nodes", "edges")
    ]
    assert atlas.reading_list("hidden Markov model") == local.reading_list("hidden Markov model")
    assert ("maps", 1, 1) in reports
    assert "db9" not in redis_server.client().info("keyspace")
    assert ("neo4j_publish", 1, 1) in reports

    atlas.add(write_papers(tmp_path / "more.jsonl", example_papers()[60:65]))
    atlas.remove(example_papers()[0]["id"])
    assert atlas.info()["documents"] == 64
    assert atlas.info()["edges"] == Atlas.open(atlas.path).info()["edges"]
    assert_answers_whole(atlas.path, empty_neo4j.address)
    clear_neo4j(empty_neo4j)


@pytest.mark.parametrize("victim", ["the whole worker", "the task's process"])
def test_a_task_whose_worker_is_killed_is_delivered_again(
    scene, workers, redis_server, tmp_path, caplog, monkeypatch, victim
):
    def kill(process):
        if victim == "the whole worker":
            os.killpg(os.getpgid(process.pid), signal.SIGKILL)
        else:
            process.kill()

    monkeypatch.setattr(
        runner, "SILENCE_SECONDS", 10 * PATIENCE_SECONDS
    )  # It is Celery that must deliver it.
    caplog.set_level("INFO", "conceptatlas")
    with in_task(workers, kill):
        atlas = build_on_workers(scene, tmp_path, redis_server)
    assert "'topic_model' was lost" in caplog.text
    assert graph_of(atlas.path) == graph_of(scene[1])


def test_a_slow_task_is_delivered_again_but_runs_once(scene, workers, redis_server, tmp_path, caplog):
    def outlast_the_time_out(_):
        with redis_server.client() as client:
            eventually(lambda: any(b'"retries": 2' in held for held in client.hvals("conceptatlas:unacked")))

    caplog.set_level("INFO", "conceptatlas")
    with in_task(workers, outlast_the_time_out):
        build_on_workers(scene, tmp_path, redis_server)
    assert "started again" not in caplog.text
    assert not list((tmp_path / "atlas").glob(".partial-*"))


def test_a_message_that_vanishes_is_sent_again(scene, workers, redis_server, tmp_path, monkeypatch):
    folder = AtlasFolder(shutil.copytree(scene[1], tmp_path / "atlas"))
    (shard,) = write_shards(folder.path, [Document("a", "A paper")])
    task = Task(folder.path, "words", {"documents": [shard.artifacts["documents"]]})
    sends, send = iter([lambda *_, **__: None]), Celery.send_task
    monkeypatch.setattr(Celery, "send_task", lambda *given, **named: next(sends, send)(*given, **named))
    monkeypatch.setattr(runner, "SILENCE_SECONDS", 0.2)
    with contextlib.closing(runner.CeleryRunner(redis_server.address, folder.manifest().id)) as celery:
        assert list(celery.run([task], lambda *_: None)) == [task]
    assert task.result()


def test_a_build_outlives_a_redis_that_restarts_empty(scene, workers, redis_server, tmp_path):
    def restart(_):
        redis_server.kill()
        time.sleep(1)
        redis_server.start()

    with in_task(workers, restart):
        atlas = build_on_workers(scene, tmp_path, redis_server)
    assert graph_of(atlas.path) == graph_of(scene[1])


def test_a_task_that_always_fails_is_given_up(scene, workers, redis_server, tmp_path):
    atlas = Atlas.open(shutil.copytree(scene[1], tmp_path / "atlas"))
    celery = runner.CeleryRunner(redis_server.address, atlas._now().folder.manifest().id)
    with pytest.raises(AtlasError, match=r"KeyError.*5th time"):
        list(celery.run([Task(atlas.path, "topics", inputs={})], lambda *_: None))
    celery.close()


def test_a_worker_writes_into_no_folder_but_the_atlas_named(scene, workers, redis_server, tmp_path):
    celery = runner.CeleryRunner(redis_server.address, "an atlas that is not there")
    with pytest.raises(AtlasError, match="must share that folder"):
        list(celery.run([Task(tmp_path, "topics", inputs={})], lambda *_: None))
    celery.close()
    assert not list(tmp_path.iterdir())


def test_messages_are_small_json_and_with_no_worker_the_caller_is_told(
    scene, redis_server, tmp_path, monkeypatch
):
    redis_server.start()
    unheard = redis_server.address.replace("/0", "/1")
    monkeypatch.setattr(runner, "WAIT_FOR_FIRST_WORKER_SECONDS", 0)
    with pytest.raises(ServiceError, match="No worker is listening"):
        Atlas.build(tmp_path / "atlas", scene[0], broker=unheard)
    assert not (tmp_path / "atlas").exists()

    monkeypatch.setattr(runner, "OUTAGE_SECONDS", 1)
    monkeypatch.setattr(runner, "check_workers_listen", lambda address: None)  # As if the last left just now.
    with pytest.raises(ServiceError, match="No worker is listening"):
        Atlas.build(tmp_path / "atlas", scene[0], broker=unheard)
    with broker.connect(unheard) as client:
        (raw,) = client.lrange(broker.QUEUE, 0, -1)
    assert json.loads(raw)["content-type"] == "application/json"
    assert len(raw) < 3_000


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_wrong_address_or_password_gets_a_short_message_with_no_password(
    own_atlas, redis_server, neo4j_server, closed_port, run, monkeypatch
):
    secret = "s3cret-word"
    monkeypatch.setenv("NEO4J_PASSWORD", secret)
    monkeypatch.setenv("NEO4J_USERNAME", "guesser")  # Neo4j locks a user out after three failures.
    neo4j_server.start()
    redis_server.start()
    for flag, address, cause in [
        ("--broker", f"redis://:{secret}@127.0.0.1:{closed_port}/0", "cannot be reached"),
        ("--broker", f"redis://me:{secret}@127.0.0.1:{redis_server.port}/0", "refused the password"),
        ("--broker", f"redis://:{secret}@127.0.0.1:port", "cannot be read"),
        ("--broker", f"amqp://me:{secret}@127.0.0.1:{closed_port}", "cannot be read"),
        ("--graph", f"bolt://127.0.0.1:{closed_port}", "reach"),
        ("--graph", f"bolt://neo4j:{secret}@127.0.0.1:{closed_port}", "NEO4J_PASSWORD"),
        ("--graph", neo4j_server.address, "password"),
    ]:
        outcome = run("build", "--atlas", own_atlas.path, flag, address)
        assert outcome.code == 1
        assert cause in outcome.stderr, address
        assert secret not in outcome.stderr
        assert len(outcome.stderr) < 300
