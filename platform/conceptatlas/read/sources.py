"""Read files, folders and archives into merged documents, and account for whatever was left out."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.boilerplate import without_boilerplate
from conceptatlas.read.files import Entry, archive_entries, find_files, open_entry, open_zip
from conceptatlas.read.formats.headings import check_columns
from conceptatlas.read.formats.spreadsheet import read_spreadsheet
from conceptatlas.read.identity.grouping import merge_records
from conceptatlas.read.options import PLAINLY, ReadOptions, Sources, listed
from conceptatlas.read.recognising import read_file
from conceptatlas.read.records import Citation, Finding, IdKind, Intake, Problem, Record
from conceptatlas.store.documents import Document

_PROBLEMS_IN_AN_ERROR = 5


def read_sources(
    sources: Sources, options: ReadOptions = PLAINLY, on_file: Callable[[int, int], None] | None = None
) -> Intake:
    """Read everything under the paths. `on_file(done, total)` is called after each file."""
    check_columns(options.columns or {})
    _check_encoding(options.encoding)
    entries = find_files(listed(sources))
    records: list[Record] = []
    citations: list[Citation] = []
    problems: list[Problem] = []
    for done, entry in enumerate(entries, start=1):
        found_before, problems_before = len(records) + len(citations), len(problems)
        for finding in _findings(entry, options, depth=0):
            if isinstance(finding, Record):
                records.append(finding)
            elif isinstance(finding, Citation):
                citations.append(finding)
            elif options.strict and (finding.skipped or finding.damaged):
                raise InputError(str(finding))
            else:
                problems.append(finding)
        skipped = [problem for problem in problems[problems_before:] if problem.skipped]
        gave_nothing = len(records) + len(citations) == found_before
        if isinstance(entry, Entry) and gave_nothing:
            if entry.named_by_user and skipped:
                raise InputError(_first_few(skipped))
            # The Anthology has files that only list an event's volumes.
            if not skipped and ".xml" not in Path(entry.path).suffixes:
                problems.append(Problem(entry.name, "", "it holds no records.", skipped=False))
        if on_file:
            on_file(done, len(entries))
    for book in listed(options.books):
        from conceptatlas.read.books.book import read_book  # Its parsers are slow to import.

        for found in read_book(book, options.encoding):
            if isinstance(found, Record):
                records.append(found)
            elif options.strict and found.skipped:
                raise InputError(str(found))
            else:
                problems.append(found)
    if not records and not citations:
        names = ", ".join(str(source) for source in listed(sources)) or "no source was given"
        raise InputError(f"{Problem(names, '', 'no papers were found.')}\n{_first_few(problems)}".strip())
    intake = merge_records(without_boilerplate(records), citations)
    intake.problems[:0] = problems
    return intake


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(
            f"--encoding: {encoding!r} is not known. Give a name such as cp1252 or gbk."
        ) from None


def _findings(entry: Entry | Problem, options: ReadOptions, depth: int) -> Iterator[Finding]:
    if isinstance(entry, Problem):
        yield entry
        return
    columns = options.columns or {}
    try:
        source = open_entry(entry, options.encoding)
        if not source.data.startswith(b"PK\x03\x04"):
            yield from map(_checked, read_file(source, columns))
            return
        archive = open_zip(source)
        if "xl/workbook.xml" in archive.namelist():
            yield from map(_checked, read_spreadsheet(source, archive, columns))
            return
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise UnreadableError(
                "it is an office document or an e-book. Save it as PDF, .xlsx, CSV or text."
            )
        if depth == limits.ARCHIVE_DEPTH:
            raise limits.refusal(entry.name, f"archives are nested past the limit of {limits.ARCHIVE_DEPTH}.")
        for member in archive_entries(entry.name, archive):
            yield from _findings(member, options, depth + 1)
    except UnreadableError as error:
        yield Problem(entry.name, error.place, error.cause)


def _checked(finding: Finding) -> Finding:
    if not isinstance(finding, Record):
        return finding
    document = finding.document
    limits.check_record_size(finding.file, finding.place, _size(document))
    # Under an id that names one paper, a few fields fill in what another record says of it.
    if not (document.title or document.abstract or document.text or finding.kind == IdKind.EXPLICIT):
        return Problem(finding.file, finding.place, "the record has no title, abstract or text.")
    return finding


def _size(document: Document) -> int:
    lists = (*document.authors, *document.keywords, *document.references)
    return len(document.title) + len(document.abstract) + len(document.text) + sum(map(len, lists))


def _first_few(problems: Sequence[Problem]) -> str:
    lines = [str(problem) for problem in problems[:_PROBLEMS_IN_AN_ERROR]]
    if len(problems) > len(lines):
        lines.append(f"... and {len(problems) - len(lines):,} more.")
    return "\n".join(lines)
