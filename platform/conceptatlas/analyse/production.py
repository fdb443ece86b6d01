"""From the user's data to the next generation: run the stages, switch, publish. It needs the writer's lock."""

import contextlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from conceptatlas.analyse import drift
from conceptatlas.analyse.embedded_file import logged_change
from conceptatlas.analyse.plan import Plan
from conceptatlas.analyse.runners.local_runner import InlineRunner, ProcessRunner, available_cores
from conceptatlas.analyse.runners.memory import release_memory
from conceptatlas.analyse.runners.scheduler import Runner, Scheduler
from conceptatlas.analyse.stages import APPLY, EMBED, GRAPH, MODELS, PATCH, REFIT_TOPICS, REFRESH
from conceptatlas.analyse.task import Task
from conceptatlas.errors import ServiceError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.edits.file import Edits, read_edits, write_edits
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.generation import Generation, Refresh, Shard
from conceptatlas.store.graph_access import PUBLISH_LOCK, connect_neo4j, graph_errors, note_publish
from conceptatlas.store.progress import Progress

log = logging.getLogger("conceptatlas")

Steps = Sequence[Sequence[str]]

# Up to this size of stored documents, starting worker processes takes longer than they save.
INLINE_BYTES = 1_000_000


@dataclass(frozen=True)
class Production:
    folder: AtlasFolder
    graph: str | None
    broker: str | None
    workers: int | None
    progress: Progress

    def learn(
        self, start: Generation, steps: Steps, text_vectors: bool, vectors_may_follow: bool = False
    ) -> None:
        # They need nothing but the documents, so they fill the cores that a single task leaves idle.
        spare = self._plan(start, None).tasks("text_vectors") if text_vectors else []
        with self._scheduler(start.shards, spare) as scheduler:
            self._refresh(start, steps, None, scheduler, text_vectors, vectors_may_follow)

    def change(
        self, start: Generation, edits: Edits | None = None, *, refresh: bool, erasing: bool = False
    ) -> None:
        """With the models as they are. `edits` are new ones, which are stored once they have worked."""
        vectors, before = start.has_text_vectors, start.refresh
        in_force = tuple(map(str, (edits or read_edits(self.folder.path)).derived))
        start = replace(start, refresh=replace(before, edits_since=len(in_force) - len(before.edits)))
        refresh |= erasing or in_force[: len(before.edits)] != before.edits
        refresh |= drift.needs_refresh(start, Corpus(start.artifacts["corpus"]).summary["documents"])
        # Such as after a change that was made without the encoder.
        refresh |= vectors and "text_index" not in start.artifacts
        if not refresh:
            with self._scheduler(
                [each for each in start.shards if "maps" not in each.artifacts]
            ) as scheduler:
                start = self._run(start, APPLY, edits, scheduler)
                if not drift.misfit(start) and self._patch(start, edits, scheduler):
                    return
        # It loads the lexicon's code, which a patch does without.
        from conceptatlas.analyse.erasing import erased

        start = erased(start, from_every_shard=erasing)
        with self._scheduler(start.shards) as scheduler:
            start, steps = self._with_topics_that_fit(self._run(start, APPLY, edits, scheduler))
            self._refresh(start, steps, edits, scheduler, vectors, vectors_may_follow=True)

    def publish(self) -> int:
        with self._scheduler(self.folder.current().shards) as scheduler, self.folder.holding(PUBLISH_LOCK):
            written = self._publish(scheduler)
        self.folder.tidy()
        return written

    def _patch(self, start: Generation, edits: Edits | None, scheduler: Scheduler) -> bool:
        """False if the change turns out to touch most documents, as the first citation does."""
        plan = self._plan(
            replace(start, artifacts=_without(start.artifacts, *PATCH, "embedded_graph")), edits
        )
        if start.has_text_vectors:
            _embed(plan, EMBED[:1], scheduler)
        plan.run(plan.patch_steps(), scheduler)
        corpus = Corpus.of(plan.generation().artifacts)
        if 2 * len(corpus.layers.changed("documents")) > corpus.summary["documents"]:
            return False
        generation = plan.generation()
        if not self.graph and (logged := logged_change(self.folder, generation)):
            plan = self._plan(
                replace(generation, artifacts={**generation.artifacts, "embedded_graph": logged}), edits
            )
        self._switch(plan, edits, scheduler)
        self.folder.tidy()
        return True

    def _refresh(
        self,
        start: Generation,
        steps: Steps,
        edits: Edits | None,
        scheduler: Scheduler,
        text_vectors: bool,
        vectors_may_follow: bool,
    ) -> None:
        in_force = tuple(map(str, (edits or read_edits(self.folder.path)).derived))
        kept = {name: each for name, each in start.artifacts.items() if name in MODELS or not each.is_derived}
        plan = self._plan(replace(start, artifacts=kept, refresh=Refresh(len(start.shards), in_force)), edits)
        unembedded = sum("text_vectors" not in shard.artifacts for shard in start.shards)
        follow = text_vectors and vectors_may_follow and unembedded > 1
        plan.run((*steps, *REFRESH), scheduler)
        if text_vectors and not follow:
            _embed(plan, EMBED, scheduler)
        self._switch(plan, edits, scheduler)
        if follow:
            log.info("The atlas is ready for questions. Text vectors, which improve search, follow.")
            _embed(plan, EMBED, scheduler)
            self.folder.commit(plan.generation())
        self.folder.tidy()

    def _switch(self, plan: Plan, edits: Edits | None, scheduler: Scheduler) -> None:
        if not self.graph and "embedded_graph" not in plan.generation().artifacts:
            plan.run(GRAPH, scheduler)
        if edits:
            write_edits(self.folder.path, edits)
        with self.folder.holding(PUBLISH_LOCK):
            self.folder.commit(plan.generation())
            self._publish(scheduler)

    def _publish(self, scheduler: Scheduler) -> int:
        if (self.folder.path / "neo4j").exists():
            from conceptatlas.analyse.local_neo4j import LocalNeo4j

            LocalNeo4j(self.folder).keep_up()
        if not self.graph:
            return 0
        from conceptatlas.analyse.publishing import Publication

        note_publish(self.folder, self.graph)
        with graph_errors(), contextlib.closing(connect_neo4j(self.graph, self.folder.path)) as graph:
            return Publication(self.folder, graph).write(scheduler)

    def _with_topics_that_fit(self, start: Generation) -> tuple[Generation, Steps]:
        if not (misfit := drift.misfit(start)):
            return start, ()
        start = replace(start, changed_since_topics=0)
        if (self.folder.path / "judgments.jsonl").exists():
            log.warning(f"{misfit} They stay, as they have been judged. `conceptatlas build` fits new ones.")
            return start, ()
        log.info(f"{misfit} Fitting them again.")
        shards = (replace(shard, artifacts=_without(shard.artifacts, "mixtures")) for shard in start.shards)
        return replace(start, shards=tuple(shards)), REFIT_TOPICS

    def _run(self, start: Generation, steps: Steps, edits: Edits | None, scheduler: Scheduler) -> Generation:
        plan = self._plan(start, edits)
        plan.run(steps, scheduler)
        return plan.generation()

    def _plan(self, start: Generation, edits: Edits | None) -> Plan:
        return Plan(self.folder.path, start, edits or read_edits(self.folder.path))

    @contextlib.contextmanager
    def _scheduler(self, shards: Sequence[Shard], spare: Sequence[Task] = ()) -> Iterator[Scheduler]:
        """For work on these shards."""
        runner: Runner
        is_large = sum(shard.artifacts["documents"].size() for shard in shards) > INLINE_BYTES
        if is_large:
            release_memory()
        workers = self.workers or (min(available_cores(), len(shards)) if is_large else 1)
        if self.broker:
            from conceptatlas.analyse.runners.celery_runner import CeleryRunner

            runner = CeleryRunner(self.broker, self.folder.manifest().id)
        else:
            runner = ProcessRunner(workers, spare) if workers > 1 else InlineRunner()
        with contextlib.closing(runner):
            yield Scheduler(runner, self.progress)


def _without(artifacts: Mapping[str, Artifact], *stages: str) -> dict[str, Artifact]:
    return {name: each for name, each in artifacts.items() if name not in stages}


def _embed(plan: Plan, steps: Steps, scheduler: Scheduler) -> None:
    try:
        plan.run(steps, scheduler)
    except ServiceError as error:
        log.warning(f"{error} Search works without text vectors; `conceptatlas build` adds them later.")
