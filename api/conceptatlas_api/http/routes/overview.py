"""What needs no query: the overview, trends, key papers, and a paper's place in the literature."""

from typing import Literal

from flask import Response
from pydantic import Field

from conceptatlas.ask.browse.paging import Page
from conceptatlas.ask.overview import key_papers, lineage, overview, results, trends
from conceptatlas.ask.overview.results import Overview, Trends
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.show.overviews import PAGES
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.inputs import Name, Query, Year
from conceptatlas_api.http.operations import Routes, download

routes = Routes("Overview")


class SizeQuery(Query):
    size: int = Field(results.SIZE, ge=1, le=results.MAX_SIZE, description="How many papers in a list.")


class OverviewQuery(SizeQuery):
    format: Literal["json", "markdown", "html"] = "json"


class TrendsQuery(Query):
    concept: list[Name] = Field([], max_length=results.MOST_CONCEPTS, description="One to follow. Repeat it.")
    until: Year | None = None
    limit: int = Field(15, ge=1, le=results.MOST_CHANGES)


@routes("GET", "/overview", formats=[media_type for _, media_type, _ in PAGES.values()])
def get_overview(snapshot: Snapshot, query: OverviewQuery) -> Overview | Response:
    """The themes, what to read first, and what is rising, missing and new."""
    if query.format in PAGES:
        write, media_type, suffix = PAGES[query.format]
        return download(write(overview.overview(snapshot, query.size, True)), media_type, f"overview{suffix}")
    if query.size == results.SIZE:
        return snapshot.load(overview.for_home)
    return overview.overview(snapshot, query.size)


@routes("GET", "/trends")
def get_trends(snapshot: Snapshot, query: TrendsQuery) -> Trends:
    """What rises and falls, what took a method's place, and the course of some concepts."""
    return trends.trends(snapshot, query.concept, query.until, query.limit)


@routes("GET", "/concepts/<id:id>/key-papers")
def concept_key_papers(snapshot: Snapshot, id: str, query: SizeQuery) -> Page[Entry]:
    """What teaches or introduced a concept, and the best papers whose maps hold it."""
    return Page(key_papers.of_concept(snapshot, id, query.size), None)


@routes("GET", "/topics/<id:id>/key-papers")
def topic_key_papers(snapshot: Snapshot, id: str, query: SizeQuery) -> Page[Entry]:
    """The best of the papers that are mainly on a topic."""
    return Page(key_papers.of_topic(snapshot, id, query.size), None)


@routes("GET", "/documents/<id:id>/lineage")
def document_lineage(snapshot: Snapshot, id: str) -> lineage.Lineage:
    """What a paper builds on, what built on it, and what is cited with it."""
    return lineage.lineage(snapshot, id)
