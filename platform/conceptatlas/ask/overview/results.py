"""An overview and trends as plain data. `dataclasses.asdict` gives their JSON form."""

from dataclasses import dataclass

from conceptatlas.ask.browse.records import Named, Work
from conceptatlas.ask.reading_lists.results import Entry

SIZE, MAX_SIZE = 5, 50
MOST_CONCEPTS, MOST_CHANGES = 8, 100


@dataclass(frozen=True)
class Period:
    """Both years are in it."""

    first: int
    last: int
    documents: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True)
class Change:
    """The shares of the earlier and of the recent papers that use a concept. `documents` counts its uses in both."""

    id: str
    name: str
    kind: str
    before: float
    after: float
    documents: int


@dataclass(frozen=True)
class Replacement:
    """The shares are of the task's papers."""

    task: Named
    earlier: Period
    recent: Period
    old: Change
    new: Change


@dataclass(frozen=True)
class YearShare:
    year: int
    share: float
    documents: int


@dataclass(frozen=True)
class Company:
    """What a concept's papers of one period use more than the period's others do."""

    period: Period
    concepts: list[Named]


@dataclass(frozen=True)
class History:
    id: str
    name: str
    peak: int | None
    years: list[YearShare]
    neighbours: list[Company]


@dataclass(frozen=True)
class Trends:
    """The periods are None where the papers span too few years to compare."""

    earlier: Period | None
    recent: Period | None
    rising: list[Change]
    falling: list[Change]
    replacements: list[Replacement]
    concepts: list[History]


@dataclass(frozen=True)
class Theme:
    """A broad topic, with the narrower `topics` under it. `papers` are the key ones of its `documents`."""

    id: str
    name: str
    documents: int
    topics: list[Named]
    papers: list[Entry]


@dataclass(frozen=True)
class PaperTerms:
    """A row of a literature review's table."""

    id: str
    title: str
    year: int | None
    authors: tuple[str, ...]
    url: str
    doi: str
    theme: str
    tasks: list[str]
    methods: list[str]
    data: list[str]


@dataclass(frozen=True)
class Overview:
    """`lessons` are among the `documents`."""

    documents: int
    lessons: int
    first_year: int | None
    last_year: int | None
    themes: list[Theme]
    start: list[Entry]
    earlier: Period | None
    recent: Period | None
    rising: list[Change]
    missing: list[Work]
    # The last papers to come in; and the key papers of the newest years.
    added: list[Entry]
    newest: list[Entry]
    table: list[PaperTerms]
