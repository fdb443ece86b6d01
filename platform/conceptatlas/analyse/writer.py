"""Every change to an atlas: check it, take the lock, and say what the next generation starts from.

The readers are imported where they are needed, since they take as long to load as an edit takes.
"""

import contextlib
import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from conceptatlas.analyse.added_papers import added_papers
from conceptatlas.analyse.changes import Changes
from conceptatlas.analyse.corenlp.jars import jar_folder
from conceptatlas.analyse.drift import build_advice
from conceptatlas.analyse.edit_checks import checked_edit
from conceptatlas.analyse.examples import examples_in, refuse_own_papers
from conceptatlas.analyse.job_record import erase_from_jobs
from conceptatlas.analyse.models.devices import usable_device
from conceptatlas.analyse.production import Production
from conceptatlas.analyse.runners.local_runner import available_cores
from conceptatlas.analyse.stages import LEARN
from conceptatlas.analyse.upgrading import check_writable, topics_in_use
from conceptatlas.analyse.user_files import FILES, Files, check_files, kept_files
from conceptatlas.errors import InputError
from conceptatlas.read.options import PLAINLY, ReadOptions, Sources, listed
from conceptatlas.read.services.results import Enrichment
from conceptatlas.settings import BuildSettings
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.documents import Document
from conceptatlas.store.edits.file import Edit, Edits, read_edits, write_edits
from conceptatlas.store.files import digest_of
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.generation import Generation, Shard
from conceptatlas.store.graph_access import (
    check_holds_no_other_atlas,
    connect_neo4j,
    graph_errors,
    published_to,
)
from conceptatlas.store.names import Names
from conceptatlas.store.progress import Progress, no_progress
from conceptatlas.store.shards import count_documents, dropping, live_ids, read_documents, write_shards
from conceptatlas.store.snapshot import Snapshots

if TYPE_CHECKING:
    from conceptatlas.read.intake import Reading

log = logging.getLogger("conceptatlas")


