"""A PDF as one document."""

import threading
from collections.abc import Iterator
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from conceptatlas.readers import fields, limits
from conceptatlas.readers.files import SourceFile
from conceptatlas.readers.pdf_lines import Line, lines_in_order, read_words
from conceptatlas.readers.pdf_parts import find_parts
from conceptatlas.readers.pdf_text import mend_glyphs
from conceptatlas.readers.records import Finding, IdKind, Problem, Record, UnreadableError

# PDFium is not safe to call from two threads, and a web server has many.
_PDFIUM = threading.Lock()
_FEWEST_LETTERS = 20
_RECOGNISE = "Run text recognition on it (ocrmypdf does that), or give its record from a reference manager."


def read_pdf(source: SourceFile) -> Iterator[Finding]:
    with _PDFIUM:
        pages, margin_text, scanned = _read_pages(source)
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


def _read_pages(source: SourceFile) -> tuple[list[list[Line]], str, int]:
    """Each page's lines, the turned text of the first page, and how many pages are only a picture."""
    pages, margin_text, scanned, size = [], "", 0, 0
    gutters: list[float] = []
    try:
        with pypdfium2.PdfDocument(source.data) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise limits.refusal(
                    source.name, f"it has more than the limit of {limits.PDF_PAGES:,} pages."
                )
            for number in range(len(pdf)):
                page = pdf[number]
                words, turned = read_words(page, number)
                margin_text = margin_text if number else turned
                size += sum(len(word.text) for word in words)
                limits.check_record_size(source.name, f"page {number + 1}", size)
                lines, gutters = lines_in_order(words, page.get_width(), gutters)
                pages.append(
                    [replace(line, text=text) for line in lines if (text := mend_glyphs(line.text).strip())]
                )
                scanned += len(words) < 25 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise UnreadableError("the PDF is locked with a password. Save a copy without one.") from error
        raise UnreadableError("the PDF is damaged or cut short. Get it again.") from error
    return pages, margin_text, scanned
