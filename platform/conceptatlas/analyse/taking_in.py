"""What newly read records do to an atlas's documents, and the account of it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from conceptatlas.analyse.changes import Changes
from conceptatlas.errors import InputError
from conceptatlas.read.identity import combining
from conceptatlas.read.identity.stored import StoredPapers
from conceptatlas.read.intake import Reading
from conceptatlas.read.records import Intake
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.controls import one_line
from conceptatlas.store.documents import DOCUMENT_SCHEMA, Document, documents_to_table
from conceptatlas.store.generation import Generation, Shard
from conceptatlas.store.piles import Pile
from conceptatlas.store.shards import count_documents, documents_in, dropping, live_table, write_sorted_shards

if TYPE_CHECKING:
    from conceptatlas.read.identity.bulk import Loners

log = logging.getLogger("conceptatlas")

_WAITING = "waiting"
_NAMED_AT_MOST = 10
_ARRIVALS_KEPT = 50
_FIELDS = [each.name for each in fields(Document) if each.name != "other_ids"]


@dataclass(frozen=True)
class TakenIn:
    changes: Changes
    # The earlier ones, without what is outdated.
    shards: tuple[Shard, ...]
    # The new and the changed ones, and the ids whose stored form is outdated.
    changed: list[Document]
    outdated: set[str]
    # Citations and fields whose paper has not come yet.
    waiting: list[Document]
    # More new ones, of a large input to an empty atlas.
    loners: "Loners | None" = None
    # The ids of those that join an atlas's earlier papers. Of a book, only its first section is news.
    arrivals: tuple[str, ...] = ()

    def with_waiting(self, root: Path, generation: Generation) -> Generation:
        artifacts = {name: each for name, each in generation.artifacts.items() if name != _WAITING}
        if self.waiting:
            outputs = {"documents.parquet": documents_to_table(self.waiting)}
            artifacts[_WAITING] = write_artifact(root, lambda digest: f"documents/{digest}", outputs)
        arrivals = (*self.arrivals, *generation.arrivals)[:_ARRIVALS_KEPT]
        return replace(generation, artifacts=artifacts, arrivals=arrivals)

    def write_all(self, root: Path) -> tuple[Shard, ...]:
        """Every document of the atlas, in the shards that a first build of them would have."""
        pile = Pile(DOCUMENT_SCHEMA, map(live_table, self.shards))
        for start in range(0, len(self.changed), 1000):
            pile.add(documents_to_table(self.changed[start : start + 1000]))
        if not self.loners:
            return write_sorted_shards(root, pile, np.arange(len(pile)))
        rows = np.append(self.loners.rows, len(self.loners.pile) + np.arange(len(pile)))
        return write_sorted_shards(root, self.loners.pile.followed_by(pile), rows)


def taken_in(generation: Generation | None, reading: Reading | None, replacing: bool = False) -> TakenIn:
    shards, waiting = generation.shards if generation else (), _waiting_in(generation)
    if reading is None:
        return TakenIn(Changes(documents=count_documents(shards)), shards, [], set(), waiting)
    intake, loners = reading
    if loners and (waiting or count_documents(shards)):
        intake, loners = loners.joined_to(intake, shards), None
    stored = StoredPapers(shards, intake, waiting)
    documents, before = stored.taking_in(replacing=replacing), stored.found
    apart = len(loners.rows) if loners else 0
    if not (total := stored.count - len(before) + len(documents) + apart):
        raise InputError("The sources hold citations or fields, but no papers. Name the papers' files too.")
    waiting = _with_unplaced(documents, intake, combining.fill(documents, waiting))
    changed = [new for new in documents if (old := before.get(new.id)) is not new and old != new]
    gone = before.keys() - {document.id for document in documents}
    altered = {
        new.id: names for new in changed if new.id in before and (names := _altered(before[new.id], new))
    }
    added = [new for new in changed if new.id not in before]
    _tell(logging.INFO, (f"Changed {name}: {', '.join(each)}." for name, each in altered.items()))
    _tell(logging.WARNING, _displaced(added, before))
    _tell(logging.WARNING, _unused(documents, intake))
    changes = Changes(
        added=len(added) + apart,
        replaced=len(altered),
        removed=len(gone),
        documents=total,
        read=intake.read,
        merged=intake.merged,
        skipped=intake.skipped,
    )
    outdated = gone | {new.id for new in changed}
    arrivals = tuple(new.id for new in added if stored.count and (not new.book or new.position == 1))
    return TakenIn(changes, stored.dropping(outdated), changed, outdated, waiting, loners, arrivals)


def revised(generation: Generation, changed: Sequence[Document]) -> TakenIn:
    """Documents that stand as they are given, as those of `enrich`. What waited for them applies."""
    documents = list(changed)
    waiting = combining.fill(documents, _waiting_in(generation))
    ids = {each.id for each in documents}
    return TakenIn(Changes(), dropping(generation.shards, ids), documents, ids, waiting)


def _waiting_in(generation: Generation | None) -> list[Document]:
    stored = generation.artifacts.get(_WAITING) if generation else None
    return documents_in(stored) if stored else []


def _with_unplaced(documents: list[Document], intake: Intake, waiting: list[Document]) -> list[Document]:
    new = [*intake.fillings, *combining.as_fillings(intake.citations)]
    new = [
        each for each, place in zip(new, combining.places_of(documents, new), strict=True) if place is None
    ]
    if ids := sorted({each.id for each in new}):
        log.warning(
            f"The atlas does not hold {len(ids):,} of the papers whose citations or fields were given, such as "
            f"{one_line(ids[0])}. These are kept, and apply once the paper is added."
        )
    by_id: dict[str, Document] = {}
    for each in (*waiting, *new):
        by_id[each.id] = combining.filled(by_id[each.id], each) if each.id in by_id else each
    return [by_id[name] for name in sorted(by_id)]


def _altered(old: Document, new: Document) -> list[str]:
    return [name for name in _FIELDS if getattr(old, name) != getattr(new, name)]


def _displaced(added: Sequence[Document], before: dict[str, Document]) -> Iterable[str]:
    return (
        f"The id {key} belongs to another paper, so this one is {new.id}: {new.title[:80]!r}. "
        "`conceptatlas add --replace` gives it the id, in the other's place."
        for new in added
        for key in new.other_ids
        if key in before and new.id.startswith(f"{key}-")
    )


def _unused(documents: Sequence[Document], intake: Intake) -> Iterable[str]:
    """What records without a title say, where their paper already says otherwise."""
    partial = [*intake.fillings, *(each for each in intake.documents if not each.title)]
    for record, place in zip(partial, combining.places_of(documents, partial), strict=True):
        if (
            place is not None
            and documents[place].title
            and (names := combining.disputed(documents[place], record))
        ):
            yield f"{record.id} keeps its {', '.join(names)}. `conceptatlas add --replace` overwrites them."


def _tell(level: int, messages: Iterable[str]) -> None:
    lines = list(messages)
    for line in lines[:_NAMED_AT_MOST]:
        log.log(level, one_line(line))
    if len(lines) > _NAMED_AT_MOST:
        log.log(level, f"... and so for {len(lines) - _NAMED_AT_MOST:,} more.")
