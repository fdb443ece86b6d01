"""The parts of a paper among its printed lines: title, authors, abstract, body and reference list."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import split_keywords
from conceptatlas.read.formats.prose import ABSTRACT_HEADING, REFERENCES_HEADING
from conceptatlas.read.pdf.lines import Line
from conceptatlas.read.pdf.pages import Printed
from conceptatlas.read.pdf.running_heads import without_running_heads
from conceptatlas.read.pdf.text import Joiner, ends_paragraph, is_numbered_heading
from conceptatlas.store.documents import Document

_AFTER_ABSTRACT = re.compile(r"(?i)(?:[1I]\.?\s+)?introduction$|(?:key ?words|index terms|ccs concepts)\b")
_KEYWORDS = re.compile(r"(?i)(?:key ?words|index terms)\s*[:.—–-]\s*")
_APPENDIX = re.compile(r"(?i:appendi(?:x|ces)|supplementary materials?)\b.{0,80}")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) [A-Z]?\d{1,2}[:.]\s")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_DATED = re.compile(
    r"(?:©|[Cc]opyright|Proceedings|[Pp]ublished|[Vv]ol\b|pages \d|arXiv:).{0,150}?\b((?:19|20)\d\d)\b(?![.–-]\d)"
)
_NAME_MARKS = re.compile(r"[\d∗*†‡§¶♠♣♦♥♢⋆⋄#]+")
_PERSON = re.compile(r"[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){1,3}")
_INSTITUTION = re.compile(
    r"(?i)\b(univers|institut|depart|dept|school|college|lab\b|labs\b|laborator|research|cent(er|re)\b|inc\b|"
    r"science|facult|academy|group|corporation|technolog|engineering|hospital|ai\b)"
)
_PARTICLES = {"van", "von", "de", "der", "den", "del", "da", "di", "la", "le", "dos", "bin", "al"}
# Footnotes, and the lettering of figures, are set smaller than this share of the body's size.
_SMALL_PRINT = 0.86


def find_parts(printed: Printed) -> Document:
    pages, margin_text = printed.pages, printed.margins[0]
    lines = without_running_heads(pages)
    if not lines:
        return Document("")
    size = body_size(lines)
    joiner = Joiner(lines)
    title = _title(lines, size)
    front, abstract, rest = _split_opening(lines, title)
    body, references = _split_references(rest)
    first_page = next(page for page in pages if page)
    in_text = {
        id(line) for line in (*title, *abstract, *references, *body) if line.size >= _SMALL_PRINT * size
    }
    imprint = " ".join([*(line.text for line in first_page if id(line) not in in_text), margin_text])
    dated = _DATED.search(imprint)
    doi = re.search(r"(?i)doi(?:\.org/|:? ?)(10\.(?!5281|6084)\S+)", imprint)  # not a data set's
    return Document(
        id="",
        title=joiner.sentence(title).rstrip("∗*†‡ "),
        abstract=fields.bare_abstract(joiner.sentence(abstract)),
        text=joiner.paragraphs(prose_lines(body, size)),
        year=int(dated[1]) if dated else None,
        authors=_authors(front),
        doi=fields.parse_doi(doi[1]) if doi else "",
        keywords=_keywords(rest[:5], joiner),
        references=fields.distinct(joiner.references(references)),
    )


def body_size(lines: Sequence[Line]) -> float:
    """The commonest size before the reference list, which may be the longer part."""
    sizes: Counter[float] = Counter()
    for line in lines:
        if sizes.total() > 2000 and REFERENCES_HEADING.fullmatch(line.text):
            break
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def title_page(printed: Printed, size: float) -> tuple[str, tuple[str, ...]]:
    """A book's title and authors."""
    lines = next(page for page in printed.pages if page)
    title = _title(lines, size)
    below = [line for line in lines if title and line.baseline > title[-1].baseline]
    return Joiner(lines).sentence(title), _authors(below)


def _title(lines: Sequence[Line], body_size: float) -> list[Line]:
    """The largest words above the abstract on the first page, or else its first line."""
    page = sorted((line for line in lines if line.page == lines[0].page), key=lambda line: line.baseline)
    end = next((index for index, line in enumerate(page) if _abstract_label(line)), 0) or 15
    candidates = [line for line in page[:end] if sum(map(str.isalpha, line.text)) >= 3]
    if not candidates:
        return []
    largest = max(line.size for line in candidates)
    if largest < 1.05 * body_size:
        return candidates[:1]
    title: list[Line] = []
    for line in candidates:
        if line.size > 0.95 * largest:
            if title and line.baseline - title[-1].baseline > 1.8 * largest:
                if len(title) > 1 or " " in title[0].text:
                    break
                title = []  # a journal's one-word name
            title.append(line)
    return title


def _abstract_label(line: Line) -> int:
    """The length of the word that announces the abstract, with its punctuation; 0 if there is none."""
    label = ABSTRACT_HEADING.match(line.text)
    mark = (
        re.match(r"\s*(?:[:.—–]|- |$)\s*|\s+(?=[A-Z][a-z]* [a-z]{2,} )", line.text[label.end() :])
        if label
        else None
    )
    return label.end() + mark.end() if label and mark and not line.text[0].islower() else 0


