"""`conceptatlas worker`: a Celery worker that runs the pipeline's stages."""

import contextlib
import json
import logging
import os
import socket
import traceback
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from conceptatlas.analyse.runners import broker
from conceptatlas.analyse.task import Message, carry_out_message
from conceptatlas.errors import AtlasError, ServiceError, StoreError
from conceptatlas.store.files import writing_to
from conceptatlas.store.folder import AtlasFolder

log = logging.getLogger("conceptatlas")

REPLIES_KEPT_SECONDS = 3600
LOOK_AGAIN_SECONDS = 2
ANSWER_SECONDS = 3


def run_worker(address: str, processes: int, atlas_path: Path | None = None) -> int:
    """Works until it is stopped. `atlas_path` is where this machine sees the folder, if not where the caller does."""
    client: Any = broker.connect(address)
    with broker.broker_errors(address):
        client.ping()
    app = broker.celery_app(address)

    def run_stage(
        task: Any, caller: str, atlas_id: str, message: Message, cause: str = "was lost with its worker"
    ) -> None:
        """`cause` is what became of the attempt before this one, if there was one."""
        place = message["place"]

        def send(**reply: Any) -> None:
            key, text = broker.replies_key(caller), json.dumps(reply | {"place": place})
            # A reply that is lost costs only a resend, which finds the result stored.
            with contextlib.suppress(*broker.BROKER_FAULTS):
                client.pipeline().rpush(key, text).expire(key, REPLIES_KEPT_SECONDS).execute()

        if not client.sismember(broker.wanted_key(caller), place):
            return
        try:
            root = _find_atlas(atlas_id, atlas_path, Path(message["root"]))
            with _turn(root, caller + place):
                log.info("Running %s", place)
                send(started_after=cause)
                carry_out_message(message | {"root": str(root)}, lambda *counts: send(progress=counts))
                send()
        except _UnderWayError:
            raise task.retry(countdown=LOOK_AGAIN_SECONDS) from None
        except AtlasError as error:
            send(error=type(error).__name__, message=str(error))
        except Exception as fault:
            log.error(traceback.format_exc())
            cause = f"failed in a worker with {type(fault).__name__}: {fault}"
            raise task.retry(kwargs={"cause": cause}, countdown=0) from None

    app.task(name=broker.TASK_NAME, bind=True, max_retries=None)(run_stage)
    worker = app.Worker(
        hostname=f"{broker.QUEUE}-{os.getpid()}@{socket.gethostname()}",
        concurrency=processes,
        loglevel="WARNING",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    log.info(f"Taking tasks from {broker.shown(address)}.")
    worker.start()
    return int(worker.exitcode or 0)


def check_worker_is_alive(address: str) -> None:
    with broker.broker_errors(address), broker.connect(address) as client, broker.celery_app(address) as app:
        client.ping()
        if not broker.has_worker(app, ANSWER_SECONDS, socket.gethostname()):
            raise ServiceError(f"No worker on this machine is listening on {broker.shown(address)}.")


def _find_atlas(atlas_id: str, own: Path | None, callers: Path) -> Path:
    """A message can make a worker write only into the atlas that it names."""
    for folder in (AtlasFolder(place) for place in (own, callers) if place):
        with contextlib.suppress(AtlasError):
            if folder.manifest().id == atlas_id:
                return folder.path
    raise StoreError(
        f"A worker on {socket.gethostname()} cannot see {callers}. Workers must share that folder."
    )


class _UnderWayError(Exception):
    """Another process is running the task."""


@contextlib.contextmanager
def _turn(root: Path, name: str) -> Iterator[None]:
    """The visibility time-out cannot tell a slow worker from a dead one. A lock can: the system frees a dead one's."""
    lock = FileLock(
        root / f".partial-{uuid.uuid5(uuid.NAMESPACE_OID, name).hex}"
    )  # The writer tidies it away.
    with writing_to(root):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise _UnderWayError from None
    try:
        yield
    finally:
        lock.release()
