"""The small records that many answers share, and the way from a graph's rows to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


@dataclass(frozen=True)
class Named:
    id: str
    name: str


@dataclass(frozen=True)
class Weighted:
    id: str
    name: str
    weight: float


@dataclass(frozen=True)
class Counted:
    """`documents` counts the papers behind it."""

    id: str
    name: str
    documents: int


@dataclass(frozen=True)
class YearCount:
    year: int
    documents: int


@dataclass(frozen=True)
class Dependency:
    """The other end of a DEPENDS_ON edge. `reason` is the edge's evidence."""

    id: str
    name: str
    weight: float
    method: str
    reason: str


@dataclass(frozen=True)
class Relatives:
    """The strongest few of each relation other than dependency."""

    broader: list[Weighted]
    narrower: list[Weighted]
    similar: list[Weighted]
    correlated: list[Weighted]


@dataclass(frozen=True)
class Work:
    """What the references say of it; the rest is empty. `cited_by` counts the atlas's documents that cite it."""

    id: str
    title: str
    year: int | None
    authors: list[str]
    doi: str
    url: str
    cited_by: int


def records(kind: type[Record], rows: Iterable[Mapping[str, Any]]) -> list[Record]:
    """A row may have more columns than the record has fields."""
    names = [field.name for field in fields(kind)]
    return [kind(*(row[name] for name in names)) for row in rows]
