"""A list while it is planned: steps that hold rows, and what the reader may still be given."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.results import StepKind
from conceptatlas_ml.papers.naming_cues import NAMED
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.papers.timeline import last_year


@dataclass
class Draft:
    name: str
    concept: str | None
    kind: StepKind
    reason: str
    # The papers' rows in reading order, each with why it is there, if not for its rank.
    picks: dict[int, str] = field(default_factory=dict)
    needed_for: tuple[int, ...] = ()
    theme: str = ""


class Shelf:
    """Hands out each paper once, and none that is too late, retracted, a notice, or read already."""

    def __init__(self, library: Library, until: int | None, read: list[int]) -> None:
        self._snapshot, self.read, self.taken = library.snapshot, read, list(read)
        self.pinned: set[int] = set()
        # A lesson has no year, and is no result that could come too early.
        self.allowed = library.papers.visible(last_year(until)) | (library.papers.roles == Role.LESSON)
        self.allowed[read] = False

    def take(self, rows: Iterable[int]) -> None:
        self.taken += rows
        self.allowed[self.taken] = False

    def ban(self, concepts: Iterable[str]) -> None:
        """Puts away what the lecturer banned from these concepts."""
        for concept in concepts:
            self.allowed[self._rows(self._snapshot.choices(concept)[1])] = False

    def titles(self, rows: list[int]) -> dict[int, str]:
        """Of those that the graph has, and does not call retracted."""
        ids = dict(zip(facts.ids_of(self._snapshot, "documents", rows), rows, strict=True))
        found = self._snapshot.rows("titles", ids=list(ids)) if ids else []
        return {ids[each["id"]]: str(each["title"] or "") for each in found if not each["retracted"]}

    def texts_for(self, concept: str, name: str) -> dict[int, str]:
        """What the lecturer pinned to a concept, the best text that teaches it, and the paper that introduced it."""
        pins, banned = self._snapshot.choices(concept)
        pinned = [row for row in self._rows(pins) if self.allowed[row] and self.titles([row])]
        self.pinned.update(pinned)
        best: dict[bool, tuple[int, str]] = {}
        for each in self._snapshot.rows("concept_texts", id=concept):
            is_open = each["teaches"] not in best and each["id"] not in banned and not each["retracted"]
            if is_open and (rows := self._rows([each["id"]])) and self.allowed[rows[0]]:
                if not each["teaches"]:
                    purpose = (
                        "Introduced {}." if each["weight"] >= NAMED else "Work on {} cites it as a source."
                    )
                else:
                    is_overview = each["role"] in (role.label for role in OVERVIEWS)
                    purpose = f"A {each['role']} of {{}}." if is_overview else "Teaches {}."
                best[each["teaches"]] = rows[0], purpose.format(name)
        texts = dict.fromkeys(pinned, f"Pinned to {name} by an edit.")
        for _, (row, purpose) in sorted(best.items(), reverse=True):
            texts.setdefault(row, purpose)
        return texts

    def _rows(self, ids: Iterable[str]) -> list[int]:
        return [row for row in facts.rows_of(self._snapshot, "documents", list(ids)).tolist() if row >= 0]
