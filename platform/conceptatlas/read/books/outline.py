"""A book in a PDF, cut where its outline says."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields
from conceptatlas.read.books.formulas import without_printed_formulas
from conceptatlas.read.books.headings import clean_title, is_bibliography, is_no_lesson, is_number
from conceptatlas.read.books.sections import Book, Imprint, Section, nested
from conceptatlas.read.files import SourceFile
from conceptatlas.read.identity.same_paper import text_key
from conceptatlas.read.pdf.lines import Line
from conceptatlas.read.pdf.pages import open_pdf, read_printed
from conceptatlas.read.pdf.parts import body_size, prose_lines, title_page
from conceptatlas.read.pdf.references import entries_of
from conceptatlas.read.pdf.running_heads import without_running_heads
from conceptatlas.read.pdf.text import Joiner, is_numbered_heading

_NUMBER = r"(?:\d{1,2}|[A-H])(?:\.\d{1,2}){0,3}\b"
_CROSS_REFERENCE = re.compile(rf"(?:§|\b(?i:(?:sub)?sections?|chapters?|appendix|sec\.|ch\.)) ?({_NUMBER})")
_CODE_FONT = re.compile(rb"(?i)mono|courier|consol|menlo|cmtt|sftt|nimbusmon|typewriter|txtt|code")
_DISPLAYED = re.compile(
    r"\d{1,2}:\s|(?:Algorithm|Listing) \d[\d.]*:? [A-Z]|.*\t[(\[][A-Z\d]+(?:\.\d+)?[a-z]?[)\]]$"
)


class _Bookmark(NamedTuple):
    level: int
    title: str
    page: int
    # Down from the top of the page.
    height: float


class _Heading(NamedTuple):
    """The lines from `start` to `end` print it."""

    start: int
    end: int
    level: int
    title: str


def read_outlined_pdf(source: SourceFile) -> Book:
    with open_pdf(source) as pdf:
        bookmarks = list(_bookmarks(pdf))
        if not bookmarks:
            raise UnreadableError(
                "the PDF has no outline (bookmarks) to find its sections by. "
                "Give the book's EPUB or HTML, or add this file as a paper, without --book."
            )
        printed = read_printed(source, pdf)
        labels = [pdf.get_page_label(number) or str(number + 1) for number in range(len(pdf))]
    lines = without_running_heads(printed.pages)
    size, joiner = body_size(lines), Joiner(lines)
    headings = _located(bookmarks, lines)
    headings = sorted(headings + _unlisted(headings, lines, size), key=lambda heading: heading.start)
    sections = []
    for heading, following in pairwise([*headings, _Heading(len(lines), 0, 0, "")]):
        body = lines[heading.end : following.start]
        section = Section(
            clean_title(heading.title), pages=[labels[line.page] for line in body[:1] + body[-1:]]
        )
        if is_bibliography(section.title):
            section.entries = {
                f"[{label}] {entry}" if label else entry: [] for label, entry in entries_of(body, joiner)
            }
        if not section.entries:
            text = joiner.paragraphs([line for line in prose_lines(body, size) if _is_prose(line)])
            section.paragraphs = [
                kept for part in text.split("\n") if " " in (kept := without_printed_formulas(part))
            ]
            section.links = _CROSS_REFERENCE.findall(text)
        opening = " ".join(line.text for line in lines[heading.start : heading.end])
        if number := re.match(rf"(?i:chapter |appendix )?({_NUMBER})", opening):
            # A chapter's number is often missing from its own heading.
            section.anchors = [number[1], number[1].partition(".")[0]]
        sections.append((heading.level, section))
    chapters = nested(sections)
    for chapter in _chapters(chapters):
        for section in (chapter, *chapter.children):
            section.is_unit = True
    return Book(Imprint(*title_page(printed, size)), chapters)


def _bookmarks(pdf: Any) -> Iterator[_Bookmark]:
    from pypdfium2 import PdfDest, raw

    for bookmark in pdf.get_toc():
        action = raw.FPDFBookmark_GetAction(bookmark)
        by_action = raw.FPDFAction_GetDest(pdf, action) if action else None
        destination = bookmark.get_dest() or (PdfDest(by_action, pdf) if by_action else None)
        page = destination.get_index() if destination else None
        if destination and page is not None and page < len(pdf):
            mode, place = destination.get_view()
            top = place[1:2] if mode == raw.PDFDEST_VIEW_XYZ else place[:1] * (mode == raw.PDFDEST_VIEW_FITH)
            height = pdf.get_page_size(page)[1] - top[0] if top and top[0] else 0
            yield _Bookmark(bookmark.level, fields.storable(bookmark.get_title()), page, height)


def _located(bookmarks: Sequence[_Bookmark], lines: Sequence[Line]) -> list[_Heading]:
    """A bookmark points near its heading, or only at its page. The heading's own words say where it is."""
    pages = [line.page for line in lines]
    headings = []
    for mark in bookmarks:
        on_page = range(bisect_left(pages, mark.page), bisect_left(pages, mark.page + 1))
        wanted = text_key(clean_title(mark.title))
        spans = [
            (start, end)
            for start in on_page
            for end in range(start + 1, min(start + 3, on_page.stop) + 1)
            for printed in [" ".join(line.text for line in lines[start:end])]
            if wanted in (text_key(clean_title(printed)), text_key(printed.partition("\t")[2]))
        ]
        below = next((index for index in on_page if lines[index].baseline > mark.height), on_page.stop)
        start, end = min(
            spans, key=lambda span: (span[0] < below - 1, abs(span[0] - below)), default=(below, below)
        )
        start -= start > on_page.start and is_number(lines[start - 1].text)
        headings.append(_Heading(start, end, mark.level, mark.title))
    return headings


def _unlisted(listed: Sequence[_Heading], lines: Sequence[Line], size: float) -> list[_Heading]:
    """Outlines leave out the exercises, the references and the lowest headings."""
    levels = {lines[heading.end - 1].size: heading.level for heading in listed if heading.end > heading.start}
    taken = {index for heading in listed for index in range(heading.start, heading.end)}
    first, lowest = min(heading.start for heading in listed), max(heading.level for heading in listed)
    found = []
    for index, line in enumerate(lines):
        if index < first or index in taken or not (line.size > 1.08 * size or b"Bold" in line.font):
            continue
        title = clean_title(line.text)
        is_matter = title[:1].isupper() and (is_no_lesson(title) or is_bibliography(title)) and not line.lead
        is_large = line.size > 1.08 * size
        if (is_matter and (is_large or len(title.split()) < 3)) or (is_large and is_numbered_heading(line)):
            level = levels.get(line.size, lowest + 1) if is_large else lowest + 1
            found.append(_Heading(index, index + 1, level, title))
    return found


def _is_prose(line: Line) -> bool:
    words = re.findall(r"[^\W\d_]{3,}", line.text)
    is_formula = bool(re.search(r"[=≤≥∝←∑]", line.text)) and sum(map(len, words)) < 0.45 * len(line.text)
    is_code = _CODE_FONT.search(line.font) and not line.lead and len(words) < 9
    return not (is_formula or is_code or _DISPLAYED.match(line.text) or line.text.count("\t") > 2)


def _chapters(sections: Sequence[Section]) -> Iterator[Section]:
    """Below the parts, which have no text of their own and hold sections that have sections."""
    for section in sections:
        if section.own_words < 100 and any(
            child.words > 5000 and child.children for child in section.children
        ):
            section.is_unit = True
            yield from section.children
        else:
            yield section
