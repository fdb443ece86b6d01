"""A task: one run of one stage. Its message holds references to artifacts, never their data."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from conceptatlas import errors
from conceptatlas.analyse.code_version import code_version
from conceptatlas.analyse.stages import INTERIM, PATCH, module_of
from conceptatlas.store.artifact import Artifact, find_artifact, write_artifact
from conceptatlas.store.files import digest_of

Settings = Mapping[str, Any]
Message = dict[str, Any]
# Called by a long stage with the work that is done, and the work in all.
Report = Callable[[int, int], None]


@dataclass(frozen=True)
class Inputs:
    """A stage's artifacts, under the names of the stages that made them."""

    by_name: Mapping[str, Sequence[Artifact]]
    report: Report = field(default=lambda done, total: None)

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def one(self, name: str) -> Artifact:
        (artifact,) = self.by_name[name]
        return artifact

    def each(self, name: str) -> Sequence[Artifact]:
        """One for each shard, in the same order under every name."""
        return self.by_name[name]


@dataclass(frozen=True)
class Task:
    root: Path
    stage: str
    inputs: Mapping[str, Sequence[Artifact]]
    settings: Settings = field(default_factory=dict)

    @cached_property
    def place(self) -> str:
        """Where the result goes. Equal inputs, settings and code give an equal place, hence resume."""
        digests = {name: [artifact.digest for artifact in group] for name, group in self.inputs.items()}
        if self.stage not in INTERIM:
            digests = {name: each for name, each in digests.items() if name not in INTERIM}
        return f"derived/{self.stage}-{digest_of([digests, dict(self.settings), code_version(self.stage)])}"

    def result(self) -> Artifact | None:
        return find_artifact(self.root, self.place)

    def to_message(self) -> Message:
        return {
            "root": str(self.root),
            "stage": self.stage,
            "inputs": {
                name: [artifact.reference for artifact in group] for name, group in self.inputs.items()
            },
            "settings": dict(self.settings),
            "place": self.place,
        }

    @classmethod
    def from_message(cls, message: Message) -> "Task":
        root = Path(message["root"])
        inputs = {
            name: [Artifact(root, **reference) for reference in group]
            for name, group in message["inputs"].items()
        }
        task = cls(root, message["stage"], inputs, message["settings"])
        if task.place != message["place"]:
            raise errors.ServiceError(
                "A worker runs another version of conceptatlas than this command. Restart it on the same one."
            )
        return task


def carry_out(task: Task, report: Report) -> Artifact:
    """Run the stage, unless its result is already there. Safe to do twice, and twice at once."""
    from threadpoolctl import threadpool_limits

    if done := task.result():
        return done
    stage = importlib.import_module(module_of(task.stage))
    # Sums split over threads round differently, and the atlas must not depend on the number of cores.
    # The limit reaches only the libraries that are loaded, and SciPy has a BLAS of its own.
    if task.stage not in PATCH:  # The import would take a tenth of an edit's time.
        importlib.import_module("scipy.linalg")
    with threadpool_limits(1):
        return write_artifact(task.root, task.place, stage.run(Inputs(task.inputs, report), task.settings))


def carry_out_message(message: Message, report: Report) -> None:
    carry_out(Task.from_message(message), report)
