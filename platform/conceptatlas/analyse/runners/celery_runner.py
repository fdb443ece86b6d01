"""Sends tasks to Celery workers, and waits for their results.

Celery delivers again the task of a worker or a process that dies. It cannot do so for a message that is itself
lost, in a Redis that restarts or a worker that dies as it takes one. At any sign of that, the tasks are sent again.
"""

import contextlib
import json
import logging
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from conceptatlas import errors
from conceptatlas.analyse.runners import broker
from conceptatlas.analyse.task import Message, Task
from conceptatlas.errors import AtlasError, ServiceError
from conceptatlas.store.progress import Progress

log = logging.getLogger("conceptatlas")

MOST_ATTEMPTS = 5
WAIT_FOR_FIRST_WORKER_SECONDS = 10
OUTAGE_SECONDS = 60
WANTED_SECONDS = 8
# After this long with no reply, the tasks are sent again. It doubles each time, as they may just be slow.
SILENCE_SECONDS = 15


def check_workers_listen(address: str) -> None:
    deadline = time.monotonic() + WAIT_FOR_FIRST_WORKER_SECONDS
    with broker.broker_errors(address), broker.connect(address) as client, broker.celery_app(address) as app:
        client.ping()
        while not broker.has_worker(app, 1):
            if time.monotonic() > deadline:
                raise _no_worker(address)


class CeleryRunner:
    def __init__(self, address: str, atlas_id: str) -> None:
        self._address, self._atlas_id = address, atlas_id
        self._client: Any = broker.connect(address)
        self._app = broker.celery_app(address)
        self._caller = uuid.uuid4().hex
        self._wanted, self._replies = broker.wanted_key(self._caller), broker.replies_key(self._caller)
        self._starts: Counter[str] = Counter()

    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        waiting = {task.place: task for task in tasks}
        is_sent, patience = False, SILENCE_SECONDS
        alive = news = time.monotonic()
        while waiting:
            try:
                if not (is_sent and self._client.expire(self._wanted, WANTED_SECONDS)):
                    self._send(waiting)
                    is_sent, news = True, time.monotonic()
                if popped := self._client.blpop([self._replies], timeout=1):
                    yield from self._take(json.loads(popped[1]), waiting, progress)
                    alive = news = time.monotonic()
                elif time.monotonic() - alive > OUTAGE_SECONDS / 6 and broker.has_worker(self._app, 1):
                    alive = time.monotonic()
                elif time.monotonic() - alive > OUTAGE_SECONDS:
                    raise _no_worker(self._address)
                if time.monotonic() - news > patience:
                    is_sent, patience = False, 2 * patience
            except broker.BROKER_FAULTS:
                if time.monotonic() - alive > OUTAGE_SECONDS:
                    raise ServiceError(
                        f"Redis at {broker.shown(self._address)} went away. Run the command again: it resumes."
                    ) from None
                is_sent = False
                time.sleep(0.5)

    def close(self) -> None:
        with contextlib.suppress(*broker.BROKER_FAULTS):
            self._client.delete(self._wanted, self._replies)
        self._client.close()
        self._app.close()

    def _send(self, waiting: dict[str, Task]) -> None:
        """A second copy does no harm: it waits for the first, and is dropped once that is done."""
        self._client.pipeline().delete(self._wanted).sadd(self._wanted, *waiting).execute()
        for place, task in waiting.items():
            self._client.expire(self._wanted, WANTED_SECONDS)
            arguments = [self._caller, self._atlas_id, task.to_message()]
            self._app.send_task(broker.TASK_NAME, arguments, argsrepr=place)

    def _take(self, reply: Message, waiting: dict[str, Task], progress: Progress) -> Iterator[Task]:
        if (task := waiting.get(reply["place"])) is None:
            return
        match reply:
            case {"progress": counts}:
                progress(task.stage, *counts)
            case {"error": kind, "message": message}:
                raise getattr(errors, kind, AtlasError)(message)
            case {"started_after": cause}:
                _check_may_start(task, self._starts[task.place], cause)
                self._starts[task.place] += 1
            case _:
                self._client.srem(self._wanted, task.place)
                yield waiting.pop(task.place)


def _check_may_start(task: Task, failures: int, cause: str) -> None:
    """Celery would send a task that kills its process round for ever."""
    if failures >= MOST_ATTEMPTS:
        raise AtlasError(
            f"A task of the stage '{task.stage}' {cause}, for the {MOST_ATTEMPTS}th time. "
            "See the workers' logs and their memory, then run the command again: it resumes."
        )
    if failures:
        log.info(f"A task of the stage '{task.stage}' {cause}. It has started again.")


def _no_worker(address: str) -> ServiceError:
    return ServiceError(
        f"No worker is listening on {broker.shown(address)}. Start one with `conceptatlas worker`, "
        "or leave out --broker to work on this machine."
    )
