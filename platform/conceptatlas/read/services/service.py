"""What `fetch` and `enrich` need of a service, and the form of its answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, ClassVar, NamedTuple, TypeVar

from conceptatlas.errors import ServiceError
from conceptatlas.read.formats.bibliographic import Description
from conceptatlas.read.formats.json_values import Object, WrongTypeError
from conceptatlas.read.services.connection import Connection, Terms
from conceptatlas.read.services.journal import Journal
from conceptatlas.store.documents import Document

Item = TypeVar("Item")

_EMPTY = Document("")
_ARXIV = re.compile(r"(?i)(?:arxiv\.org/(?:abs|pdf)/|10\.48550/arxiv\.)(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})")
_PUBMED = re.compile(r"pubmed\.ncbi\.nlm\.nih\.gov/(\d+)")


class Found(NamedTuple):
    """A service's record. The document's id is the service's, and so are its references, where it has ids."""

    document: Document
    anthology_id: str = ""
    # How many references the service has, which have to be asked for.
    unlisted: int = 0

    def to_json(self) -> list[Any]:
        return [stated_fields(self.document), self.anthology_id, self.unlisted]

    @staticmethod
    def from_json(stored: Sequence[Any]) -> "Found":
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored[0].items()
        }
        return Found(Document(**values), *stored[1:])


class Page(NamedTuple):
    found: list[Found]
    total: int
    next: str | None


class Service(ABC):
    terms: ClassVar[Terms]
    # Finds the service's id of a work in a reference or an address.
    id_pattern: ClassVar[re.Pattern[str]]

    def __init__(self) -> None:
        self.connection = Connection(self.terms)

    @abstractmethod
    def keys(self, paper: Document) -> list[str]:
        """The ways to ask for this paper by an id, surest first."""

    @abstractmethod
    def look_up(self, keys: Sequence[str], *, briefly: bool = False) -> Iterator[dict[str, Found | None]]:
        """The answers to the keys, one request's at a time. `briefly` asks only for what a reference says."""

    @abstractmethod
    def by_title(self, paper: Document) -> list[Found]:
        """Candidates, of which none need be the paper."""

    @abstractmethod
    def search(self, query: str, since: int | None, limit: int, place: str | None) -> Page:
        """The page at `place`, which is the `next` of the page before."""

    @abstractmethod
    def address_of(self, identifier: str) -> str: ...

    def references(
        self, papers: Mapping[str, Found], journal: Journal
    ) -> Iterator[tuple[str, Sequence[str]]]:
        """Each paper's whole list."""
        return ((paper, found.document.references) for paper, found in papers.items())

    def id_in(self, text: str) -> str:
        match = self.id_pattern.search(text)
        return match[1] if match else ""

    def id_of(self, paper: Document) -> str:
        return next(filter(None, map(self.id_in, (paper.id, *paper.other_ids, paper.url))), "")

    def shaped(self, value: Any, kind: type[Item]) -> Item:
        if not isinstance(value, kind):
            raise ServiceError(f"{self.connection.address} does not answer as {self.terms.title} does.")
        return value


def document_of(record: Any, describe: Callable[[Object], Description]) -> Document | None:
    """As the same record would be read from a file. None if it is no record, or a broken one."""
    try:
        return describe(record).document() if isinstance(record, dict) else None
    except WrongTypeError:
        return None


def stated_fields(document: Document) -> dict[str, Any]:
    values = ((field.name, getattr(document, field.name)) for field in fields(document))
    return {name: value for name, value in values if name == "id" or value != getattr(_EMPTY, name)}


def arxiv_id(paper: Document) -> str:
    match = _ARXIV.search(f"{paper.url} {paper.doi}")
    return match[1] if match else ""


def pubmed_id(paper: Document) -> str:
    match = _PUBMED.search(paper.url)
    return match[1] if match else ""


def batches(
    items: Iterable[Item], most: int, room: int = 0, size: Callable[[Item], int] = lambda _: 0
) -> Iterator[list[Item]]:
    """At most `most` items each, whose sizes add up to at most `room`."""
    batch: list[Item] = []
    used = 0
    for item in items:
        if batch and (len(batch) == most or used + size(item) > room):
            yield batch
            batch, used = [], 0
        batch.append(item)
        used += size(item)
    if batch:
        yield batch
