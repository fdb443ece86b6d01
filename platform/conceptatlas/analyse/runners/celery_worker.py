"""`conceptatlas worker`: a Celery worker that runs the pipeline's stages."""

import contextlib
import json
import logging
import os
import socket
import threading
import time
from pathlib import Path
from typing import Any

import redis
from celery import signals
from celery.worker import state

from conceptatlas.analyse.runners import broker
from conceptatlas.analyse.task import Message, carry_out_message
from conceptatlas.errors import AtlasError, ServiceError
from conceptatlas.store.folder import AtlasFolder

log = logging.getLogger("conceptatlas")

REPLIES_KEPT_SECONDS = 3600
STALLED_BEATS = 5


def run_worker(address: str, processes: int, atlas_path: Path | None = None) -> int:
    """Works until it is stopped. `atlas_path` is where this machine sees the folder, if not where the caller does."""
    client = broker.connect(address)
    with broker.broker_errors(address):
        client.ping()
    app = broker.celery_app(address)

    def run_stage(task: Any, caller: str, atlas_id: str, message: Message) -> None:
        def send(reply: Message) -> None:
            text = json.dumps(reply | {"place": message["place"], "attempt": task.request.id})
            # A reply that is lost costs only a resend, which finds the result stored.
            with contextlib.suppress(*broker.BROKER_FAULTS):
                client.rpush(broker.replies_key(caller), text)
                client.expire(broker.replies_key(caller), REPLIES_KEPT_SECONDS)

        if not client.exists(broker.caller_key(caller)):
            return  # Its command has ended. Redis hands a dead worker's tasks out again a day later.
        root = _find_atlas(atlas_id, [atlas_path, Path(message["root"])])
        if root is None:
            text = f"A worker on {socket.gethostname()} cannot see {message['root']}. Workers must share that folder."
            send({"error": "StoreError", "message": text})
            return
        log.info("Running %s", message["place"])
        try:
            carry_out_message(message | {"root": str(root)}, lambda *counts: send({"progress": counts}))
            send({})
        except AtlasError as error:
            send({"error": type(error).__name__, "message": str(error)})
        except Exception as fault:
            send({"fault": f"{type(fault).__name__}: {fault}"})
            raise

    def start_beating(sender: Any, **_: Any) -> None:
        threading.Thread(target=_beat, args=(address, sender, processes), daemon=True).start()

    app.task(name=broker.TASK_NAME, bind=True)(run_stage)
    signals.worker_ready.connect(start_beating, weak=False)
    worker = app.Worker(
        hostname=f"conceptatlas-{os.getpid()}@{socket.gethostname()}",
        concurrency=processes,
        loglevel="INFO",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def check_worker_is_alive(address: str) -> None:
    with broker.broker_errors(address), broker.connect(address) as client:
        if not client.exists(broker.machine_key()):
            raise ServiceError(f"No worker on this machine is listening on {broker.shown(address)}.")


def _find_atlas(atlas_id: str, places: list[Path | None]) -> Path | None:
    """A message can make a worker write only into the atlas that it names."""
    for folder in (AtlasFolder(place) for place in places if place):
        with contextlib.suppress(AtlasError):
            if folder.manifest().id == atlas_id:
                return folder.path
    return None


def _beat(address: str, consumer: Any, processes: int) -> None:
    """Runs in the worker's main process: a task's own process may sit in C code for minutes."""
    client = broker.connect(address)
    idle_beats = taken = 0
    while True:
        # The sets belong to another thread, and may change while they are read.
        with contextlib.suppress(*broker.BROKER_FAULTS, RuntimeError):
            held = {request.id for request in (*state.reserved_requests, *state.active_requests)}
            keys = client.pipeline(transaction=False)
            for key in (broker.WORKERS_KEY, broker.machine_key(), *map(broker.attempt_key, held)):
                keys.set(key, 1, ex=broker.SILENCE_SECONDS)
            keys.llen(broker.QUEUE)
            queued = keys.execute()[-1]
            is_stalled = queued and len(held) < processes and taken == state.all_total_count[0]
            idle_beats, taken = idle_beats + 1 if is_stalled else 0, state.all_total_count[0]
            if idle_beats == STALLED_BEATS:
                idle_beats = 0
                consumer.call_soon(_reconnect)
        time.sleep(broker.BEAT_SECONDS)


def _reconnect() -> None:
    """An acknowledgement that fails while Redis is down never frees its slot, so Celery fetches no more tasks."""
    raise redis.ConnectionError("Tasks are waiting and this worker takes none, so it connects again.")
