"""Changes that are checked at once, so that a mistake is refused and not queued."""

from collections.abc import Sequence
from dataclasses import dataclass

from conceptatlas.analyse.jobs.queue import JobQueue
from conceptatlas.analyse.jobs.record import Job
from conceptatlas.errors import NotFoundError
from conceptatlas.store.edits.checking import checked_edit
from conceptatlas.store.edits.file import read_edits
from conceptatlas.store.snapshot import Snapshot


@dataclass(frozen=True)
class NumberedEdit:
    number: int
    action: str
    arguments: list[str]


def numbered_edits(snapshot: Snapshot) -> list[NumberedEdit]:
    edits = enumerate(read_edits(snapshot.folder.path).edits, start=1)
    return [NumberedEdit(number, edit.action, list(edit.arguments)) for number, edit in edits]


def request_edit(snapshot: Snapshot, queue: JobQueue, action: str, arguments: Sequence[str]) -> Job:
    checked_edit(snapshot, action, arguments)
    return queue.submit("edit", [action, *arguments])


def request_undo(snapshot: Snapshot, queue: JobQueue, number: int) -> Job:
    edits = numbered_edits(snapshot)
    if not 1 <= number <= len(edits):
        raise NotFoundError(f"There is no edit {number}: the atlas has {len(edits)}.")
    return queue.submit("undo", [edits[number - 1].action, *edits[number - 1].arguments])


def request_removal(snapshot: Snapshot, queue: JobQueue, identifier: str) -> Job:
    snapshot.names.document(identifier)
    return queue.submit("remove", [identifier])
