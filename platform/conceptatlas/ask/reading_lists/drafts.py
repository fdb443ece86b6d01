"""A list while it is planned: steps that hold rows, and what the reader may still be given."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.results import StepKind
from conceptatlas_graphdb.graph import Row
from conceptatlas_ml.papers.naming_cues import NAMED
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.papers.teaching import IN_FULL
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
    # The same as `picks`, for works that the atlas lacks.
    absent: dict[int, str] = field(default_factory=dict)


class Shelf:
    """Hands out each paper once, and none that is too late, retracted, a notice, or read already."""

    def __init__(self, library: Library, until: int | None, read: list[int]) -> None:
        self._snapshot, self.read, self.taken = library.snapshot, read, list(read)
        self.pinned: set[int] = set()
        # The concepts that something which the reader has already teaches.
        self.covered: set[str] = set()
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

    def texts_for(self, concept: str, name: str, *, or_in_part: bool = False) -> dict[int, str]:
        """What the lecturer pinned to a concept, the best text that teaches it, and the paper that introduced it."""
        pins, banned = self._snapshot.choices(concept)
        pinned = [row for row in self._rows(pins) if self.allowed[row] and self.titles([row])]
        self.pinned.update(pinned)
        best: dict[bool, tuple[int, Row]] = {}
        for each in self._snapshot.rows("concept_texts", id=concept):
            is_open = each["teaches"] not in best and each["id"] not in banned and not each["retracted"]
            for row in self._rows([each["id"]] if is_open else []):
                if self.allowed[row]:
                    best[each["teaches"]] = row, each
                elif row in self.taken:
                    self.covered.add(concept)
        texts = dict.fromkeys(pinned, f"Pinned to {name} by an edit.")
        for teaches, (row, edge) in sorted(best.items(), reverse=True):
            if not teaches:
                is_named = edge["weight"] >= NAMED
                texts.setdefault(
                    row, f"Introduced {name}." if is_named else f"Work on {name} cites it as a source."
                )
            elif edge["weight"] >= IN_FULL:
                is_overview = edge["role"] in (role.label for role in OVERVIEWS)
                texts.setdefault(row, f"A {edge['role']} of {name}." if is_overview else f"Teaches {name}.")
            elif or_in_part and not pinned:
                texts[row] = f"Teaches {name}, among other things."
        return texts

    def _rows(self, ids: Iterable[str]) -> list[int]:
        return [row for row in facts.rows_of(self._snapshot, "documents", list(ids)).tolist() if row >= 0]
