"""Building, adding and removing papers, and edits. Each change is a job, and the answer says where to follow it."""

from typing import Annotated, Literal

from pydantic import Field

from conceptatlas.analyse.job_record import Job
from conceptatlas.analyse.jobs import requests
from conceptatlas.analyse.jobs.work import JobOptions
from conceptatlas.ask.browse.edits import NumberedEdit, numbered_edits
from conceptatlas.ask.browse.paging import Page
from conceptatlas.errors import InputError
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.services.choosing import FETCHED_UNASKED, MOST_ADDED, MOST_FETCHED
from conceptatlas.store.edits.file import LONGEST_ARGUMENT
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.inputs import Body, Name, Paging, Query
from conceptatlas_api.http.operations import Routes, Uploads

routes = Routes("Changing")


class PostedEdit(Body):
    action: Literal["require", "forbid", "rename", "merge", "hide", "name-topic", "pin", "ban"]
    arguments: list[Annotated[str, Field(min_length=1, max_length=LONGEST_ARGUMENT)]] = Field(
        min_length=1, max_length=3
    )


Service = Literal["openalex", "semanticscholar"]


class IntakeQuery(Query):
    rebuild: bool = Field(
        False, description="Learn the models anew, as `build` does. The demo's papers give way."
    )


class UploadQuery(IntakeQuery):
    replace: bool = Field(
        False, description="Let another paper take a stored id, and not be added beside it."
    )
    column: list[Name] = Field([], description="Which column of a table holds a field, as in title=Titel.")
    encoding: Name | None = Field(None, description="That of files which are not Unicode, as in cp1251.")

    def options(self) -> JobOptions:
        if self.replace and self.rebuild:
            raise InputError("An upload cannot both replace and rebuild. Do the one, and then the other.")
        pairs = [text.partition("=") for text in self.column]
        if not all(name and heading for name, _, heading in pairs):
            raise InputError("A column is named as FIELD=HEADING, as in title=Titel.")
        columns = {name: heading for name, _, heading in pairs}
        return JobOptions(ReadOptions(False, columns, self.encoding, replace=self.replace), self.rebuild)


class FetchQuery(IntakeQuery):
    q: Name = Field(description="The subject.")
    limit: int = Field(FETCHED_UNASKED, ge=1, le=MOST_FETCHED, description="The most papers to get.")
    since: int | None = Field(None, ge=1000, le=2999, description="Leave out papers from before this year.")
    service: Service = "openalex"


class EnrichQuery(Query):
    service: Service | None = None
    add_missing: int = Field(0, ge=0, le=MOST_ADDED, description="Also add so many of the missing works.")


@routes("POST", "/documents", status=202, writes=True)
def add_documents(context: Context, files: Uploads, query: UploadQuery) -> Job:
    """Add the papers in some files, of any format that `conceptatlas add` reads. The first ones build the atlas."""
    return context.jobs.add(files, query.options())


@routes("POST", "/books", status=202, writes=True)
def add_books(context: Context, files: Uploads, query: UploadQuery) -> Job:
    """Add textbooks as lessons. Each file is one book: an EPUB, a PDF with an outline, a .zip or a .tar.gz."""
    return context.jobs.add(files, query.options(), as_books=True)


@routes("POST", "/fetch", status=202, writes=True)
def fetch_documents(context: Context, query: FetchQuery) -> Job:
    """Add a subject's papers from a service, which is sent the subject."""
    return context.jobs.submit("fetch", [query.q], options=JobOptions(**query.model_dump(exclude={"q"})))


@routes("POST", "/example", status=202, writes=True)
def build_example(context: Context) -> Job:
    """Build the atlas of `conceptatlas demo`. The job fails if the atlas holds other papers."""
    return context.jobs.submit("example", [])


@routes("POST", "/rebuild", status=202, writes=True)
def rebuild(context: Context, snapshot: Snapshot) -> Job:
    """Learn the models anew from the stored papers, with the settings of the last build."""
    return context.jobs.submit("rebuild", [])


@routes("POST", "/enrich", status=202, writes=True)
def enrich(context: Context, snapshot: Snapshot, query: EnrichQuery) -> Job:
    """Fill in references, citation counts, abstracts and DOIs from a service, which is sent ids and titles."""
    return context.jobs.submit("enrich", [], options=JobOptions(**query.model_dump()))


@routes("DELETE", "/documents/<id:id>", status=202, writes=True)
def remove_document(context: Context, snapshot: Snapshot, id: str) -> Job:
    """Remove a paper."""
    return requests.request_removal(snapshot, context.jobs, id)


@routes("GET", "/edits")
def list_edits(snapshot: Snapshot, query: Paging) -> Page[NumberedEdit]:
    """The corrections, oldest first."""
    return query.window.cut(numbered_edits(snapshot))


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