@dataclass(frozen=True)
class Writer:
    folder: AtlasFolder
    graph: str | None = None
    broker: str | None = None
    workers: int | None = None
    progress: Progress = no_progress

    def build(
        self,
        sources: Sources,
        choices: Mapping[str, Any],
        reading: ReadOptions = PLAINLY,
        is_demo: bool = False,
    ) -> Changes:
        """Learn the models from the stored documents and the new ones."""
        from conceptatlas.analyse.taking_in import taken_in

        sources, choices = listed(sources), dict(choices)
        files = {f"{name}_file": choices.pop(name, None) for name in FILES}
        self.folder.check_usable()
        has_input = bool(sources or reading.books)
        if not has_input and self.folder.latest() is None:
            raise InputError(
                f"{self.folder.path} holds no documents yet. Name the files or folders to build it from."
            )
        usable_device(BuildSettings().changed(choices).device, is_needed=False)
        check_files(files)
        if (
            choices.get("parser") == "corenlp" and not self.broker
        ):  # With a broker, it is the workers who parse.
            jar_folder()
        self._check_services()
        intake = self._read(sources, reading) if has_input else None
        with self._leaving_no_trace_of_bad_input(), self.folder.writing():
            latest = self.folder.latest()
            examples = examples_in(latest)
            if latest and examples and has_input:
                latest = replace(latest, shards=dropping(latest.shards, examples))
            if latest and is_demo:
                refuse_own_papers(self.folder.path, latest.shards)
            taken = taken_in(latest, intake)
            del intake  # In a rebuild, the stored documents need its memory.
            shards, changes = (
                taken.write_all(self.folder.path),
                taken.changes,
            )
            if is_demo:
                examples = {name for shard in shards for name in live_ids(shard)}
            elif latest and examples and has_input:
                log.info(f"The demo's {len(examples):,} example papers give way to yours.")
                latest = replace(latest, settings={**latest.settings, "text_vectors": None})
                changes, examples = replace(changes, removed=len(examples)), set()
            start = self._from_scratch(latest, shards, examples, choices, files)
            start = taken.with_waiting(self.folder.path, start)
            del taken  # The stages read the shards, and need the memory.
            self._production().learn(
                start, LEARN, start.settings["text_vectors"] is not False, vectors_may_follow=True
            )
        return changes

    def upgrade(self) -> None:
        """Derive an earlier release's atlas again from the user's data. It stays as it was until the switch."""
        if not self.folder.is_outdated():
            return
        path = self.folder.path
        check_writable(path)
        self._check_services()
        # A question must not fill a Neo4j that holds nothing yet.
        writer = (
            self if self.graph and _holds_an_atlas(self.graph, self.folder) else replace(self, graph=None)
        )
        log.warning(
            f"{path} was made by an earlier release. Upgrading it, once; that takes as long as a build."
        )
        with self.folder.writing(wait=True):  # Whoever holds the lock is most likely upgrading it too.
            old = self.folder.latest()
            if old is not None and self.folder.is_outdated():
                writer._derive_again(old)

    def add(self, sources: Sources, reading: ReadOptions = PLAINLY) -> Changes:
        from conceptatlas.analyse.taking_in import taken_in

        self._check_can_change()  # Before the files are read, which may take long and needs no lock.
        intake = self._read(sources, reading)
        with self.folder.writing():
            current = self.folder.current()
            taken = taken_in(current, intake, reading.replace)
            changes, outdated, changed = taken.changes, taken.outdated, taken.changed
            start = taken.with_waiting(self.folder.path, replace(current, shards=taken.shards))
            del intake, taken  # The stages need the memory.
            held = Corpus.of(current.artifacts)
            new = [paper for paper in changed if held.row_of("documents", paper.id) is None]
            self._change_documents(start, outdated, changed)
            changes = replace(changes, papers=added_papers(self.folder.current(), new))
        if current.examples:
            log.info(
                "The demo's example papers are still in this atlas. `conceptatlas build SOURCE...` drops them."
            )
        return changes

    def enrich(self, service: str | None = None, add_missing: int = 0, again: bool = False) -> Enrichment:
        from conceptatlas.analyse.taking_in import revised
        from conceptatlas.read.services.enriching import enrich

        with self._changing() as current:

            def store(changed: list[Document]) -> None:
                taken = revised(current, changed)
                start = taken.with_waiting(self.folder.path, replace(current, shards=taken.shards))
                self._change_documents(start, taken.outdated, taken.changed, by_user=False)

            path, documents = self.folder.path, read_documents(current.shards)
            return enrich(path, documents, store, service, add_missing, again, self.progress, current.removed)

    def remove(self, ids: Sequence[str]) -> Changes:
        """When it returns, no file of the atlas holds these papers' text."""
        from conceptatlas.read.services.journal import forget

        with self._changing() as current:
            corpus = Corpus.of(current.artifacts)
            gone = set(current.removed)
            held = {
                each
                for each in ids
                if digest_of(each) not in gone or corpus.row_of("documents", each) is not None
            }
            for identifier in sorted(held):
                Names(corpus).document(identifier)
            left = corpus.summary["documents"] - len(held)
            if not left:
                raise InputError(
                    f"That would remove every document. Delete the folder {self.folder.path} instead."
                )
            titles = corpus.column("documents", "title")
            forget(self.folder.path, [(id_, titles[corpus.row_of("documents", id_)].as_py()) for id_ in held])
            removed = tuple(sorted(gone | set(map(digest_of, held))))
            arrivals = tuple(each for each in current.arrivals if each not in held)
            start = replace(
                current, shards=dropping(current.shards, held), removed=removed, arrivals=arrivals
            )
            try:
                self._change_documents(start, held, [], erasing=True)
            finally:  # Also where Neo4j fails, after the switch.
                erase_from_jobs(self.folder.path, set(ids))
                self.folder.tidy(erasing=True)
        for other in set(published_to(self.folder)) - {self.graph}:  # No password goes to a server unasked.
            log.warning(f"Neo4j keeps its copy until you run `conceptatlas publish --graph {other}`.")
        return Changes(removed=len(held), documents=left)

    def add_edit(self, action: str, arguments: Sequence[str]) -> int:
        """The edit's number."""
        with self._changing() as current:
            edit = checked_edit(Snapshots(self.folder.path).current(), action, arguments)
            edits = read_edits(self.folder.path).adding(edit)
            self._put_in_force(current, edits, edit)
        return edits.edits[-1].number

    def undo(self, number: int) -> Edit:
        with self._changing() as current:
            edits = read_edits(self.folder.path)
            self._put_in_force(current, edits.without(number), edits.find(number))
        return edits.find(number)

    def apply_edits(self) -> None:
        with self._changing() as current:
            self._put_in_force(current, read_edits(self.folder.path))

    def publish(self) -> int:
        """The number of nodes and edges that were written or deleted."""
        if not self.graph:
            raise InputError(
                "Name the Neo4j server with --graph bolt://HOST:PORT, or set CONCEPTATLAS_GRAPH."
            )
        with self._changing():
            return self._production().publish()

    def _derive_again(self, old: Generation) -> None:
        from conceptatlas.analyse.taking_in import taken_in

        shards = taken_in(old, None).write_all(self.folder.path)
        start = self._from_scratch(old, shards, examples_in(old), {}, {})
        kept = {name: artifact for name, artifact in old.artifacts.items() if not artifact.is_derived}
        kept |= topics_in_use(self.folder.path, old)
        start = replace(start, artifacts=kept)
        steps = [[stage for stage in step if stage not in kept] for step in LEARN]
        try:
            self._production().learn(start, steps, old.has_text_vectors)
        except InputError:
            # Format 1 used the default, without a word, in place of a method that had no citations.
            method = start.settings["dependency_method"]
            if method == "default" or not self.folder.is_outdated():
                raise
            start = replace(start, settings={**start.settings, "dependency_method": "default"})
            self._production().learn(start, steps, old.has_text_vectors)
            log.warning(f"The dependency method is now default: {method} needs citations between the papers.")

    def _put_in_force(self, current: Generation, edits: Edits, changed: Edit | None = None) -> None:
        """With no edit that `changed`, the file may have changed anywhere."""
        if changed and changed.is_choice:
            write_edits(self.folder.path, edits)
        else:
            self._production().change(current, edits, refresh=changed is None)

    def _from_scratch(
        self,
        latest: Generation | None,
        shards: tuple[Shard, ...],
        examples: set[str],
        choices: Mapping[str, Any],
        files: Files,
    ) -> Generation:
        """The user's data, with nothing derived from it yet."""
        settings = BuildSettings(**(latest.settings if latest else {})).changed(choices)
        return Generation(
            asdict(settings),
            shards,
            kept_files(self.folder.path, latest, files),
            count_documents(shards),
            examples=tuple(sorted(examples)),
            arrivals=latest.arrivals if latest else (),
        )

    def _change_documents(
        self,
        current: Generation,
        ids: set[str],
        new: Sequence[Document],
        erasing: bool = False,
        by_user: bool = True,
    ) -> None:
        """`current` has dropped the documents with these ids."""
        shards = current.shards + write_shards(self.folder.path, new)
        start = replace(
            current,
            shards=shards,
            changed_since=current.changed_since + len(ids),
            changed_since_topics=current.changed_since_topics + len(ids),
            refresh=replace(current.refresh, documents_since=current.refresh.documents_since + len(ids)),
            examples=tuple(sorted(set(current.examples) - ids)) if by_user else current.examples,
        )
        # A row cannot leave a patch, and a removed paper's words must leave every file.
        is_loss = bool(ids - {document.id for document in new})
        self._production().change(start, refresh=is_loss, erasing=erasing)
        if ids and (advice := build_advice(self.folder.current())):
            log.warning(advice)

    def _read(self, sources: Sources, reading: ReadOptions) -> "Reading":
        from conceptatlas.read.intake import read_for_an_atlas

        return read_for_an_atlas(sources, reading, self.workers or available_cores(), self.progress)

    def _production(self) -> Production:
        return Production(self.folder, self.graph, self.broker, self.workers, self.progress)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Generation]:
        """Holds the lock, and gives the generation that is current under it."""
        self._check_can_change()
        with self.folder.writing():
            yield self.folder.current()

    def _check_can_change(self) -> None:
        self.upgrade()
        self.folder.current()  # Taking the lock would make an empty atlas of a mistyped path.
        self._check_services()

    def _check_services(self) -> None:
        if self.graph:
            check_holds_no_other_atlas(self.graph, self.folder)
        if self.broker:
            from conceptatlas.analyse.runners.celery_runner import check_workers_listen

            check_workers_listen(self.broker)

    @contextlib.contextmanager
    def _leaving_no_trace_of_bad_input(self) -> Iterator[None]:
        existed = self.folder.path.exists()
        try:
            yield
        except InputError:
            if not existed and self.folder.latest() is None:
                shutil.rmtree(self.folder.path, ignore_errors=True)
            raise


def _holds_an_atlas(address: str, folder: AtlasFolder) -> bool:
    with graph_errors(), contextlib.closing(connect_neo4j(address, folder.path)) as graph:
        return graph.marker() is not None
