"""Read files, folders and archives into merged documents, and account for whatever was left out."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.boilerplate import without_boilerplate
from conceptatlas.read.files import Entry, archive_entries, find_files, open_entry, open_zip, size_of
from conceptatlas.read.formats.headings import check_columns
from conceptatlas.read.formats.spreadsheet import read_spreadsheet
from conceptatlas.read.identity.grouping import merge_records
from conceptatlas.read.options import PLAINLY, ReadOptions, Sources, listed
from conceptatlas.read.recognising import read_file
from conceptatlas.read.records import Citation, Finding, IdKind, Intake, Problem, Record
from conceptatlas.store.documents import Document

if TYPE_CHECKING:
    from conceptatlas.read.identity.bulk import Loners, Packed

# Under this size, starting processes and packing records take longer than they save.
BULK_BYTES = 4_000_000
_BYTES_A_CALL = 500_000
_PROBLEMS_IN_AN_ERROR = 5

OnFile = Callable[[int, int], None]


@dataclass
class _Found:
    records: list[Record] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def add(self, findings: Iterable[Finding], is_fatal: Callable[[Problem], bool]) -> None:
        for finding in findings:
            if isinstance(finding, Record):
                self.records.append(finding)
            elif isinstance(finding, Citation):
                self.citations.append(finding)
            elif is_fatal(finding):
                raise InputError(str(finding))
            else:
                self.problems.append(finding)

    def extend(self, other: "_Found") -> None:
        self.records += other.records
        self.citations += other.citations
        self.problems += other.problems


def read_sources(sources: Sources, options: ReadOptions = PLAINLY, on_file: OnFile | None = None) -> Intake:
    """Read everything under the paths. `on_file(done, total)` is called after each file."""
    sources = listed(sources)
    return _read_plainly(sources, _entries(sources, options), options, on_file)


def read_in_bulk(
    sources: Sources, options: ReadOptions, workers: int, on_file: OnFile | None = None
) -> tuple[Intake, "Loners | None"]:
    """The same, on several cores. Of a large input, the intake holds only the documents that merging touched."""
    sources = listed(sources)
    entries = _entries(sources, options)
    sizes = [size_of(entry) if isinstance(entry, Entry) else 0 for entry in entries]
    if None in sizes or sum(filter(None, sizes)) < BULK_BYTES:
        return _read_plainly(sources, entries, options, on_file), None
    from conceptatlas.read.identity.bulk import Bulk, packed
    from conceptatlas.read.spreading import Cores

    places = accumulate((size or 0 for size in sizes), initial=0)
    runs = groupby(zip(places, entries, strict=False), lambda pair: pair[0] // _BYTES_A_CALL)
    batches = [[entry for _, entry in run] for _, run in runs]
    bulk, found = Bulk(), _Found()
    with contextlib.closing(Cores(min(workers, len(batches)))) as cores:
        results = cores.map(_read_packed, ((batch, options) for batch in batches))
        for done, (records, rest) in zip(accumulate(map(len, batches)), results, strict=True):
            bulk.add(records)
            found.extend(rest)
            if on_file:
                on_file(done, len(entries))
        found.extend(_read_books(options))
        bulk.add(packed(found.records))
        _check_any(sources, len(bulk), found)
        intake, loners = bulk.merged(found.citations, cores)
    intake.problems[:0] = _said_once(found.problems)
    return intake, loners


def _entries(sources: Sequence[str | Path], options: ReadOptions) -> list[Entry | Problem]:
    check_columns(options.columns or {})
    _check_encoding(options.encoding)
    return find_files(sources)


def _read_plainly(
    sources: Sequence[str | Path],
    entries: Sequence[Entry | Problem],
    options: ReadOptions,
    on_file: OnFile | None,
) -> Intake:
    found = _Found()
    for done, entry in enumerate(entries, start=1):
        found.extend(_read_entry(entry, options))
        if on_file:
            on_file(done, len(entries))
    found.extend(_read_books(options))
    _check_any(sources, len(found.records), found)
    intake = merge_records(found.records, found.citations)
    intake.problems[:0] = _said_once(found.problems)
    return intake


def _read_packed(entries: Sequence[Entry | Problem], options: ReadOptions) -> tuple["Packed", _Found]:
    from conceptatlas.read.identity.bulk import packed

    found = _Found()
    for entry in entries:
        found.extend(_read_entry(entry, options))
    return packed(found.records), replace(found, records=[])


def _read_entry(entry: Entry | Problem, options: ReadOptions) -> _Found:
    found = _Found()
    found.add(_findings(entry, options, 0), lambda fault: options.strict and (fault.skipped or fault.damaged))
    if isinstance(entry, Entry) and not (found.records or found.citations):
        skipped = [problem for problem in found.problems if problem.skipped]
        if entry.named_by_user and skipped:
            raise InputError(_first_few(skipped))
        # The Anthology has files that only list an event's volumes.
        if not skipped and ".xml" not in Path(entry.path).suffixes:
            found.problems.append(Problem(entry.name, "", "it holds no records.", skipped=False))
    return replace(found, records=without_boilerplate(found.records))


def _read_books(options: ReadOptions) -> _Found:
    found = _Found()
    for book in listed(options.books):
        from conceptatlas.read.books.book import read_book  # Its parsers are slow to import.

        found.add(read_book(book, options.encoding), lambda fault: options.strict and fault.skipped)
    return found


def _check_any(sources: Sequence[str | Path], records: int, found: _Found) -> None:
    if not records and not found.citations:
        names = ", ".join(map(str, sources)) or "no source was given"
        raise InputError(
            f"{Problem(names, '', 'no papers were found.')}\n{_first_few(found.problems)}".strip()
        )


def _said_once(problems: Sequence[Problem]) -> list[Problem]:
    """Each worker reads the Anthology's indexes, and finds the same faults in them."""
    return list({each if each.damaged else place: each for place, each in enumerate(problems)}.values())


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
