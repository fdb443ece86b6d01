"""The parts of a paper among its printed lines: title, authors, abstract, body and reference list."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from conceptatlas.read import fields
from conceptatlas.read.formats.prose import REFERENCES_HEADING
from conceptatlas.read.pdf.abstract import find_keywords, split_opening
from conceptatlas.read.pdf.authors import find_authors, stated_authors
from conceptatlas.read.pdf.imprint import find_doi, find_year
from conceptatlas.read.pdf.lines import Line
from conceptatlas.read.pdf.pages import Printed
from conceptatlas.read.pdf.references import entries_of, split_references
from conceptatlas.read.pdf.running_heads import without_running_heads
from conceptatlas.read.pdf.text import Joiner
from conceptatlas.read.pdf.title import Heading, count_cover_pages, find_heading, under, without_note_marks
from conceptatlas.store.documents import Document

_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) [A-Z]?\d{1,2}[:.]\s")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# Footnotes, and the lettering of figures, are set smaller than this share of the body's size.
_SMALL_PRINT = 0.86


def find_parts(printed: Printed) -> Document:
    pages = [page for page in printed.pages if page]
    every_line = [line for page in pages for line in page]
    size, common, stated = body_size(every_line), _common_words(every_line), printed.metadata
    covers = count_cover_pages(pages, size, common)
    cover, pages = [line.text for page in pages[:covers] for line in page], pages[covers:]
    lines = without_running_heads(pages)
    if not lines:
        return Document("")
    joiner = Joiner(lines)
    opening = [line for line in lines if line.page == lines[0].page]
    heading = find_heading(opening, size, common, stated.get("title", ""))
    front, abstract, rest = split_opening(lines, heading.lines)
    body, references = split_references(rest)
    in_text = {id(line) for line in (*heading.lines, *body) if line.size >= _SMALL_PRINT * size}
    in_text |= {id(line) for line in (*abstract, *references)}
    small_print = [
        *(line.text for line in pages[0] if id(line) not in in_text),
        printed.margins[lines[0].page],
    ]
    title = _title(heading, joiner)
    return Document(
        id="",
        title=title,
        abstract=fields.bare_abstract(joiner.sentence(abstract)),
        text=joiner.paragraphs(prose_lines(body, size)),
        year=find_year(small_print, cover, title, stated.get("subject", "")),
        authors=_authors(heading, front or opening[:8], printed, common),
        doi=find_doi(
            small_print,
            cover,
            [line.text for line in pages[-1]],
            f"{stated.get('doi')} {stated.get('subject')}",
        ),
        keywords=find_keywords(rest[:5], joiner),
        references=fields.distinct(entry for _, entry in entries_of(references, joiner)),
    )


def title_page(printed: Printed, size: float) -> tuple[str, tuple[str, ...]]:
    """A book's title and authors. Its cover may be a picture, or the title alone."""
    common = _common_words([line for page in printed.pages[:50] for line in page])
    pages = [page for page in printed.pages[:6] if 0 < len(page) < 25]
    headings = [(find_heading(page, size, common, printed.metadata.get("title", "")), page) for page in pages]
    for heading, page in sorted(headings, key=lambda found: not found[0].has_authors):
        if heading.title and heading.title[0].size > 1.2 * size:
            return _title(heading, Joiner(page)), _authors(heading, page, printed, common)
    stated = printed.metadata.get("title", "")
    is_file_name = re.search(r"(?i)\.\w{3,4}$|^untitled|_", stated)
    return "" if is_file_name else stated, stated_authors(printed.metadata.get("author", ""), None, common)


def _title(heading: Heading, joiner: Joiner) -> str:
    title, subtitle = (
        joiner.sentence(without_note_marks(part)) for part in (heading.title, heading.subtitle)
    )
    # A longer one is the title again in another language, or a summary.
    if not 0 < len(subtitle.split()) <= 14:
        return title
    return f"{title} {subtitle}" if title[-1] in ":?!.—–" else f"{title}: {subtitle}"


def _authors(
    heading: Heading, front: Sequence[Line], printed: Printed, common: Collection[str]
) -> tuple[str, ...]:
    if not heading.title:
        return ()
    last = heading.lines[-1]
    found = find_authors(under(last, [line for line in front if line.page == last.page]), common)
    stated = stated_authors(printed.metadata.get("author", ""), printed.pages[last.page], common)
    return stated if len(stated) > len(found) else found


def _common_words(lines: Sequence[Line]) -> set[str]:
    tokens = (
        token.strip(".,;:()") for line in lines if "@" not in line.text for token in line.text.split()[1:]
    )
    return {token for token in tokens if token.islower()}


def body_size(lines: Sequence[Line]) -> float:
    """The commonest size before the reference list, which may be the longer part."""
    sizes: Counter[float] = Counter()
    for line in lines:
        if sizes.total() > 2000 and REFERENCES_HEADING.fullmatch(line.text):
            break
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def prose_lines(lines: Sequence[Line], body_size: float) -> list[Line]:
    """Without footnotes, captions, tables and formulas, which would land in the middle of a sentence."""
    kept: list[Line] = []
    caption: Line | None = None
    for line in lines:
        continues = (
            caption and line.page == caption.page and 0 < line.baseline - caption.baseline < 1.35 * line.size
        )
        follows_text = kept and 0 < line.baseline - kept[-1].baseline < 1.35 * line.size
        caption = line if continues or (_CAPTION.match(line.text) and not follows_text) else None
        letters = sum(map(len, _LETTERS.findall(line.text)))
        is_table = line.text.count("\t") >= 2 and letters < 0.6 * len(line.text)
        has_words = letters > 0.35 * len(line.text) or (follows_text and line.text.endswith("."))
        if has_words and not caption and not is_table and line.size >= _SMALL_PRINT * body_size:
            kept.append(line)
    return kept
