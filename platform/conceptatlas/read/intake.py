"""Reading users' files for a command, with an account of what was read and what was left out."""

import logging
from functools import partial
from typing import Any

from conceptatlas.read.options import ReadOptions, Sources
from conceptatlas.read.records import Intake
from conceptatlas.read.sources import read_sources
from conceptatlas.store.progress import Progress, no_progress

log = logging.getLogger("conceptatlas")


def read_and_report(sources: Sources, options: ReadOptions, progress: Progress = no_progress) -> Intake:
    intake = read_sources(sources, options, partial(progress, "reading"))
    for problem in intake.problems:
        log.warning(problem)
    return intake


def counts_of(intake: Intake) -> dict[str, Any]:
    return {"read": intake.read, "merged": intake.merged, "skipped": intake.skipped}
