"""A job's folder: what was asked, how far it has come, and a lock that its process holds for life."""

import json
import os
import shutil
from collections.abc import Set as AbstractSet
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from conceptatlas.analyse.changes import AddedPaper, Changes
from conceptatlas.read.services.results import Enrichment
from conceptatlas.store.files import json_text, replace_text, writing_to

Action = Literal["add", "add-book", "fetch", "example", "rebuild", "enrich", "remove", "edit", "undo"]
STATE, LOCK, UPLOADS, LOG = "job.json", "job.lock", "uploads", "job.log"
_CUT_OFF = "The job's process ended before its work did. The atlas is whole, and the job can be sent again."


@dataclass(frozen=True)
class StageProgress:
    stage: str
    done: int
    total: int


@dataclass(frozen=True)
class Job:
    """`arguments` are the names of the files, the ids of the papers, a subject, or an edit's words or number."""

    id: int
    action: Action
    arguments: list[str]
    created: str
    state: Literal["queued", "running", "done", "failed"] = "queued"
    # The share of the work that is done, from 0 to 1.
    progress: float = 0.0
    stages: list[StageProgress] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes: Changes | None = None
    enrichment: Enrichment | None = None
    # The first of the papers that were added.
    added: list[AddedPaper] = field(default_factory=list)
    error: str | None = None
    ended: str | None = None

    @property
    def unfinished(self) -> bool:
        return self.state in ("queued", "running")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def job_folders(jobs: Path) -> list[Path]:
    """Oldest first."""
    numbered = [path for path in jobs.glob("*") if path.name.isdecimal() and (path / STATE).exists()]
    return sorted(numbered, key=lambda path: int(path.name))


def write_job(folder: Path, job: Job) -> None:
    replace_text(folder / STATE, json_text(asdict(job)))


def read_job(folder: Path) -> Job | None:
    """None if it is gone or unreadable. A job whose process has died reads as failed."""
    try:
        # The lock comes first: once it is free, the state is final.
        alive = is_alive(folder)
        stored = json.loads((folder / STATE).read_text(encoding="utf-8"))
        stored["stages"] = [StageProgress(**stage) for stage in stored["stages"]]
        stored["added"] = [AddedPaper(**paper) for paper in stored["added"]]
        stored["changes"] = stored["changes"] and Changes(**stored["changes"] | {"papers": ()})
        stored["enrichment"] = stored.get("enrichment") and Enrichment(**stored["enrichment"])
        job = Job(**stored)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return replace(job, state="failed", error=_CUT_OFF) if job.unfinished and not alive else job


def erase_from_jobs(atlas: Path, ids: AbstractSet[str]) -> None:
    """Any upload, file name or message of an ended job may quote these papers, so only its outcome stays."""
    for folder in job_folders(atlas / "jobs"):
        if is_alive(folder):
            continue
        with writing_to(folder):
            if (folder / UPLOADS).exists():
                shutil.rmtree(folder / UPLOADS)
            (folder / LOG).unlink(missing_ok=True)
        if job := read_job(folder):
            quiet = replace(
                job,
                arguments=[] if job.action == "add" else job.arguments,
                warnings=[],
                changes=job.changes and replace(job.changes, papers=()),
                added=[paper for paper in job.added if paper.id not in ids],
                error=job.error and "Its messages were erased when a paper was removed.",
            )
            write_job(folder, quiet)


def is_alive(folder: Path, *, wait: bool = False) -> bool:
    """With `wait`, it answers only once the job has ended."""
    if os.name == "nt":  # No server runs there, but an atlas may be copied there with its jobs.
        return False
    import fcntl

    try:
        with (folder / LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
