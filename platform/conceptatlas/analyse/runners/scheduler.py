"""Hands a runner the tasks whose results are not stored yet, and reports progress."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from conceptatlas.analyse.task import Task
from conceptatlas.errors import StoreError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.progress import Progress, no_progress

log = logging.getLogger("conceptatlas")


class Runner(Protocol):
    def run(self, tasks: Sequence[Task], progress: Progress) -> Iterator[Task]:
        """Yield each task once its result is stored, in any order. Earlier tasks start first.

        `progress` hears from the stages that report on their own work.
        """

    def close(self) -> None: ...


@dataclass(frozen=True)
class Scheduler:
    runner: Runner
    progress: Progress = no_progress

    def run(self, tasks: Sequence[Task]) -> list[Artifact]:
        """The results of tasks that do not depend on each other, in the tasks' order."""
        results = {task.place: task.result() for task in tasks}
        distinct = list({task.place: task for task in tasks}.values())
        total = Counter(task.stage for task in distinct)
        done = Counter(task.stage for task in distinct if results[task.place])
        for stage in total:
            self.progress(stage, done[stage], total[stage])
        if missing := [task for task in distinct if not results[task.place]]:
            for task in self.runner.run(missing, self.progress):
                results[task.place] = task.result()
                done[task.stage] += 1
                self.progress(task.stage, done[task.stage], total[task.stage])
        artifacts = [_present(task, results[task.place]) for task in tasks]
        _pass_on_warnings(artifacts)
        return artifacts


def _present(task: Task, result: Artifact | None) -> Artifact:
    if result is None:
        raise StoreError(
            f"{task.root}: a worker finished '{task.stage}', but its result is not here. "
            "Workers must see this very folder, under the same path."
        )
    return result


def _pass_on_warnings(artifacts: Sequence[Artifact]) -> None:
    """A stage may run on another machine, so it leaves its warnings in a file."""
    warned = [artifact for artifact in artifacts if artifact.has("warnings.json")]
    for warning in dict.fromkeys(warning for artifact in warned for warning in artifact.json("warnings")):
        log.warning(warning)
