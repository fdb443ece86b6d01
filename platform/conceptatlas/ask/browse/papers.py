"""A paper: as a line in a list, in full, and as text with its map's concepts marked."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.browse.paging import Page, Window
from conceptatlas.ask.browse.records import Named, Weighted, records
from conceptatlas.ask.browse.summary import contents
from conceptatlas.errors import ServiceError
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_graphdb.graph import Row

LONGEST_TEXT = 200_000


@dataclass(frozen=True)
class PaperLine:
    """A paper in a list. `weight` is that of the edge that put it there, where the edge has one."""

    id: str
    title: str
    year: int | None
    authors: list[str]
    venue: str
    url: str
    citation_count: int | None
    weight: float | None


@dataclass(frozen=True)
class Paper:
    id: str
    title: str
    abstract: str
    year: int | None
    authors: list[Named]
    venue: Named | None
    other_venues: list[Named]
    booktitle: str
    url: str
    doi: str
    language: str
    label: str
    keywords: list[str]
    citation_count: int | None
    role: str
    book: str
    position: int | None
    retracted: bool
    level: float | None
    topics: list[Weighted]
    introduces: list[Weighted]


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Mention:
    concept: str
    start: int
    end: int


@dataclass(frozen=True)
class MarkedText:
    """The title, a line end, and the rest. Offsets count Unicode code points, and `end` is exclusive."""

    text: str
    truncated: bool
    sentences: list[Span]
    mentions: list[Mention]


def paper_list(snapshot: Snapshot, window: Window) -> Page[PaperLine]:
    total = snapshot.load(contents).nodes["Document"]
    return _as_lines(snapshot, window.rows(snapshot, "document_list", total))


def paper_lines(snapshot: Snapshot, query: str, window: Window, id: str) -> Page[PaperLine]:
    """The papers that a catalogue query lists for a node."""
    return _as_lines(snapshot, window.rows(snapshot, query, id=id))


def _documents(snapshot: Snapshot, ids: list[str]) -> dict[str, Row]:
    """The stored count of citations knows nothing of one that a user added."""
    papers = facts.documents(snapshot, ids)
    for each in snapshot.rows("cited_counts", ids=list(papers)) if papers else []:
        if each["cited_by"] > (papers[each["id"]]["citation_count"] or 0):
            papers[each["id"]]["citation_count"] = each["cited_by"]
    return papers


def _as_lines(snapshot: Snapshot, listed: Page[Row]) -> Page[PaperLine]:
    papers = _documents(snapshot, [each["id"] for each in listed.items])
    lines = (
        paper | {"authors": list(paper["author_names"]), "weight": each.get("weight")}
        for each in listed.items
        if (paper := papers.get(each["id"]))
    )
    return Page(records(PaperLine, lines), listed.next_offset)


def paper(snapshot: Snapshot, identifier: str) -> Paper:
    row = snapshot.names.document(identifier)
    if (node := _documents(snapshot, [identifier]).get(identifier)) is None:
        raise not_published(identifier)
    node |= {
        "authors": records(Named, node["authors"]),
        "venue": Named(node["venue_id"], node["venue"]) if node["venue_id"] else None,
        "other_venues": records(Named, snapshot.rows("document_venues", id=identifier)[1:]),
        "retracted": bool(node["retracted"]),
        "booktitle": snapshot.corpus.column("documents", "booktitle")[row].as_py() or "",
        "keywords": node["keywords"] or [],
        "topics": records(Weighted, snapshot.rows("document_topics", id=identifier)),
        "introduces": records(Weighted, snapshot.rows("document_introduces", id=identifier)),
    }
    return records(Paper, [node])[0]


def not_published(identifier: str) -> ServiceError:
    return ServiceError(
        f"The graph server does not hold {identifier!r} yet. "
        "Unless a publish is running, run `conceptatlas publish`."
    )


def references(snapshot: Snapshot, identifier: str, window: Window) -> Page[PaperLine]:
    snapshot.names.document(identifier)
    return paper_lines(snapshot, "document_references", window, id=identifier)


def citations(snapshot: Snapshot, identifier: str, window: Window) -> Page[PaperLine]:
    snapshot.names.document(identifier)
    return paper_lines(snapshot, "document_citations", window, id=identifier)


def marked_text(snapshot: Snapshot, identifier: str) -> MarkedText:
    row = snapshot.names.document(identifier)
    stored = snapshot.corpus.text_of(row)
    sentences = zip(stored["sentence_starts"], stored["sentence_ends"], strict=True)
    return MarkedText(
        stored["text"][:LONGEST_TEXT],
        len(stored["text"]) > LONGEST_TEXT,
        [Span(start, end) for start, end in sentences if end <= LONGEST_TEXT],
        [mention for mention in _mentions_of_map(snapshot.corpus, row) if mention.end <= LONGEST_TEXT],
    )


def _mentions_of_map(corpus: Corpus, row: int) -> list[Mention]:
    """In the order of the text. Of two that overlap, the earlier is kept, or else the longer."""
    paper = corpus.part(np.array([row]))
    mapped = paper.array("map_concepts", "concept")
    concepts, starts, ends = map(np.asarray, paper.table("mentions", ["concept", "start", "end"]).columns)
    order = np.lexsort((-ends, starts))
    ids = corpus.column("concepts", "id")
    mentions: list[Mention] = []
    for place in order[np.isin(concepts[order], mapped)]:
        if not mentions or starts[place] >= mentions[-1].end:
            mentions.append(Mention(ids[concepts[place]].as_py(), int(starts[place]), int(ends[place])))
    return mentions
