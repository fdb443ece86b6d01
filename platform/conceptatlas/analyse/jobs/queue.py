"""Hands jobs in and reports on them. All state is in the atlas folder, so any process may ask."""

import fcntl
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from filelock import FileLock

from conceptatlas.analyse import job_record
from conceptatlas.analyse.job_record import Action, Job
from conceptatlas.analyse.jobs.running import run
from conceptatlas.analyse.jobs.work import JobOptions
from conceptatlas.errors import BusyError, NotFoundError
from conceptatlas.store.controls import one_line
from conceptatlas.store.files import writing_to
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_graphdb.child import detach

MOST_UNFINISHED = 20
FINISHED_KEPT = 100
_NO_OPTIONS = JobOptions()
_LONGEST_NAME = 200  # bytes; file systems allow 255


@dataclass(frozen=True)
class JobQueue:
    atlas: Path
    graph: str | None = None
    broker: str | None = None

    @property
    def _folder(self) -> Path:
        return self.atlas / "jobs"

    def jobs(self) -> list[Job]:
        """Newest first."""
        found = map(job_record.read_job, reversed(job_record.job_folders(self._folder)))
        return [job for job in found if job]

    def job(self, number: int) -> Job:
        job = job_record.read_job(self._folder / str(number))
        if job is None:
            raise NotFoundError(f"There is no job {number}. The last {FINISHED_KEPT} are kept.")
        return job

    def add(
        self,
        files: Sequence[tuple[str, IO[bytes]]],
        options: JobOptions = _NO_OPTIONS,
        *,
        as_books: bool = False,
    ) -> Job:
        """Each file is a name, which may be anything, and its content."""
        names = _distinct([_plain_name(name) for name, _ in files])
        return self.submit(
            "add-book" if as_books else "add", names, [content for _, content in files], options
        )

    def submit(
        self,
        action: Action,
        arguments: Sequence[str],
        uploads: Sequence[IO[bytes]] = (),
        options: JobOptions = _NO_OPTIONS,
    ) -> Job:
        if not (atlas := AtlasFolder(self.atlas)).exists():
            with atlas.writing(wait=True):  # It makes the folder an atlas, which may then hold jobs.
                pass
        with writing_to(self._folder):
            self._folder.mkdir(exist_ok=True)
            with FileLock(self._folder / "queue.lock"):
                number = self._make_room()
                job = Job(number, action, list(arguments), job_record.now())
                folder = self._folder / str(number)
                try:
                    self._start(folder, job, uploads, options)
                except BaseException:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise
        return job

    def _make_room(self) -> int:
        """Forget the oldest jobs, and give the next number."""
        folders = job_record.job_folders(self._folder)
        finished = [folder for folder in folders if not job_record.is_alive(folder)]
        if len(folders) - len(finished) >= MOST_UNFINISHED:
            raise BusyError(
                f"{MOST_UNFINISHED} jobs are waiting already. Send this one when some have ended."
            )
        for folder in finished[:-FINISHED_KEPT]:
            shutil.rmtree(folder, ignore_errors=True)
        for folder in finished:  # A job that was killed has left its files.
            shutil.rmtree(folder / job_record.UPLOADS, ignore_errors=True)
        number = int(folders[-1].name) + 1 if folders else 1
        while os.path.lexists(self._folder / str(number)):  # With no job in it, it may be the user's.
            number += 1
        return number

    def _start(self, folder: Path, job: Job, uploads: Sequence[IO[bytes]], options: JobOptions) -> None:
        (folder / job_record.UPLOADS).mkdir(parents=True)
        with (folder / job_record.LOCK).open("wb") as lock, (folder / job_record.LOG).open("wb") as log:
            # The process inherits the lock, so there is no moment at which the job seems dead.
            fcntl.flock(lock, fcntl.LOCK_EX)
            job_record.write_job(
                folder, job
            )  # Before the uploads, so that those of a killed server are found.
            for name, content in zip(job.arguments, uploads, strict=False):
                with (folder / job_record.UPLOADS / name).open("wb") as stored:
                    shutil.copyfileobj(content, stored)
            detach(run, folder, self.graph, self.broker, options, log=log, keep=[lock.fileno()])


def _plain_name(name: str) -> str:
    """The file's own name, which messages quote and which may become a paper's id, without any folder."""
    last = one_line(re.split(r"[/\\]", name)[-1]).replace("\\", "_").lstrip(".-~ ")
    return last.encode()[-_LONGEST_NAME:].decode(errors="ignore") or "upload"


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, str] = {}
    for name in names:
        stem, dot, suffix = name.partition(".")
        free, copy = name, 1
        while free.casefold() in taken:
            copy += 1
            free = f"{stem}-{copy}{dot}{suffix}"
        taken[free.casefold()] = free
    return list(taken.values())
