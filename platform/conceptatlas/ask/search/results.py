"""What a search answers with."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MatchedLink:
    """A link of a hit's map between two concepts that matched. `phrase` joins them in the text."""

    source: str
    target: str
    phrase: str
    relation: str | None = None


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
    # The sentence that says most of the query; and where no sentence does, why the paper is a hit.
    snippet: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Count:
    """A person or a concept, and its number of papers."""

    id: str
    name: str
    documents: int


@dataclass(frozen=True)
class SearchSummary:
    # How the query was read, such as a typo that was mended.
    notes: tuple[str, ...]
    # The authors that the query names.
    people: tuple[Count, ...]
    # For "data sets for X" and its like: what the hits' typed links name.
    answers: tuple[Count, ...]
    # Of so many best hits, how many use each task, method, data and metric.
    counted: int
    counts: dict[str, tuple[Count, ...]]


@dataclass(frozen=True)
class WeightedConcept:
    """A concept of an expanded query: one that the query names, or one from the maps of its best hits."""

    id: str
    name: str
    weight: float
    in_query: bool
