"""Search, reading lists, and the map of a posted text."""

from dataclasses import dataclass
from typing import Any, Literal

from flask import Response
from pydantic import Field, ValidationInfo, field_validator

from conceptatlas.ask.browse import suggestions
from conceptatlas.ask.browse.paging import Page
from conceptatlas.ask.maps import translating
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.ask.reading_lists import paths, planning
from conceptatlas.ask.reading_lists import request as reading
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.search import filters, searching, summarising
from conceptatlas.ask.search.engine import MAX_QUERY_CHARACTERS
from conceptatlas.ask.search.results import Hit, SearchSummary
from conceptatlas.show.lists import papers, rendering
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.inputs import Body, Name, Paging, Query, Year
from conceptatlas_api.http.operations import Routes, download

routes = Routes("Asking")

DEEPEST_HIT = 1000
LONGEST_POSTED_TEXT = 500_000
ListFormat = Literal["json", "text", "markdown", "csv", "bibtex", "ris", "svg", "mermaid"]
_LIST_TYPES = [each.media_type for name, each in rendering.FORMATS.items() if name != "json"]


class Filters(Query):
    since: Year | None = Field(None, description="Leave out papers from before this year.")
    until: Year | None = Field(None, description="Leave out papers from after this year.")
    venue: Name | None = None
    author: Name | None = None
    topic: Name | None = None
    task: Name | None = None
    method: Name | None = None
    data: Name | None = None
    metric: Name | None = None

    @property
    def filters(self) -> dict[str, Any]:
        return self.model_dump(include=set(Filters.model_fields))


class PagedHits(Filters, Paging):
    offset: int = Field(0, ge=0, le=DEEPEST_HIT, description="How many hits to pass over.")
    limit: int = Field(10, ge=1, le=100, description="The most hits to give.")

    @property
    def arguments(self) -> dict[str, Any]:
        return self.filters | {"limit": self.offset + self.limit + 1}

    def page(self, hits: list[Hit]) -> Page[Hit]:
        page = self.window.cut(hits)
        return Page(page.items, None) if self.offset + self.limit > DEEPEST_HIT else page


class FilteredQuery(Filters):
    q: str = Field(
        "",
        max_length=MAX_QUERY_CHARACTERS,
        validate_default=True,
        description="Needed unless there is a filter.",
    )

    @field_validator("q")
    @classmethod
    def asks_for_something(cls, q: str, others: ValidationInfo) -> str:
        if not q and all(others.data.get(name) is None for name in Filters.model_fields):
            raise ValueError("give it, or a filter")
        return q


class SearchQuery(PagedHits, FilteredQuery):
    pass


class BibliographyQuery(FilteredQuery):
    limit: int = Field(100, ge=1, le=searching.MAX_HITS, description="The most hits to give.")
    format: Literal["bibtex", "ris", "csv"] = "bibtex"


class SuggestionQuery(Query):
    q: str = Field(max_length=200, description="What has been typed so far.")
    kind: suggestions.Kind | None = Field(None, description="Suggest only this kind.")


class ReadingQuery(Query):
    q: str = Field(
        min_length=1,
        max_length=reading.MAX_QUERY_CHARACTERS,
        description="A concept, keywords, a sentence or a paper's id.",
    )
    size: int = Field(20, ge=1, le=reading.MAX_SIZE)
    known: list[Name] = Field([], description="Concepts that the reader knows.")
    read: list[Name] = Field([], description="Ids of papers that the reader has read.")
    until: Year | None = Field(None, description="Leave out papers from after this year.")
    level: Literal["beginner", "intermediate", "advanced"] | None = None
    depth: int | None = Field(None, ge=0, le=reading.MAX_DEPTH, description="Layers of prerequisites.")
    format: ListFormat = "json"


class PathQuery(Query):
    start: Name = Field(description="A concept that the reader knows.")
    goal: Name = Field(description="The concept to learn.")
    format: ListFormat = "json"


class PostedText(Body):
    text: str = Field(min_length=1, max_length=LONGEST_POSTED_TEXT)
    title: str = Field("", max_length=2000)


@dataclass(frozen=True)
class Suggestions:
    items: list[suggestions.Suggestion]


@routes("GET", "/search")
def search(snapshot: Snapshot, query: SearchQuery) -> Page[Hit]:
    """Search the papers, best first. Each hit names the concepts that matched."""
    return query.page(searching.search(snapshot, query.q, **query.arguments))


@routes("GET", "/search/summary")
def search_summary(snapshot: Snapshot, query: FilteredQuery) -> SearchSummary:
    """How a query is read, and the tasks, methods, data and metrics of its best hits."""
    return summarising.summarise(snapshot, query.q, filters.Filters(**query.filters))


@routes(
    "GET", "/search/bibliography", formats=[rendering.FORMATS[name].media_type for name in papers.WRITERS]
)
def search_bibliography(snapshot: Snapshot, query: BibliographyQuery) -> Response:
    """A search's hits for a reference manager or a spreadsheet."""
    hits, chosen = (
        searching.search(snapshot, query.q, query.limit, **query.filters),
        rendering.FORMATS[query.format],
    )
    text = papers.bibliography(snapshot, [hit.id for hit in hits], query.format)
    return download(text, chosen.media_type, f"papers {query.q}{chosen.suffix}")


@routes("GET", "/documents/<id:id>/similar")
def similar_documents(snapshot: Snapshot, id: str, query: PagedHits) -> Page[Hit]:
    """More papers like this one."""
    return query.page(searching.similar(snapshot, id, **query.arguments))


@routes("GET", "/suggestions")
def suggest(snapshot: Snapshot, query: SuggestionQuery) -> Suggestions:
    """Concepts, topics, authors, venues and papers with a word that starts like this."""
    return Suggestions(suggestions.suggest(snapshot, query.q, query.kind))


@routes("GET", "/reading-list", formats=_LIST_TYPES)
def reading_list(snapshot: Snapshot, query: ReadingQuery) -> ReadingList | Response:
    """Papers on a subject and its prerequisites, in an order that can be followed."""
    planned = planning.reading_list(snapshot, query.q, **query.model_dump(exclude={"q", "format"}))
    return _in_format(planned, query.format)


@routes("GET", "/paths", formats=_LIST_TYPES)
def learning_path(snapshot: Snapshot, query: PathQuery) -> ReadingList | Response:
    """The shortest way to learn one concept for someone who knows another."""
    return _in_format(paths.learning_path(snapshot, query.start, query.goal), query.format)


@routes("POST", "/maps")
def map_text(snapshot: Snapshot, body: PostedText) -> ConceptMap:
    """The concept map of a text. Nothing is stored."""
    return translating.map_texts(snapshot, [(body.title, body.text)])[0]


def _in_format(planned: ReadingList, name: str) -> ReadingList | Response:
    if name == "json":
        return planned
    chosen = rendering.FORMATS[name]
    return download(
        rendering.render(planned, name), chosen.media_type, f"reading {planned.query}{chosen.suffix}"
    )
