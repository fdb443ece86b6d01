"""Adding and removing papers, and edits. Each change is a job, and the answer says where to follow it."""

from typing import Annotated, Literal

from pydantic import Field

from conceptatlas.analyse.job_record import Job
from conceptatlas.analyse.jobs import requests
from conceptatlas.ask.browse.paging import Page
from conceptatlas.store.edits.file import LONGEST_ARGUMENT
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.inputs import Body, Paging
from conceptatlas_api.http.operations import Routes, Uploads

routes = Routes("Changing")


class PostedEdit(Body):
    action: Literal["require", "forbid", "rename", "merge", "hide", "name-topic", "pin", "ban"]
    arguments: list[Annotated[str, Field(min_length=1, max_length=LONGEST_ARGUMENT)]] = Field(
        min_length=1, max_length=3
    )


@routes("POST", "/documents", status=202, writes=True)
def add_documents(context: Context, files: Uploads) -> Job:
    """Add the papers in some files, of any format that `conceptatlas add` reads."""
    return context.jobs.add(files)


@routes("POST", "/books", status=202, writes=True)
def add_books(context: Context, files: Uploads) -> Job:
    """Add textbooks as lessons. Each file is one book: an EPUB, a PDF with an outline, a .zip or a .tar.gz."""
    return context.jobs.add(files, as_books=True)


@routes("DELETE", "/documents/<id:id>", status=202, writes=True)
def remove_document(context: Context, snapshot: Snapshot, id: str) -> Job:
    """Remove a paper."""
    return requests.request_removal(snapshot, context.jobs, id)


@routes("GET", "/edits")
def list_edits(snapshot: Snapshot, query: Paging) -> Page[requests.NumberedEdit]:
    """The corrections in force, oldest first."""
    return query.window.cut(requests.numbered_edits(snapshot))


@routes("POST", "/edits", status=202, writes=True)
def add_edit(context: Context, snapshot: Snapshot, body: PostedEdit) -> Job:
    """Correct a dependency, a concept, a topic or a reading list, in the words of `conceptatlas edit`.

    The arguments are: `require` CONCEPT PREREQUISITE [REASON]; `forbid` CONCEPT PREREQUISITE;
    `rename` CONCEPT NAME; `merge` CONCEPT INTO; `hide` CONCEPT; `name-topic` TOPIC NAME;
    `pin` CONCEPT DOCUMENT_ID; `ban` CONCEPT DOCUMENT_ID.
    """
    return requests.request_edit(snapshot, context.jobs, body.action, body.arguments)


@routes("DELETE", "/edits/<number:number>", status=202, writes=True)
def undo_edit(context: Context, snapshot: Snapshot, number: int) -> Job:
    """Take a correction back. The others keep their numbers, and no number is given twice."""
    return requests.request_undo(snapshot, context.jobs, number)


@routes("GET", "/jobs")
def list_jobs(context: Context, query: Paging) -> Page[Job]:
    """Recent jobs, newest first."""
    return query.window.cut(context.jobs.jobs())


@routes("GET", "/jobs/<number:number>")
def get_job(context: Context, number: int) -> Job:
    """A job's state and progress."""
    return context.jobs.job(number)
