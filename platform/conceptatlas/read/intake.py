"""Reading users' files for a command, with an account of what was read and what was left out."""

import logging
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from conceptatlas.read.options import ReadOptions, Sources
from conceptatlas.read.records import Intake
from conceptatlas.read.sources import read_in_bulk, read_sources
from conceptatlas.store.progress import Progress, no_progress

if TYPE_CHECKING:
    from conceptatlas.read.identity.bulk import Loners

log = logging.getLogger("conceptatlas")


class Reading(NamedTuple):
    intake: Intake
    loners: "Loners | None" = None


def read_and_report(sources: Sources, options: ReadOptions, progress: Progress = no_progress) -> Intake:
    return _reported(read_sources(sources, options, partial(progress, "reading")))


def read_for_an_atlas(sources: Sources, options: ReadOptions, workers: int, progress: Progress) -> Reading:
    intake, loners = read_in_bulk(sources, options, workers, partial(progress, "reading"))
    return Reading(_reported(intake), loners)


def _reported(intake: Intake) -> Intake:
    for problem in intake.problems:
        log.warning(problem)
    return intake
