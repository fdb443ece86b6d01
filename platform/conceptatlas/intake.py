"""Reading users' files for a command, with an account of what was read and what was left out."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from conceptatlas.atlas import Sources
from conceptatlas.pipeline.scheduler import Progress, no_progress
from conceptatlas.readers.records import Intake
from conceptatlas.readers.sources import read_sources

log = logging.getLogger("conceptatlas")


def listed(sources: Sources) -> list[str | Path]:
    return [sources] if isinstance(sources, str | Path) else list(sources)


def read_and_report(
    sources: Sources, strict: bool, columns: Mapping[str, str] | None, progress: Progress = no_progress
) -> Intake:
    intake = read_sources(
        listed(sources), strict=strict, columns=columns, on_file=partial(progress, "reading")
    )
    for problem in intake.problems:
        log.warning(problem)
    return intake


def counts_of(intake: Intake) -> dict[str, int]:
    return {"read": intake.read, "merged": intake.merged, "skipped": intake.skipped}
