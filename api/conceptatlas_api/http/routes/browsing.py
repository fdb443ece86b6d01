"""Papers, concepts, topics, authors and venues."""

from typing import Literal

from flask import Response

from conceptatlas.ask.browse import concepts, papers, people, topics, works
from conceptatlas.ask.browse.paging import Page
from conceptatlas.ask.browse.papers import PaperLine
from conceptatlas.ask.browse.records import Counted, Dependency, Work
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.ask.maps.stored import concept_map
from conceptatlas.ask.results import Topic
from conceptatlas.show.exports.works import works_as
from conceptatlas.show.lists.rendering import FORMATS
from conceptatlas.show.pictures import maps as pictures
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.inputs import Paging, Query
from conceptatlas_api.http.operations import Routes, download

routes = Routes("Browsing")

_PICTURES = {
    "svg": (pictures.to_svg, "image/svg+xml", ".svg"),
    "dot": (pictures.to_dot, "text/vnd.graphviz", ".dot"),
    "mermaid": (pictures.to_mermaid, "text/vnd.mermaid", ".mmd"),
}


class MapQuery(Query):
    format: Literal["json", "svg", "dot", "mermaid"] = "json"


class MissingQuery(Paging):
    format: Literal["json", "bibtex", "ris", "csv"] = "json"


@routes("GET", "/documents")
def list_documents(snapshot: Snapshot, query: Paging) -> Page[PaperLine]:
    """Every paper, in the order of the ids."""
    return papers.paper_list(snapshot, query.window)


@routes("GET", "/documents/<id:id>")
def get_document(snapshot: Snapshot, id: str) -> papers.Paper:
    """A paper, with its authors, venue and topics."""
    return papers.paper(snapshot, id)


@routes("GET", "/documents/<id:id>/map", formats=[media_type for _, media_type, _ in _PICTURES.values()])
def document_map(snapshot: Snapshot, id: str, query: MapQuery) -> ConceptMap | Response:
    """A paper's concept map."""
    found = concept_map(snapshot, id)
    if query.format == "json":
        return found
    draw, media_type, suffix = _PICTURES[query.format]
    return download(draw(found), media_type, f"map {id}{suffix}")


@routes("GET", "/documents/<id:id>/text")
def document_text(snapshot: Snapshot, id: str) -> papers.MarkedText:
    """A paper's text, with its sentences and the places of its map's concepts."""
    return papers.marked_text(snapshot, id)


@routes("GET", "/documents/<id:id>/references")
def document_references(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """The papers of the atlas that this one cites."""
    return papers.references(snapshot, id, query.window)


@routes("GET", "/documents/<id:id>/citations")
def document_citations(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """The papers of the atlas that cite this one."""
    return papers.citations(snapshot, id, query.window)


@routes("GET", "/documents/<id:id>/works")
def document_works(snapshot: Snapshot, id: str, query: Paging) -> Page[Work]:
    """What this paper cites and the atlas does not hold, the most cited first."""
    return works.cited_works(snapshot, id, query.window)


@routes("GET", "/missing", formats=[FORMATS[name].media_type for name in ("bibtex", "ris", "csv")])
def list_missing(snapshot: Snapshot, query: MissingQuery) -> Page[Work] | Response:
    """What the papers cite and the atlas does not hold, the most cited first."""
    found = works.work_list(snapshot, query.window)
    if query.format == "json":
        return found
    chosen = FORMATS[query.format]
    return download(works_as(found.items, query.format), chosen.media_type, f"missing{chosen.suffix}")


@routes("GET", "/works/<id:id>/citations")
def work_citations(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """The papers that cite a missing work."""
    return works.citing_papers(snapshot, id, query.window)


@routes("GET", "/concepts")
def list_concepts(snapshot: Snapshot, query: Paging) -> Page[Counted]:
    """Every concept, those in the most maps first."""
    return concepts.concept_list(snapshot, query.window)


@routes("GET", "/subjects")
def list_subjects(snapshot: Snapshot, query: Paging) -> Page[Counted]:
    """Common concepts with strong prerequisites, which make good reading lists. The best come first."""
    return concepts.subjects(snapshot, query.window)


@routes("GET", "/concepts/<id:id>")
def get_concept(snapshot: Snapshot, id: str) -> concepts.Concept:
    """A concept, by its id or by any of its names."""
    return concepts.concept(snapshot, id)


@routes("GET", "/concepts/<id:id>/prerequisites")
def concept_prerequisites(snapshot: Snapshot, id: str, query: Paging) -> Page[Dependency]:
    """What to learn before a concept, strongest first, with the evidence."""
    return concepts.prerequisites(snapshot, id, query.window)


@routes("GET", "/concepts/<id:id>/dependants")
def concept_dependants(snapshot: Snapshot, id: str, query: Paging) -> Page[Dependency]:
    """What builds on a concept, by the edge's weight times the dependant's papers."""
    return concepts.dependants(snapshot, id, query.window)


@routes("GET", "/concepts/<id:id>/documents")
def concept_documents(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """The papers whose maps hold a concept, those that are most about it first."""
    return concepts.concept_papers(snapshot, id, query.window)


@routes("GET", "/topics")
def list_topics(snapshot: Snapshot, query: Paging) -> Page[Topic]:
    """Every topic, largest first."""
    return topics.topic_list(snapshot, query.window)


@routes("GET", "/topic-map")
def topic_map(snapshot: Snapshot) -> topics.FieldMap:
    """Every topic with a place in the plane, near the topics that it is tied to."""
    return snapshot.load(topics.field_map)


@routes("GET", "/topics/<id:id>")
def get_topic(snapshot: Snapshot, id: str) -> topics.TopicProfile:
    """A topic, with its concepts, prerequisites and dependants."""
    return topics.topic_profile(snapshot, id)


@routes("GET", "/topics/<id:id>/documents")
def topic_documents(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """A topic's papers, by its share of each. One without an abstract counts for half."""
    return topics.topic_papers(snapshot, id, query.window)


@routes("GET", "/authors")
def list_authors(snapshot: Snapshot, query: Paging) -> Page[Counted]:
    """Every author, those with the most papers first."""
    return people.author_list(snapshot, query.window)


@routes("GET", "/authors/<id:id>")
def get_author(snapshot: Snapshot, id: str) -> people.Author:
    """An author, with the topics, concepts, co-authors and venues of the papers."""
    return people.author(snapshot, id)


@routes("GET", "/authors/<id:id>/documents")
def author_documents(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """An author's papers, newest first."""
    return people.papers_of(snapshot, "author", id, query.window)


@routes("GET", "/venues")
def list_venues(snapshot: Snapshot, query: Paging) -> Page[people.VenueLine]:
    """Every venue, the largest first."""
    return people.venue_list(snapshot, query.window)


@routes("GET", "/venues/<id:id>")
def get_venue(snapshot: Snapshot, id: str) -> people.Venue:
    """A venue, with the topics, concepts and authors of its papers."""
    return people.venue(snapshot, id)


@routes("GET", "/venues/<id:id>/documents")
def venue_documents(snapshot: Snapshot, id: str, query: Paging) -> Page[PaperLine]:
    """A venue's papers, newest first."""
    return people.papers_of(snapshot, "venue", id, query.window)
