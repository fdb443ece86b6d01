"""A PDF's printed lines, page by page, and what the file says of itself."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import pypdfium2

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields, limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.pdf.lines import RAISED, Line, lines_in_order
from conceptatlas.read.pdf.overprint import OPENING_PAGES, Overprint
from conceptatlas.read.pdf.text import mend_glyphs
from conceptatlas.read.pdf.words import has_picture, read_words

# PDFium is not safe to call from two threads, and a web server has many.
_PDFIUM = threading.Lock()
_FEWEST_LETTERS = 20
_RECOGNISE = "Run text recognition on it (ocrmypdf does that), or give its record from a reference manager."


@dataclass
class Printed:
    pages: list[list[Line]] = field(default_factory=list)
    # Each page's turned text, such as arXiv's stamp in the margin.
    margins: list[str] = field(default_factory=list)
    # How many pages are only a picture.
    scanned: int = 0
    metadata: dict[str, str] = field(default_factory=dict)


@contextmanager
def open_pdf(source: SourceFile) -> Iterator[Any]:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(source.data) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise limits.refusal(
                    source.name, f"it has more than the limit of {limits.PDF_PAGES:,} pages."
                )
            yield pdf
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnreadableError("the PDF is locked with a password. Save a copy without one.") from error
        raise UnreadableError("the PDF is damaged or cut short. Get it again.") from error


def read_printed(source: SourceFile, pdf: Any) -> Printed:
    printed = Printed(metadata=_metadata(pdf))
    unread = _words(source, pdf, printed)
    opening = list(islice(unread, OPENING_PAGES))
    overprint = Overprint([words for words, _ in opening])
    gutters: list[float] = []
    for words, width in chain(opening, unread):
        lines, gutters = lines_in_order(overprint.removed_from(words), width, gutters)
        mended = (_mended(line) for line in lines)
        printed.pages.append([line for line in mended if line.text])
    text = "".join(line.text for page in printed.pages for line in page)
    letters = sum(map(str.isalpha, text))
    if letters < _FEWEST_LETTERS or (printed.scanned == len(pdf) and letters < 200 * len(pdf)):
        raise UnreadableError(f"the PDF has no text: it is probably a scan. {_RECOGNISE}")
    if letters < 0.25 * len(text):
        raise UnreadableError(f"the PDF's fonts do not say which letters they show. {_RECOGNISE}")
    return printed


def _mended(line: Line) -> Line:
    marked = (
        RAISED.join(mend_glyphs(part) for part in line.marked.split(RAISED)) if RAISED in line.marked else ""
    )
    return replace(line, text=mend_glyphs(line.text).strip(), marked=marked.strip())


def _metadata(pdf: Any) -> dict[str, str]:
    try:
        keys = ("Title", "Author", "Subject", "doi")
        return {
            key.lower(): fields.without_markup(fields.storable(pdf.get_metadata_value(key))) for key in keys
        }
    except UnicodeDecodeError:
        return {}


def _words(source: SourceFile, pdf: Any, printed: Printed) -> Iterator[tuple[list[Line], float]]:
    size = 0
    for number in range(len(pdf)):
        page = pdf[number]
        words, turned = read_words(page, number)
        size += sum(len(word.text) for word in words)
        limits.check_record_size(source.name, f"page {number + 1}", size)
        printed.margins.append(turned)
        printed.scanned += len(words) < 25 and has_picture(page)
        yield words, page.get_width()
        page.close()
