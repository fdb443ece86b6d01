"""A paper's abstract and keywords, with or without a label."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import split_keywords
from conceptatlas.read.formats.prose import ABSTRACT_HEADING
from conceptatlas.read.pdf.lines import Line
from conceptatlas.read.pdf.text import Joiner, ends_paragraph, is_numbered_heading

_AFTER_ABSTRACT = re.compile(r"(?i)(?:[1I]\.?\s+)?introduction$|(?:key ?words|index terms|ccs concepts)\b")
_KEYWORDS = re.compile(r"(?i)(?:key ?words|index terms)\s*[:.—–-]\s*")
_INFO_COLUMN = re.compile(r"(?i)a ?r ?t ?i ?c ?l ?e\s+i ?n ?f ?o\s+(?=a ?b ?s)")
_NOTICE = re.compile(
    r"(?i)©|copyright\b|correspond(?:ence|ing author)|\(?(?:received|accepted|dated|edited by|citation)\b[: ]"
    r"|this (?:is an open.access|(?:article|work) is (?:licensed|distributed))|\S*\s?\S+@"
)


def opens_body(line: Line) -> bool:
    return bool(re.fullmatch(r"(?i)(?:[1I]\.?\s+)?introduction", line.text))


def abstract_label(line: Line) -> int:
    """The length of the word that announces the abstract, with its punctuation; 0 if there is none."""
    if _INFO_COLUMN.match(line.text) or re.fullmatch("a ?b ?s ?t ?r ?a ?c ?t", line.text):
        return len(line.text)
    label = ABSTRACT_HEADING.match(line.text)
    mark = (
        re.match(r"\s*(?:[:.—–]|- |$)\s*|\s+(?=[A-Z][a-z]* [a-z]{2,} )", line.text[label.end() :])
        if label
        else None
    )
    return label.end() + mark.end() if label and mark and not line.text[0].islower() else 0


def split_opening(lines: list[Line], title: Sequence[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """What stands between the title and the abstract, the abstract, and all that follows."""
    first_page = lines[0].page
    title_end = title[-1].baseline if title else float("-inf")
    lines = [line for line in lines if line.page != first_page or line.baseline > title_end]
    start = next(
        (index for index, line in enumerate(lines) if line.page <= first_page + 1 and abstract_label(line)),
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
    if _INFO_COLUMN.match(label.text):
        rest = _without_info_column(rest, label)
    opening = label.text[abstract_label(label) :]
    abstract = [replace(label, text=opening)] if opening else []
    taken = 0
    for line in rest[:80]:
        if abstract and _ends_abstract(abstract[-1], line):
            break
        abstract.append(line)
        taken += 1
    return front, abstract, beside + rest[taken:]


def _without_info_column(lines: list[Line], label: Line) -> list[Line]:
    """Elsevier sets dates and keywords to the left of the abstract, on the same rows."""
    rows = list(takewhile(lambda line: line.page == label.page and not opens_body(line), lines[:40]))
    kept = [
        replace(line, text=line.text.partition("\t")[2]) if line.left < label.left + 20 else line
        for line in rows
    ]
    size = max((line.size for line in kept if line.text), default=0)
    return [replace(line, size=size) for line in kept if line.text] + lines[len(rows) :]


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
    start = _first_prose(lines[:40])
    heading = next((index for index, line in enumerate(lines[:40]) if _AFTER_ABSTRACT.match(line.text)), None)
    if start is not None and (heading is None or start < heading):
        end = start + 1
        while (
            end < len(lines)
            and lines[end].page == first_page
            and not _ends_abstract(lines[end - 1], lines[end])
        ):
            end += 1
        is_apart = heading is not None or any(
            abs(line.size - lines[start].size) > 0.4 for line in lines[end : end + 1]
        )
        if is_apart and end - start < 40:
            return lines[:start], lines[start:end], lines[end:]
    if heading is None or not lines[heading + 1 :]:
        return lines[: start or 0], [], lines[start or 0 :]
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


def _first_prose(lines: Sequence[Line]) -> int | None:
    """Past the licence, the dates and the address for letters, each with the lines that continue it."""
    in_notice, paragraph = False, 0
    for index, line in enumerate(lines):
        continues = 0 < line.baseline - lines[index - 1].baseline < 1.5 * line.size
        in_notice = bool(_NOTICE.match(line.text)) or (
            in_notice and continues and line.size == lines[index - 1].size
        )
        if not continues or line.size != lines[index - 1].size or len(lines[index - 1].text.split()) < 5:
            paragraph = index
        if _is_sentence(line) and not in_notice:
            return paragraph if lines[paragraph].font == line.font and line.text[0].islower() else index
    return None


def _is_sentence(line: Line) -> bool:
    words = line.text.split()
    return len(words) >= 6 and sum(word.islower() and word.isalpha() for word in words) > len(words) / 2


def find_keywords(lines: Sequence[Line], joiner: Joiner) -> tuple[str, ...]:
    for index, line in enumerate(lines):
        if label := _KEYWORDS.match(line.text):
            end = index + 1
            while end < len(lines) and 0 < lines[end].baseline - lines[end - 1].baseline < 1.35 * line.size:
                end += 1
            listed = joiner.sentence(lines[index:end])[len(label[0].rstrip()) :].replace("·", ";")
            return fields.distinct(keyword.strip(" .") for keyword in split_keywords(listed))
    return ()
