"""What a search answers with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MatchedLink:
    """A link of a hit's map between two concepts that matched. `phrase` joins them in the text."""

    source: str
    target: str
    phrase: str


@dataclass(frozen=True)
class Hit:
    """`concepts` names those of the paper that matched, the query's own first. A score only orders hits."""

    id: str
    title: str
    year: int | None
    score: float
    concepts: tuple[str, ...]
    links: tuple[MatchedLink, ...]
    authors: tuple[str, ...]
    venue: str
    url: str
    # A lesson's book.
    book: str = ""


@dataclass(frozen=True)
class WeightedConcept:
    """A concept of an expanded query: one that the query names, or one from the maps of its best hits."""

    id: str
    name: str
    weight: float
    in_query: bool
