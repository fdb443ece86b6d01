"""The works that papers here cite and that the atlas does not hold."""

from conceptatlas.ask.browse.paging import Page, Window
from conceptatlas.ask.browse.papers import PaperLine, paper_lines
from conceptatlas.ask.browse.records import Work, records
from conceptatlas.errors import InputError, NotFoundError
from conceptatlas.store.snapshot import Snapshot

_MOST = 10_000_000


def missing(snapshot: Snapshot, limit: int = 20) -> list[Work]:
    if limit < 1:
        raise InputError(f"The limit must be at least 1, and not {limit}.")
    return work_list(snapshot, Window(0, min(limit, _MOST))).items


def work_list(snapshot: Snapshot, window: Window) -> Page[Work]:
    listed = window.rows(snapshot, "work_list")
    return Page(_described(snapshot, [row["id"] for row in listed.items]), listed.next_offset)


def cited_works(snapshot: Snapshot, identifier: str, window: Window) -> Page[Work]:
    snapshot.names.document(identifier)
    return window.cut(
        _described(snapshot, [row["id"] for row in snapshot.rows("document_works", id=identifier)])
    )


def citing_papers(snapshot: Snapshot, identifier: str, window: Window) -> Page[PaperLine]:
    if not snapshot.rows("works", ids=[identifier]):
        raise NotFoundError(f"No paper here cites a missing work with the id {identifier!r}.")
    return paper_lines(snapshot, "work_citations", window, id=identifier)


def _described(snapshot: Snapshot, ids: list[str]) -> list[Work]:
    """The most cited first."""
    rows = snapshot.rows("works", ids=ids) if ids else []
    for row in rows:
        row |= {name: row[name] or "" for name in ("title", "doi", "url")}
        row["authors"] = row["authors"] or []
    return sorted(records(Work, rows), key=lambda work: -work.cited_by)
