"""`enrich`: a service's knowledge into the gaps of an atlas's documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from conceptatlas.errors import ServiceError
from conceptatlas.read.identity.combining import filled
from conceptatlas.read.identity.same_paper import anthology_id
from conceptatlas.read.services.choosing import MOST_ADDED, check_number, connected
from conceptatlas.read.services.inquiry import Inquiry
from conceptatlas.read.services.journal import ATLAS_JOURNAL, Entry, Question, open_journal
from conceptatlas.read.services.missing import bring_in
from conceptatlas.read.services.results import Enrichment
from conceptatlas.store.documents import Document
from conceptatlas.store.progress import Progress, no_progress

_OFFERED = ("title", "abstract", "year", "authors", "citation_count", "references", "retracted")


def enrich(
    atlas: Path,
    documents: Sequence[Document],
    store: Callable[[list[Document]], None],
    service_name: str | None = None,
    add_missing: int = 0,
    again: bool = False,
    progress: Progress = no_progress,
    removed: Iterable[str] = (),
) -> Enrichment:
    """`store` takes the documents that are changed or new. Needs the writer's lock.

    `removed` has the digests of the ids that the user has removed, which `add_missing` does not bring back.
    """
    check_number("add_missing", add_missing, 0, MOST_ADDED)
    papers = [document for document in documents if document.role != "lesson"]
    name = service_name or _fitting_service(papers)
    with connected(name) as service, open_journal(atlas / ATLAS_JOURNAL, name) as journal:
        if again:
            journal.unsettle()
        inquiry = Inquiry(service, journal, progress)
        waiting = _not_found_before(inquiry, papers)
        service.connection.announce(
            "the ids and DOIs of the papers and of the works that they cite, and the title and year of each that "
            "no id finds; no abstract or text"
        )
        try:
            # Titles come last: each takes a request of its own, at ten times the price of a hundred ids.
            for find in (inquiry.find_by_id, inquiry.find_by_title):
                try:
                    find(waiting)
                finally:
                    inquiry.hold(waiting)
                inquiry.list_references(paper.id for paper in waiting)
                listed = chain(documents, (found.document for found in inquiry.found.values()))
                inquiry.name_works(cited for document in listed for cited in document.references)
            added = (
                bring_in(inquiry, _filled(documents, inquiry), add_missing, set(removed))
                if add_missing
                else []
            )
        except ServiceError as stop:
            changed = _changed(documents, _filled(documents, inquiry))
            if changed:
                store(changed)
            kept = f"What came so far is in the atlas ({len(changed):,} papers changed). " if changed else ""
            raise ServiceError(f"{stop}\n{kept}Run the same command again: it goes on from here.") from None
        after = _filled(documents, inquiry)
        changed = _changed(documents, after)
        if changed or added:
            store([*changed, *added])
        journal.settle(
            Entry(_found_before(paper), inquiry.found[paper.id].document.id, paper.id)
            for paper in (*after, *added)
            if paper.id in inquiry.found
        )
    found = [inquiry.found[paper.id].document for paper in waiting if paper.id in inquiry.found]
    pairs = list(zip(documents, after, strict=True))
    return Enrichment(
        service=name,
        requests=service.connection.requests,
        found=len(found),
        earlier=len(papers) - len(waiting),
        not_found=len(waiting) - len(found),
        without_references=sum(not paper.references for paper in found),
        references=sum(max(len(new.references) - len(old.references), 0) for old, new in pairs),
        citation_counts=sum(old.citation_count != new.citation_count for old, new in pairs),
        abstracts=sum(old.abstract != new.abstract for old, new in pairs),
        dois=sum(old.doi != new.doi for old, new in pairs),
        changed=len(changed),
        added=len(added),
        documents=len(documents) + len(added),
    )


def _fitting_service(papers: Sequence[Document]) -> str:
    from_anthology = sum(bool(anthology_id(paper)) for paper in papers)
    return "semanticscholar" if 2 * from_anthology > len(papers) else "openalex"


def _found_before(paper: Document) -> Question:
    return ("found", paper.id, paper.title)


def _not_found_before(inquiry: Inquiry, papers: Sequence[Document]) -> list[Document]:
    """Also tells the inquiry which of the service's ids are these papers."""
    waiting = []
    for paper in papers:
        earlier = inquiry.journal.get(_found_before(paper))
        for identifier in filter(None, (earlier, inquiry.service.id_of(paper))):
            inquiry.held.setdefault(identifier, paper.id)
        if not earlier:
            waiting.append(paper)
    return waiting


def _filled(documents: Sequence[Document], inquiry: Inquiry) -> list[Document]:
    found = {paper.id: inquiry.found[paper.id].document for paper in documents if paper.id in inquiry.found}
    # A service may take two papers for one. Given its DOI or its id, they would become one here too.
    dois = Counter((paper.doi or found.get(paper.id, paper).doi).lower() for paper in documents)
    after = []
    for paper in documents:
        if other := found.get(paper.id):
            offered: dict[str, Any] = {name: getattr(other, name) for name in _OFFERED}
            offered["doi"] = other.doi if dois[other.doi.lower()] == 1 else ""
            offered["other_ids"] = (other.id,) if inquiry.held[other.id] == paper.id else ()
            paper = filled(paper, Document(paper.id, **offered))
        after.append(replace(paper, references=inquiry.rewritten(paper.references)))
    return after


def _changed(before: Sequence[Document], after: Sequence[Document]) -> list[Document]:
    return [new for old, new in zip(before, after, strict=True) if new != old]
