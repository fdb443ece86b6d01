"""What each kind of job does to the atlas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conceptatlas.analyse.added_papers import added_papers
from conceptatlas.analyse.job_record import Job
from conceptatlas.analyse.stages import APPLY, GRAPH, LEARN, REFRESH
from conceptatlas.example import EXAMPLES
from conceptatlas.read.options import PLAINLY, ReadOptions
from conceptatlas.read.services.choosing import FETCHED_UNASKED, SERVICES
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.documents import Document

if TYPE_CHECKING:
    from conceptatlas.analyse.writer import Writer

MOST_NAMED = 20
_TAKING_IN = ("add", "add-book", "fetch")


@dataclass(frozen=True)
class JobOptions:
    """The flags of the command that does the same."""

    reading: ReadOptions = PLAINLY
    # Take the papers in as `build` does, and not as `add` does.
    rebuild: bool = False
    service: str | None = None
    limit: int = FETCHED_UNASKED
    since: int | None = None
    add_missing: int = 0


def expected_stages(writer: "Writer", job: Job, options: JobOptions) -> int:
    """At most: a small change to a large atlas needs no refresh."""
    steps: list[Sequence[str]] = [*REFRESH, *GRAPH]
    if job.action in ("example", "rebuild") or (job.action in _TAKING_IN and _learns(writer, options)):
        steps += [("reading",), *LEARN]
    elif job.action in (*_TAKING_IN, "enrich"):
        steps += [("reading",), *APPLY]
    return sum(map(len, steps)) + bool(writer.graph)


def perform(writer: "Writer", job: Job, options: JobOptions, uploads: Path) -> dict[str, Any]:
    """The fields that the job's record gains."""
    match job.action:
        case "add":
            # A folder is read for what can be read in it, so one bad file does not stop the others.
            source = uploads / job.arguments[0] if len(job.arguments) == 1 else uploads
            return _take_in(writer, [source], options)
        case "add-book":
            reading = replace(options.reading, books=[uploads / name for name in job.arguments])
            return _take_in(writer, [], replace(options, reading=reading))
        case "fetch":
            from conceptatlas.read.services.fetching import fetch

            found, service = uploads / "fetched.jsonl", options.service or SERVICES[0]
            fetch(job.arguments[0], found, options.limit, options.since, service, True, writer.progress)
            return _take_in(writer, [found], options)
        case "example":
            return {"changes": writer.build(EXAMPLES, {"text_vectors": False}, is_demo=True)}
        case "rebuild":
            return {"changes": writer.build((), {})}
        case "enrich":
            return {"enrichment": writer.enrich(options.service, options.add_missing)}
        case "remove":
            return {"changes": writer.remove(job.arguments)}
        case "edit":
            writer.add_edit(job.arguments[0], job.arguments[1:])
        case "undo":
            writer.undo(int(job.arguments[0]))
    return {}


def _learns(writer: "Writer", options: JobOptions) -> bool:
    return options.rebuild or not writer.folder.is_built()


def _take_in(writer: "Writer", sources: list[Path], options: JobOptions) -> dict[str, Any]:
    if not _learns(writer, options):
        changes = writer.add(sources, options.reading)
        return {"changes": replace(changes, papers=()), "added": changes.papers[:MOST_NAMED]}
    before = _titles(writer)
    changes = writer.build(sources, {}, options.reading)
    new = [Document(*paper) for paper in _titles(writer).items() if paper[0] not in before]
    return {"changes": changes, "added": added_papers(writer.folder.current(), new[:MOST_NAMED])}


def _titles(writer: "Writer") -> dict[str, str]:
    if not writer.folder.is_built():
        return {}
    papers = Corpus.of(writer.folder.current().artifacts).table("documents", ["id", "title"]).to_pydict()
    return dict(zip(papers["id"], papers["title"], strict=True))
