"""What the tools answer with: the part of each result that is worth a place in an assistant's context."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel

MOST_ROWS = 200

Share = Annotated[float, AfterValidator(lambda value: round(value, 4))]
Authors = Annotated[list[str], AfterValidator(lambda all: all if len(all) <= 4 else [*all[:3], "et al."])]


class Result(BaseModel, from_attributes=True):
    """It takes its fields from the product's record. One that holds its default is not sent."""


class Named(Result):
    id: str
    name: str


class Counted(Named):
    documents: int


class Cited(Result):
    id: str
    title: str
    year: int | None = None
    authors: Authors = []


class Hit(Cited):
    venue: str = ""
    book: str = ""
    concepts: list[str] = []
    snippet: str = ""


class Hits(Result):
    hits: list[Hit]


class Step(Result):
    number: int
    name: str
    kind: str
    reason: str = ""
    definition: str = ""
    theme: str = ""
    needed_for: list[int] = []


class Entry(Cited):
    step: int
    reason: str
    url: str = ""
    book: str = ""
    minutes: int | None = None


class ReadingList(Result):
    steps: list[Step]
    entries: list[Entry]
    missing: list[Entry] = []
    notes: list[str] = []


class Prerequisite(Named):
    weight: Share
    reason: str


class Prerequisites(Result):
    prerequisites: list[Prerequisite]


class MapConcept(Named):
    weight: Share
    kind: str | None = None


class MapLink(Result):
    source: str
    target: str
    relation: str | None = None
    phrase: str = ""


class ConceptMap(Result):
    title: str
    concepts: list[MapConcept]
    links: list[MapLink]


class Paper(Result):
    id: str
    title: str
    abstract: str = ""
    year: int | None = None
    authors: list[Named] = []
    venue: Named | None = None
    book: str = ""
    url: str = ""
    doi: str = ""
    role: str = ""
    retracted: bool = False
    citation_count: int | None = None
    topics: list[Named] = []
    introduces: list[Named] = []


class Topics(Result):
    topics: list[Counted]


class Work(Cited):
    cited_by: int
    doi: str = ""


class Works(Result):
    works: list[Work]


class KeyPaper(Cited):
    reason: str = ""


class Theme(Counted):
    topics: list[Named] = []
    papers: list[KeyPaper]


class Period(Result):
    first: int
    last: int


class Change(Result):
    """The shares of the earlier and of the recent papers that use a concept."""

    name: str
    before: Share
    after: Share


class PaperTerms(Cited):
    tasks: list[str] = []
    methods: list[str] = []
    data: list[str] = []


class Overview(Result):
    documents: int
    lessons: int = 0
    first_year: int | None = None
    last_year: int | None = None
    themes: list[Theme]
    start: list[KeyPaper]
    rising: list[Change] = []
    missing: list[Work] = []
    added: list[KeyPaper] = []
    newest: list[Cited] = []
    table: Annotated[list[PaperTerms], AfterValidator(lambda rows: rows[:MOST_ROWS])] = []


class Replacement(Result):
    task: Named
    earlier: Period
    recent: Period
    old: Change
    new: Change


class YearShare(Result):
    year: int
    share: Share


class Company(Result):
    period: Period
    concepts: list[Named]


class History(Named):
    peak: int | None = None
    years: list[YearShare]
    neighbours: list[Company] = []


class Trends(Result):
    earlier: Period | None = None
    recent: Period | None = None
    rising: list[Change]
    falling: list[Change]
    replacements: list[Replacement] = []
    concepts: list[History] = []


class Rows(Result):
    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool
    warnings: list[str] = []


class Schema(Result):
    patterns: list[str]
    examples: list[str]
