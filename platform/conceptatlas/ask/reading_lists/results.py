"""A reading list as plain data. `dataclasses.asdict` gives its JSON form."""

from dataclasses import dataclass
from typing import ClassVar, Literal

StepKind = Literal["prerequisite", "subject", "start"]


@dataclass(frozen=True)
class Step:
    """One thing to learn. Its papers are the entries whose `step` is its `number`."""

    number: int
    # The concept's id, or None for a subject that is no single concept: keywords, a sentence, a paper.
    concept: str | None
    name: str
    # A path begins with a `start`, which the reader knows already and which has no papers.
    kind: StepKind
    reason: str
    # The numbers of the later steps that build on this one.
    needed_for: tuple[int, ...] = ()
    # A sentence of the corpus that says what the concept is.
    definition: str = ""
    # A subject has several steps. This names each after the first: a sub-theme, or the frontier.
    theme: str = ""


@dataclass(frozen=True)
class Entry:
    # A type that one answer holds twice loses that answer's settings in the OpenAPI document.
    __pydantic_config__: ClassVar = {"json_schema_serialization_defaults_required": True}

    id: str
    title: str
    year: int | None
    reason: str
    step: int
    authors: tuple[str, ...] = ()
    venue: str = ""
    booktitle: str = ""
    url: str = ""
    doi: str = ""
    role: str = ""
    level: float | None = None
    abstract: str = ""
    pages: str = ""
    # For a lesson: its book, and about how long it takes.
    book: str = ""
    minutes: int | None = None


@dataclass(frozen=True)
class Absent:
    """A work that belongs in a step, and that the atlas does not hold."""

    id: str
    title: str
    year: int | None
    reason: str
    step: int
    authors: tuple[str, ...] = ()
    url: str = ""
    doi: str = ""


@dataclass(frozen=True)
class ReadingList:
    query: str
    # Both in reading order.
    steps: tuple[Step, ...]
    entries: tuple[Entry, ...]
    # What the reader should know about the list, such as words of the query that no paper uses.
    notes: tuple[str, ...] = ()
    missing: tuple[Absent, ...] = ()

    def entries_of(self, step: Step) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.step == step.number)

    def missing_from(self, step: Step) -> tuple[Absent, ...]:
        return tuple(work for work in self.missing if work.step == step.number)
