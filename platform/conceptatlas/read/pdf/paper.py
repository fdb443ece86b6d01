"""A PDF as one document."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice

import pypdfium2

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields, limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.pdf.lines import Line, lines_in_order
from conceptatlas.read.pdf.overprint import OPENING_PAGES, Overprint
from conceptatlas.read.pdf.parts import find_parts
from conceptatlas.read.pdf.text import mend_glyphs
from conceptatlas.read.pdf.words import has_picture, read_words
from conceptatlas.read.records import Finding, IdKind, Problem, Record

# PDFium is not safe to call from two threads, and a web server has many.
_PDFIUM = threading.Lock()
_FEWEST_LETTERS = 20
_RECOGNISE = "Run text recognition on it (ocrmypdf does that), or give its record from a reference manager."


@dataclass(frozen=True)
class _Page:
    words: list[Line]
    turned_text: str
    width: float
    is_scan: bool


def read_pdf(source: SourceFile) -> Iterator[Finding]:
    with _PDFIUM, closing(_read_pages(source)) as unread:
        pages, margin_text, scanned = _read_lines(unread)
    text = "".join(line.text for page in pages for line in page)
    letters = sum(map(str.isalpha, text))
    if letters < _FEWEST_LETTERS or (scanned == len(pages) and letters < 200 * len(pages)):
        raise UnreadableError(f"the PDF has no text: it is probably a scan. {_RECOGNISE}")
    if letters < 0.25 * len(text):
        raise UnreadableError(f"the PDF's fonts do not say which letters they show. {_RECOGNISE}")
    if scanned > len(pages) / 2:
        cause = f"{scanned} of its {len(pages)} pages are scans with no text, and only the others are read."
        yield Problem(source.name, "", cause, skipped=False, damaged=True)
    name = fields.storable(source.plain_name.stem)
    document = find_parts(pages, margin_text)
    yield Record(replace(document, id=name, title=document.title or name), IdKind.FILE_NAME, source.name)


def _read_lines(unread: Iterator[_Page]) -> tuple[list[list[Line]], str, int]:
    """Each page's lines, the turned text of the first page, and how many pages are only a picture."""
    opening = list(islice(unread, OPENING_PAGES))
    overprint = Overprint([page.words for page in opening])
    pages, scanned = [], 0
    gutters: list[float] = []
    for page in chain(opening, unread):
        lines, gutters = lines_in_order(overprint.removed_from(page.words), page.width, gutters)
        pages.append([replace(line, text=text) for line in lines if (text := mend_glyphs(line.text).strip())])
        scanned += page.is_scan
    return pages, opening[0].turned_text if opening else "", scanned


def _read_pages(source: SourceFile) -> Generator[_Page, None, None]:
    size = 0
    try:
        with pypdfium2.PdfDocument(source.data) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise limits.refusal(
                    source.name, f"it has more than the limit of {limits.PDF_PAGES:,} pages."
                )
            for number in range(len(pdf)):
                page = pdf[number]
                words, turned = read_words(page, number)
                size += sum(len(word.text) for word in words)
                limits.check_record_size(source.name, f"page {number + 1}", size)
                is_scan = len(words) < 25 and has_picture(page)
                yield _Page(words, turned, page.get_width(), is_scan)
                page.close()
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnreadableError("the PDF is locked with a password. Save a copy without one.") from error
        raise UnreadableError("the PDF is damaged or cut short. Get it again.") from error
