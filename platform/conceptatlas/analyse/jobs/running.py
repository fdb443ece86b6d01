"""A job's own process: it waits its turn, changes the atlas, and writes down how far it has come."""

import importlib
import logging
import shutil
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

from conceptatlas.analyse import job_record
from conceptatlas.analyse.job_record import Job, StageProgress
from conceptatlas.analyse.jobs.work import JobOptions, expected_stages, perform
from conceptatlas.errors import AtlasError, BusyError
from conceptatlas.store.folder import AtlasFolder

MOST_WARNINGS = 100
_PAUSE_SECONDS = 0.25


class _Report(logging.Handler):
    """The job's state on disk. As a log handler, it gathers the warnings."""

    def __init__(self, folder: Path, job: Job) -> None:
        super().__init__(logging.WARNING)
        self._folder, self.job = folder, job
        self._stages: dict[str, StageProgress] = {}
        self._written = 0.0
        self.expected_stages = 1
        self.uploads = folder / job_record.UPLOADS

    def for_the_sender(self, message: str) -> str:
        """It calls an uploaded file by the name that its sender knows."""
        return message.replace(f"{self.uploads}/", "").replace(str(self.uploads), "The upload")

    def update(self, **changed: Any) -> None:
        self.job = replace(self.job, **changed)
        job_record.write_job(self._folder, self.job)
        self._written = time.monotonic()

    def progress(self, stage: str, done: int, total: int) -> None:
        is_new = stage not in self._stages
        self._stages[stage] = StageProgress(stage, done, total)
        stages = list(self._stages.values())
        share = sum(each.done / max(each.total, 1) for each in stages) / self.expected_stages
        self.job = replace(self.job, stages=stages, progress=round(min(share, 0.99), 3))
        if is_new or time.monotonic() - self._written > _PAUSE_SECONDS:
            self.update(state="running")

    def emit(self, record: logging.LogRecord) -> None:
        warnings, message = self.job.warnings, self.for_the_sender(record.getMessage())
        if len(warnings) < MOST_WARNINGS and message not in warnings:
            self.job = replace(self.job, warnings=[*warnings, message])


def run(folder: Path, graph: str | None, broker: str | None, options: JobOptions) -> None:
    importlib.import_module("conceptatlas.analyse.own_process")
    job = job_record.read_job(folder)
    if job is None:
        return
    for earlier in job_record.job_folders(folder.parent):
        job_record.is_alive(earlier, wait=int(earlier.name) < job.id)
    report = _Report(folder, job)
    logging.getLogger("conceptatlas").addHandler(report)
    outcome: dict[str, Any]
    try:
        gained = _when_free(folder.parents[1], graph, broker, options, report)
        outcome = {"state": "done", "progress": 1.0, **gained}
    except AtlasError as error:
        outcome = {"state": "failed", "error": report.for_the_sender(str(error))}
    except Exception:
        traceback.print_exc()
        outcome = {
            "state": "failed",
            "error": f"An internal error. See jobs/{job.id}/{job_record.LOG} in the atlas.",
        }
    shutil.rmtree(report.uploads, ignore_errors=True)
    report.update(**outcome, ended=job_record.now())


def _when_free(
    atlas: Path, graph: str | None, broker: str | None, options: JobOptions, report: _Report
) -> dict[str, Any]:
    from conceptatlas.analyse.writer import Writer

    writer = Writer(AtlasFolder(atlas), graph, broker, workers=None, progress=report.progress)
    while True:
        try:
            with writer.folder.writing(
                wait=True
            ):  # Only to wait, so that the files are not read over and over.
                report.update(state="running")
            report.expected_stages = expected_stages(writer, report.job, options)
            return perform(writer, report.job, options, report.uploads)
        except BusyError:  # A command came in between.
            report.update(state="queued")
