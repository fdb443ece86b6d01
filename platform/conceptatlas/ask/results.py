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
