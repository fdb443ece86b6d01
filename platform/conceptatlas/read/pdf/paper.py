"""A PDF as one document."""

from collections.abc import Iterator
from dataclasses import replace

from conceptatlas.read import fields
from conceptatlas.read.files import SourceFile
from conceptatlas.read.pdf.pages import open_pdf, read_printed
from conceptatlas.read.pdf.parts import find_parts
from conceptatlas.read.records import Finding, IdKind, Problem, Record


def read_pdf(source: SourceFile) -> Iterator[Finding]:
    with open_pdf(source) as pdf:
        printed = read_printed(source, pdf)
    scanned, pages = printed.scanned, len(printed.pages)
    if scanned > pages / 2:
        cause = f"{scanned} of its {pages} pages are scans with no text, and only the others are read."
        yield Problem(source.name, "", cause, skipped=False, damaged=True)
    name = fields.storable(source.plain_name.stem)
    document = find_parts(printed)
    yield Record(replace(document, id=name, title=document.title or name), IdKind.FILE_NAME, source.name)
