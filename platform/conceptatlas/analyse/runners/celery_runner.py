"""Sends tasks to Celery workers, and sends again those that are lost.

A task is lost when it is not in the queue, no worker beats for it, and no reply has come. That covers a
killed worker and a Redis that restarted empty. Redis's visibility time-out cannot do this job: one value
would have to be longer than the longest task and shorter than a user's patience.
"""

import contextlib
import json
import logging
import time
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from conceptatlas import errors
from conceptatlas.analyse.runners import broker
from conceptatlas.analyse.task import Message, Task
from conceptatlas.errors import AtlasError, ServiceError
from conceptatlas.store.progress import Progress

log = logging.getLogger("conceptatlas")

MOST_ATTEMPTS = 5
# On top of the heartbeat's expiry: a worker takes a moment between fetching a task and beating for it.
LOST_AFTER_SECONDS = 5
WAIT_FOR_FIRST_WORKER_SECONDS = 10
OUTAGE_SECONDS = 60


def check_workers_listen(address: str) -> None:
    deadline = time.monotonic() + WAIT_FOR_FIRST_WORKER_SECONDS
    with broker.broker_errors(address), broker.connect(address) as client:
        while not client.exists(broker.WORKERS_KEY):
            if time.monotonic() > deadline:
                raise _no_worker(address)
            time.sleep(0.2)


@dataclass
class _Sent:
    task: Task
    attempts: int = 0
    attempt: str = ""  # Empty while it waits to be sent.
    seen: float = field(default_factory=time.monotonic)


class CeleryRunner:
    def __init__(self, address: str, atlas_id: str) -> None:
        self._address, self._atlas_id = address, atlas_id
        self._client: Any = broker.connect(address)
        self._app = broker.celery_app(address)
        self._caller = uuid.uuid4().hex

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        waiting = {task.place: _Sent(task) for task in tasks}
        heard = checked = time.monotonic()
        while waiting:
            try:
                self._client.set(broker.caller_key(self._caller), 1, ex=broker.SILENCE_SECONDS)
                self._send(waiting)
                yield from self._take_reply(waiting, progress)
                if time.monotonic() - checked >= broker.BEAT_SECONDS:
                    checked = time.monotonic()
                    self._mark_lost(waiting)
                    heard = checked if self._client.exists(broker.WORKERS_KEY) else heard
                if time.monotonic() - heard > OUTAGE_SECONDS:
                    raise _no_worker(self._address)
            except broker.BROKER_FAULTS:
                if time.monotonic() - heard > OUTAGE_SECONDS:
                    raise ServiceError(
                        f"Redis at {broker.shown(self._address)} went away. Run the command again: it resumes."
                    ) from None
                time.sleep(broker.BEAT_SECONDS)

    def close(self) -> None:
        with contextlib.suppress(*broker.BROKER_FAULTS):
            self._client.delete(broker.caller_key(self._caller), broker.replies_key(self._caller))
        self._client.close()
        self._app.close()

    def _send(self, waiting: dict[str, _Sent]) -> None:
        for sent in waiting.values():
            if not sent.attempt:
                attempt = str(uuid.uuid4())
                arguments = [self._caller, self._atlas_id, sent.task.to_message()]
                self._app.send_task(broker.TASK_NAME, arguments, task_id=attempt, argsrepr=sent.task.place)
                sent.attempt, sent.attempts, sent.seen = attempt, sent.attempts + 1, time.monotonic()

    def _take_reply(self, waiting: dict[str, _Sent], progress: Progress) -> Iterator[Task]:
        popped = self._client.blpop([broker.replies_key(self._caller)], timeout=broker.BEAT_SECONDS)
        reply: Message = json.loads(popped[1]) if popped else {}
        sent = waiting.get(reply.get("place", ""))
        if sent is None:
            return
        if "progress" in reply:
            progress(sent.task.stage, *reply["progress"])
        elif "error" not in reply and "fault" not in reply:
            yield waiting.pop(sent.task.place).task
        elif reply["attempt"] == sent.attempt:  # An attempt that was given up on no longer counts.
            if "error" in reply:
                raise getattr(errors, reply["error"], AtlasError)(reply["message"])
            _try_again(sent, f"failed in a worker with {reply['fault']}")

    def _mark_lost(self, waiting: dict[str, _Sent]) -> None:
        queued = {json.loads(raw)["headers"]["id"] for raw in self._client.lrange(broker.QUEUE, 0, -1)}
        beats = self._client.mget([broker.attempt_key(sent.attempt) for sent in waiting.values()] or [""])
        for sent, beat in zip(waiting.values(), beats, strict=False):
            if beat or sent.attempt in queued:
                sent.seen = time.monotonic()
            elif sent.attempt and time.monotonic() - sent.seen > LOST_AFTER_SECONDS:
                _try_again(sent, "was lost with its worker or the broker")


def _try_again(sent: _Sent, cause: str) -> None:
    if sent.attempts >= MOST_ATTEMPTS:
        raise AtlasError(
            f"A task of the stage '{sent.task.stage}' {cause}, for the {MOST_ATTEMPTS}th time. "
            "See the workers' logs and their memory, then run the command again: it resumes."
        )
    log.info(f"A task of the stage '{sent.task.stage}' {cause}. Sending it again.")
    sent.attempt = ""


def _no_worker(address: str) -> ServiceError:
    return ServiceError(
        f"No worker is listening on {broker.shown(address)}. Start one with `conceptatlas worker`, "
        "or leave out --broker to work on this machine."
    )
