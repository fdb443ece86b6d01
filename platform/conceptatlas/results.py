"""What the atlas answers with. Each is plain data, and `dataclasses.asdict` gives its JSON form."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prerequisite:
    id: str
    name: str
    weight: float
    reason: str
    method: str


@dataclass(frozen=True)
class Topic:
    id: str
    name: str
    phrases: tuple[str, ...]
    coherence: float
    level: float
    documents: int


@dataclass(frozen=True)
class Changes:
    """What a command did to the documents."""

    # Records in the sources: read in all, merged into another, and left out as broken.
    read: int = 0
    merged: int = 0
    skipped: int = 0
    added: int = 0
    replaced: int = 0
    removed: int = 0
    documents: int = 0  # in the atlas afterwards