def _split_opening(lines: list[Line], title: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """What stands between the title and the abstract, the abstract, and all that follows."""
    first_page = lines[0].page
    title_end = title[-1].baseline if title else float("-inf")
    lines = [line for line in lines if line.page != first_page or line.baseline > title_end]
    start = next(
        (index for index, line in enumerate(lines) if line.page <= first_page + 1 and _abstract_label(line)),
        None,
    )
    if start is None or (lines[start].page != first_page and lines[start].text.lower().startswith("summary")):
        return _split_unlabelled(lines, first_page)
    label = lines[start]
    above = [
        line.page < label.page
        or (line.page == label.page and line.baseline < label.baseline - 2 * label.size)
        for line in lines
    ]
    front = [line for line, is_above in zip(lines, above, strict=True) if is_above]
    rest = [line for index, line in enumerate(lines) if not above[index] and index > start]
    beside = [line for index, line in enumerate(lines[:start]) if not above[index]]
    opening = label.text[_abstract_label(label) :]
    abstract = [replace(label, text=opening)] if opening else []
    taken = 0
    for line in rest[:80]:
        if abstract and _ends_abstract(abstract[-1], line):
            break
        abstract.append(line)
        taken += 1
    return front, abstract, beside + rest[taken:]


def _ends_abstract(last: Line, line: Line) -> bool:
    if _AFTER_ABSTRACT.match(line.text) or (is_numbered_heading(line) and not last.text[-1].isalpha()):
        return True
    gap = line.baseline - last.baseline
    is_finished = last.text.rstrip('0123456789∗*†)”" ').endswith((".", "?", "!"))
    return abs(line.size - last.size) > (0.5 if is_finished else 1.5) or (
        is_finished and not 0 < gap < 2.2 * last.size
    )


def _split_unlabelled(lines: list[Line], first_page: int) -> tuple[list[Line], list[Line], list[Line]]:
    """With no heading, the paragraphs before the introduction serve, or else the introduction's first."""
    start = next((index for index, line in enumerate(lines[:25]) if _is_sentence(line)), 0)
    for end in range(start + 1, min(len(lines), start + 40)):
        if lines[end].page == first_page and _AFTER_ABSTRACT.match(lines[end].text):
            return lines[:start], lines[start:end], lines[end:]
    heading = next((index for index, line in enumerate(lines[:25]) if _AFTER_ABSTRACT.match(line.text)), None)
    if heading is None or not lines[heading + 1 :]:
        return lines[:start], [], lines[start:] if _authors(lines[:start]) else lines
    first, *others = lines[heading + 1 : heading + 40]
    if is_numbered_heading(first):
        return lines[:heading], [], lines[heading:]
    after_lead = first.text[first.lead :]
    paragraph = [replace(first, text=after_lead) if after_lead[:1].isupper() else first]
    for line in others:
        if ends_paragraph(paragraph[-1], line, first.right - first.left) or (
            paragraph[-1].text.endswith(".") and line.lead
        ):
            break
        paragraph.append(line)
    return lines[:heading], paragraph, lines[heading:]


def _is_sentence(line: Line) -> bool:
    words = line.text.split()
    return len(words) >= 6 and sum(word.islower() and word.isalpha() for word in words) > len(words) / 2


def _split_references(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The list runs from its heading to the next heading, which opens an appendix or another chapter."""
    body: list[Line] = []
    references: list[Line] = []
    size: float | None = None
    in_list = False
    for index, line in enumerate(lines):
        if REFERENCES_HEADING.fullmatch(" ".join(line.text.split())) and not line.text[0].islower():
            following = lines[index + 1 : index + 21]
            if any(fields.parse_year(entry.text) for entry in following):
                in_list, size = True, max(entry.size for entry in following[:2])
                continue
        if (
            in_list
            and size
            and (line.size > 1.08 * size or _APPENDIX.fullmatch(line.text))
            and line.text[0].isupper()
        ):
            in_list = False
        (references if in_list else body).append(line)
    return body, references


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


def _authors(front: Sequence[Line]) -> tuple[str, ...]:
    """The names in the first row under the title, and in later rows unless addresses are set in their font."""
    names: list[str] = []
    other_fonts: set[bytes] = set()
    for line in sorted(front, key=lambda line: (round(line.baseline / 6), line.left)):
        parts = [part.strip() for part in re.split(r"[\t,;·&]|\band\b", _NAME_MARKS.sub(",", line.text))]
        parts = [part for part in parts if len(part) > 1]
        if not all(_is_person(part) for part in parts):
            if not names:
                break
            other_fonts.add(line.font)
        elif line.font not in other_fonts:
            names += parts
    return fields.distinct(names)


def _is_person(text: str) -> bool:
    capitalised = all(word[0].isupper() or word in _PARTICLES for word in text.split())
    return capitalised and bool(_PERSON.fullmatch(text)) and not _INSTITUTION.search(text)


def _keywords(lines: Sequence[Line], joiner: Joiner) -> tuple[str, ...]:
    for index, line in enumerate(lines):
        if label := _KEYWORDS.match(line.text):
            end = index + 1
            while end < len(lines) and 0 < lines[end].baseline - lines[end - 1].baseline < 1.35 * line.size:
                end += 1
            listed = joiner.sentence(lines[index:end])[len(label[0].rstrip()) :].replace("·", ";")
            return fields.distinct(keyword.strip(" .") for keyword in split_keywords(listed))
    return ()
