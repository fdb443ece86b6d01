"""`fetch`: the papers on a subject, as records that `build` reads."""

import contextlib
import json
import logging
import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from conceptatlas.errors import InputError, NotFoundError, ServiceError
from conceptatlas.read.services.choosing import MOST_FETCHED, check_number, connected
from conceptatlas.read.services.inquiry import Inquiry
from conceptatlas.read.services.journal import Entry, open_journal
from conceptatlas.read.services.service import Found, stated_fields
from conceptatlas.store.controls import json_safe, one_line
from conceptatlas.store.destination import new_file
from conceptatlas.store.documents import Document
from conceptatlas.store.files import digest_of, writing_to
from conceptatlas.store.progress import Progress, no_progress

log = logging.getLogger("conceptatlas")

RESUMES_FOR_SECONDS = 7 * 24 * 3600
# Naming every cited work would cost several times what the papers do.
NAMED_IF_CITED_BY = 2


def fetch(
    query: str,
    output: str | Path | None,
    limit: int,
    since: int | None,
    service_name: str,
    overwrite: bool,
    progress: Progress | None,
) -> list[dict[str, Any]]:
    progress = progress or no_progress
    query = " ".join(query.split())
    if not any(map(str.isalnum, query)):
        raise InputError('The query has no words. Name a subject, as in "woodpecker nest cavities".')
    check_number("limit", limit, 1, MOST_FETCHED)
    if since is not None:
        check_number("since", since, 1000, 2999)
    with contextlib.ExitStack() as stack:
        service = stack.enter_context(connected(service_name))
        journal_path = _journal_path(service.connection.address, query, since, limit)
        # Entered first, so that an output that cannot be written costs no request.
        writing = new_file(Path(output).expanduser(), overwrite) if output else contextlib.nullcontext()
        with writing as scratch, open_journal(journal_path, service_name) as journal:
            if scratch:
                scratch.touch()
                scratch.unlink()
            service.connection.announce(
                "the query, and the ids of the papers that it finds and that those cite"
            )
            papers = _papers(Inquiry(service, journal, progress), query, since, limit, progress)
            records = [json.loads(json.dumps(stated_fields(paper))) for paper in papers]
            if not records:
                stack.callback(journal_path.unlink)
                years = f" since {since}" if since else ""
                raise NotFoundError(
                    f"{service.terms.title} has no paper on {one_line(query)!r}{years}. Try fewer words."
                )
            if scratch:
                with scratch.open("w", encoding="utf-8", newline="\n") as file:
                    file.writelines(json_lines(records))
        journal_path.unlink(missing_ok=True)
    return records


def json_lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json_safe(json.dumps(record, ensure_ascii=False)) + "\n" for record in records)


def _papers(
    inquiry: Inquiry, query: str, since: int | None, limit: int, progress: Progress
) -> list[Document]:
    try:
        _search(inquiry, query, since, limit, progress)
        inquiry.list_references(inquiry.found)
    except ServiceError as stop:
        if not inquiry.found:
            raise
        raise ServiceError(
            f"{stop} The {len(inquiry.found):,} papers so far are kept for a week: the same command goes on from there."
        ) from None
    papers = [found.document for found in inquiry.found.values()]
    inquiry.held = {paper.id: paper.id for paper in papers}
    try:
        inquiry.name_works(
            (cited for paper in papers for cited in paper.references), cited_by=NAMED_IF_CITED_BY
        )
    except ServiceError as stop:
        log.warning(f"{stop} The papers are all there; `conceptatlas enrich` names the works that they cite.")
    return [replace(paper, references=inquiry.rewritten(paper.references)) for paper in papers]


def _search(inquiry: Inquiry, query: str, since: int | None, limit: int, progress: Progress) -> None:
    journal, found = inquiry.journal, inquiry.found
    place: str | None = None
    visited: set[str | None] = set()
    progress("searching", 0, limit)
    while len(found) < limit and place not in visited:
        visited.add(place)
        if ("page", place) not in journal:
            page = inquiry.service.search(query, since, limit, place)
            journal.put(
                [Entry(("page", place), [[each.to_json() for each in page.found], page.total, page.next])]
            )
        stored, total, place = journal.get(("page", place))
        for each in map(Found.from_json, stored):
            if each.document.title and len(found) < limit:
                found.setdefault(each.document.id, each)
        progress("searching", len(found), max(min(limit, total), len(found)))


def _journal_path(*request: object) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "conceptatlas" / "fetch"
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        for path in folder.iterdir():
            with contextlib.suppress(FileNotFoundError):  # Another fetch may end meanwhile.
                if time.time() - path.stat().st_mtime > RESUMES_FOR_SECONDS:
                    path.unlink()
    return folder / f"{digest_of(request)}.sqlite"
