"""Turns stages into tasks, each with its inputs and the settings that it reads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import Any

from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.stages import (
    DOCUMENTS_PER_BLOCK,
    INTERIM,
    JOINING,
    ONCE,
    PATCH,
    PER_BLOCK,
    PER_SHARD,
)
from conceptatlas.analyse.task import Task
from conceptatlas.analyse.topic_numbers import topic_numbers
from conceptatlas.settings import BuildSettings
from conceptatlas.store.artifact import Artifact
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

    def generation(self) -> Generation:
        def lasting(artifacts: Mapping[str, Artifact]) -> dict[str, Artifact]:
            return {name: each for name, each in artifacts.items() if name not in INTERIM}

        shards = tuple(replace(shard, artifacts=lasting(shard.artifacts)) for shard in self._shards)
        return replace(self._start, shards=shards, artifacts=lasting(self._artifacts))

    def run(self, steps: Sequence[Sequence[str]], scheduler: Scheduler) -> None:
        for step in steps:
            work = [(stage, number) for stage in step for number in self._parts_lacking(stage)]
            results = scheduler.run([self._task(stage, number) for stage, number in work])
            for (stage, number), artifact in zip(work, results, strict=True):
                if stage in PER_SHARD:
                    self._shards[number] = self._shards[number].adding(stage, artifact)
                else:
                    self._artifacts[f"{stage}.{number}" if stage in PER_BLOCK else stage] = artifact

    def tasks(self, stage: str) -> list[Task]:
        return [self._task(stage, number) for number in self._parts_lacking(stage)]

    def patch_steps(self) -> list[list[str]]:
        refresh = self._start.refresh
        is_needed = {
            "arrivals": len(self._shards) > refresh.shards,
            "merges": self._up_to_last_merge(),
            "recent": refresh.documents_since or refresh.edits_since,
        }
        return [[stage] for stage in PATCH if is_needed[stage]]

    def _later_edits(self) -> Edits:
        return Edits(tuple(self._edits.derived[len(self._start.refresh.edits) :]))

    def _up_to_last_merge(self) -> list[list[str]]:
        """Or hiding. The renames before it count, since it may use the names that they gave."""
        steps = self._later_edits().of_concepts()["concept_edits"]
        return list(dropwhile(lambda step: step[0] == "rename", steps[::-1]))[::-1]

    def _parts_lacking(self, stage: str) -> Sequence[int]:
        if stage in INTERIM and self._task(INTERIM[stage], 0).result():
            return []
        if stage in PER_SHARD:
            return [number for number, shard in enumerate(self._shards) if stage not in shard.artifacts]
        return range(self._blocks() if stage in PER_BLOCK else 1)

    def _blocks(self) -> int:
        return math.ceil(math.sqrt(self._documents() / DOCUMENTS_PER_BLOCK))

    def _documents(self) -> int:
        corpus = self._artifacts.get("corpus")
        return int(Corpus(corpus).summary["documents"]) if corpus else self._start.learned_from

    def _task(self, stage: str, number: int) -> Task:
        first = self._start.refresh.shards if stage == "arrivals" else 0
        shards = [self._shards[number]] if stage in PER_SHARD else self._shards[first:]
        inputs = {}
        for name in (ONCE | PER_SHARD | PER_BLOCK)[stage]:
            if name == "documents" or name in PER_SHARD:
                if all(name in each.artifacts for each in shards):
                    inputs[name] = [each.artifacts[name] for each in shards]
            elif name in PER_BLOCK:
                inputs[name] = [self._artifacts[f"{name}.{block}"] for block in range(self._blocks())]
            elif name in self._artifacts:
                inputs[name] = [self._artifacts[name]]
        settings = self._settings_of(stage)
        if stage in PER_BLOCK:
            settings |= {"block": number, "blocks": self._blocks()}
        if stage in JOINING:
            settings["dropped"] = [list(shard.dropped) for shard in shards]
        return Task(self._root, stage, inputs, settings)

    def _settings_of(self, stage: str) -> dict[str, Any]:
        """Only what a stage reads, so that changing one setting repeats no other stage."""
        chosen, edits, refresh = self._settings, self._edits, self._start.refresh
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
                # A patch cannot estimate a vector, and its papers are few.
                return {"share": 1.0 if refresh.documents_since else chosen.encoded_share(self._documents())}
            case "merges":
                return {"concept_edits": self._up_to_last_merge()}
            case "recent":
                return {"edits": [[edit.action, *edit.arguments] for edit in self._later_edits().edits]}
            case "corpus":
                return edits.of_concepts()
            case "topics":
                last = AtlasFolder(self._root).latest()
                return edits.of_topics() | topic_numbers(self._artifacts["topic_model"], last)
            case "concept_relations":
                return relations | dependency_settings(edits, Corpus(self._artifacts["corpus"]))
            case "concept_terms" | "topic_relations":
                return relations
        return {}
