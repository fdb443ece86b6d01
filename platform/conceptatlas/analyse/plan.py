"""Turns stages into tasks, each with its inputs and the settings that it reads."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.stages import ONCE, PER_SHARD
from conceptatlas.analyse.task import Task
from conceptatlas.analyse.topic_numbers import topic_numbers
from conceptatlas.settings import BuildSettings
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.edits.dependencies import dependency_settings
from conceptatlas.store.edits.file import Edits
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.generation import Generation


class Plan:
    """A generation in the making."""

    def __init__(self, root: Path, start: Generation, edits: Edits) -> None:
        self._root, self._start, self._edits = root, start, edits
        self._settings = BuildSettings(**start.settings)
        self._shards, self._artifacts = list(start.shards), dict(start.artifacts)
        self._artifacts.pop("text_index", None)  # It is row for row with the corpus, which may now change.

    def generation(self) -> Generation:
        return replace(self._start, shards=tuple(self._shards), artifacts=dict(self._artifacts))

    def run(self, steps: Sequence[Sequence[str]], scheduler: Scheduler) -> None:
        for step in steps:
            work = [(stage, shard) for stage in step for shard in self._shards_lacking(stage)]
            results = scheduler.run([self._task(stage, shard) for stage, shard in work])
            for (stage, shard), artifact in zip(work, results, strict=True):
                if shard is None:
                    self._artifacts[stage] = artifact
                else:
                    self._shards[shard] = self._shards[shard].adding(stage, artifact)

    def _shards_lacking(self, stage: str) -> list[int | None]:
        if stage in ONCE:
            return [None]
        return [number for number, shard in enumerate(self._shards) if stage not in shard.artifacts]

    def _task(self, stage: str, shard: int | None) -> Task:
        shards = self._shards if shard is None else [self._shards[shard]]
        inputs = {}
        for name in (ONCE | PER_SHARD)[stage]:
            if name == "documents" or name in PER_SHARD:
                inputs[name] = [each.artifacts[name] for each in shards]
            elif name in self._artifacts:
                inputs[name] = [self._artifacts[name]]
        return Task(self._root, stage, inputs, self._settings_of(stage))

    def _settings_of(self, stage: str) -> dict[str, Any]:
        """Only what a stage reads, so that changing one setting repeats no other stage."""
        chosen, edits = self._settings, self._edits
        maps = {"variant": chosen.map_variant, "size": chosen.map_size, "device": chosen.device}
        relations = {"method": chosen.dependency_method, "seed": chosen.seed}
        match stage:
            case "parses":
                return {"parser": chosen.parser}
            case "topic_model":
                return {"topics": chosen.topics, "library": chosen.topic_model, "seed": chosen.seed}
            case "word_vectors":
                return {"variant": chosen.map_variant, "seed": chosen.seed}
            case "map_model":
                return maps | {"seed": chosen.seed}
            case "maps":
                return maps
            case "text_vectors":
                return {"share": chosen.encoded_share(Corpus(self._artifacts["corpus"]).summary["documents"])}
            case "corpus":
                return {"dropped": [list(shard.dropped) for shard in self._shards], **edits.of_concepts()}
            case "topics":
                last = AtlasFolder(self._root).latest()
                return edits.of_topics() | topic_numbers(self._artifacts["topic_model"], last)
            case "concept_relations":
                return relations | dependency_settings(edits, Corpus(self._artifacts["corpus"]))
            case "topic_relations":
                return relations
            case "embedded_graph":
                # Two builds must be alike to the last row. After an `add`, speed counts for more.
                return {"in_order": not self._start.changed_since}
        return {}
