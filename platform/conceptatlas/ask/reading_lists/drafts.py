"""A list while it is planned: steps that hold rows, and what the reader may still be given."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.results import StepKind
from conceptatlas_ml.papers.naming_cues import NAMED
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import last_year


@dataclass
class Draft:
    name: str
    concept: int | None
    kind: StepKind
    reason: str
    # The papers' rows in reading order, each with why it is there, if not for its rank.
    picks: dict[int, str] = field(default_factory=dict)
    needed_for: tuple[int, ...] = ()
    theme: str = ""


class Shelf:
    """Hands out each paper once, and none that is too late, retracted, a notice, or read already."""

    def __init__(self, library: Library, until: int | None, read: list[int]) -> None:
        self._library, self.read, self.taken = library, read, list(read)
        self.pinned: set[int] = set()
        # A lesson has no year, and is no result that could come too early.
        self.allowed = library.papers.visible(last_year(until)) | (library.papers.roles == Role.LESSON)
        self.allowed &= ~library.snapshot.corpus.array("documents", "retracted")
        self.allowed[read] = False

    def take(self, row: int) -> None:
        self.allowed[row] = False
        self.taken.append(row)

    def banned(self, concept: int) -> list[int]:
        return self._rows(self._library.snapshot.choices(self._library.text("concepts", "id", concept))[1])

    def texts_for(self, concept: int) -> dict[int, str]:
        """What the lecturer pinned to a concept, the best text that teaches it, and the paper that introduced it."""
        library, identifier = self._library, self._library.text("concepts", "id", concept)
        name, (pinned, banned) = (
            library.text("concepts", "name", concept),
            library.snapshot.choices(identifier),
        )
        texts = {row: f"Pinned to {name} by an edit." for row in self._rows(pinned) if self.allowed[row]}
        self.pinned |= texts.keys()
        for query in ("concept_teachers", "concept_introducers"):
            for each in library.snapshot.rows(query, id=identifier):
                if each["id"] not in banned and self.allowed[row := library.row("documents", each["id"])]:
                    role = Role(library.papers.roles[row])
                    teaches = f"Teaches {name}." if role == Role.LESSON else f"A {role.label} of {name}."
                    origin = (
                        f"Introduced {name}."
                        if each["weight"] >= NAMED
                        else f"Work on {name} cites it as a source."
                    )
                    texts.setdefault(row, teaches if query == "concept_teachers" else origin)
                    break
        return texts

    def _rows(self, ids: Iterable[str]) -> list[int]:
        rows = (self._library.snapshot.corpus.row_of("documents", each) for each in ids)
        return [row for row in rows if row is not None]
