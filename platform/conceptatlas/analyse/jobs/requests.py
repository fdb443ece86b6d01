"""Changes that are checked at once, so that a mistake is refused and not queued."""

from collections.abc import Sequence

from conceptatlas.analyse.edit_checks import checked_edit
from conceptatlas.analyse.job_record import Job
from conceptatlas.analyse.jobs.queue import JobQueue
from conceptatlas.store.edits.file import read_edits
from conceptatlas.store.snapshot import Snapshot


def request_edit(snapshot: Snapshot, queue: JobQueue, action: str, arguments: Sequence[str]) -> Job:
    checked_edit(snapshot, action, arguments)
    return queue.submit("edit", [action, *arguments])


def request_undo(snapshot: Snapshot, queue: JobQueue, number: int) -> Job:
    read_edits(snapshot.folder.path).find(number)
    return queue.submit("undo", [str(number)])


def request_removal(snapshot: Snapshot, queue: JobQueue, identifier: str) -> Job:
    snapshot.names.document(identifier)
    return queue.submit("remove", [identifier])
