"""A paper's title among the mastheads, labels and notices of its first page, and the cover sheet before that."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from conceptatlas.read.identity.same_paper import text_key
from conceptatlas.read.pdf.abstract import abstract_label, opens_body
from conceptatlas.read.pdf.authors import find_authors
from conceptatlas.read.pdf.lines import RAISED, Line

# Matched without spaces, since labels are often letter-spaced.
_LABEL = re.compile(
    r"(?:original|research|review|regular|full|length|short|brief|rapid|special|issue|invited|technical|case|study"
    r"|articles?|papers?|reports?|communications?|letters?|notes?|contribution|investigation|editorial|commentary"
    r"|perspective|protocol|methodology|open|access|accepted|authors?|manuscript|inpress|journalpreproofs?|preprint"
    r"|draft|sciencedirect|crossmark|checkforupdates|[nh][ih][hs]public)+"
)
_IMPRINT = re.compile(
    r"(?i)©|https?:|www\.|\bdoi\b|\bissn\b|\bvol(?:ume|\.)? ?\d|^(?:the )?(?:\w+ )?journal (?:of|homepage)\b"
    r"|^proceedings of|^contents lists|^available online|\b(?:draft|accepted|published) (?:version|manuscript)\b"
    r"|^typeset using|^published (?:as|in)\b|^under review|\d ?\((?:19|20)\d\d\),? \d|^[\w-]*\d[\w-]*$"
)
_COVER = re.compile(
    r"(?i)(?:accepted|author'?s?|published) (?:manuscript|version)|pre-?proof|post-?print|repository|researchgate"
    r"|to cite this|citation for (?:the )?published|recommended citation|stable url|open (?:access )?archive|take.?down"
    r"|terms (?:and|&) conditions|terms of use|additional works at|downloaded from|general rights"
)
_STRAY = re.compile(r"(?i)by|and|id|(?:[\W\d]|\b\w\b)+")
_LONGEST_COVER = 550  # words


class Heading(NamedTuple):
    title: Sequence[Line] = ()
    subtitle: Sequence[Line] = ()
    has_authors: bool = False

    @property
    def lines(self) -> list[Line]:
        return [*self.title, *self.subtitle]


def find_heading(
    page: Sequence[Line], body_size: float, common: Collection[str], stated: str = ""
) -> Heading:
    """The words that the file states as its title, or else the largest that have authors under them."""
    page = sorted(page, key=lambda line: line.baseline)
    end = next((index for index, line in enumerate(page) if abstract_label(line)), 0) or 25
    lines = [line for line in page[:end] if sum(map(str.isalpha, line.text)) >= 3 and not _is_label(line)]
    blocks = [block for block in _blocks(lines) if not _is_masthead(block, page)]
    if not blocks:
        return Heading(lines[:1])
    largest = max(block[0].size for block in blocks)
    large = [block for block in blocks if block[0].size >= max(0.5 * largest, min(1.05 * body_size, largest))]
    if largest < 1.05 * body_size:
        # All in one size, as a word processor leaves it.
        plain = [block for block in blocks[:4] if block[0].size > 0.95 * largest] or blocks[:1]
        large = [block[:1] if len(block) > 3 or find_authors(block[1:], common) else block for block in plain]
    large += [
        block
        for block in blocks
        if len(stated) > 15 and _key(block) == text_key(stated) and block not in large
    ]
    headings = [_with_subtitle(block, page, blocks, common) for block in large]
    # A journal's name is a sound title in no file, but it has no authors under it either.
    return max(
        headings,
        key=lambda found: (
            found.has_authors or (len(stated.split()) > 3 and text_key(stated) == _key(found.title)),
            len(found.title) > 1 or " " in found.title[0].text,
            round(found.title[0].size),
        ),
    )


def _key(lines: Sequence[Line]) -> str:
    return text_key("".join(line.text for line in lines))


def _is_label(line: Line) -> bool:
    return bool(_LABEL.fullmatch(text_key(line.text)) or _IMPRINT.search(line.text))


def _is_masthead(block: Sequence[Line], page: Sequence[Line]) -> bool:
    """The journal's name stands again in small print, beside its volume."""
    name = _key(block)
    others = (text_key(line.text) for line in page if line not in block)
    return len(name) < 60 and any(
        re.match(rf"{re.escape(name)}(?:vol|volume)?\d{{4}}", other) for other in others
    )


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines of one size that stand close under each other."""
    blocks: list[list[Line]] = []
    for line in lines:
        for block in blocks[-3:]:
            last = block[-1]
            is_under = 0 < line.baseline - last.baseline < 1.8 * last.size and line.left < last.right
            if is_under and last.left < line.right and abs(line.size - last.size) < 0.05 * last.size:
                block.append(line)
                break
        else:
            blocks.append([line])
    return blocks


def _with_subtitle(
    title: list[Line], page: Sequence[Line], blocks: Sequence[list[Line]], common: Collection[str]
) -> Heading:
    next_line = under(title[-1], page)[:1]
    if find_authors(next_line, common):
        return Heading(title, (), True)
    for block in (
        block for block in blocks if [block[0]] == next_line and block[0].size < title[0].size + 0.1
    ):
        for length in range(1, min(len(block), 3) + 1):
            names = under(block[length - 1], page)[:1]
            is_near = block[0].baseline - title[-1].baseline < 2.6 * title[0].size
            # A line that is set like the names is a row of names that we did not know for one.
            is_unlike = all((row.size, row.font) != (block[0].size, block[0].font) for row in names)
            if is_near and is_unlike and find_authors(names, common):
                return Heading(title, block[:length], True)
    return Heading(title)


def under(last: Line, page: Sequence[Line]) -> list[Line]:
    """The lines below one, without a margin's notes, stray marks and a lone "by"."""
    lower = [line for line in page if line.baseline > last.baseline + 1 and not _is_label(line)]
    beside = [line for line in lower if line.right < last.left and line.size < 0.5 * last.size]
    kept = [line for line in lower if line not in beside and not _STRAY.fullmatch(line.text)]
    return sorted(kept, key=lambda line: line.baseline)


def without_note_marks(lines: Sequence[Line]) -> list[Line]:
    """A mark at a title's end points to a footnote. Elsewhere, what is raised is a part of the title."""
    if not lines:
        return []
    last = lines[-1]
    raised = len(last.bare) - len(last.bare.rstrip(f"{RAISED} "))
    return [
        *lines[:-1],
        replace(last, text=last.text[: len(last.text) - raised].rstrip("∗*†‡⋆☆✩ ") or last.text),
    ]


def count_cover_pages(pages: Sequence[Sequence[Line]], body_size: float, common: Collection[str]) -> int:
    """A repository's or a publisher's sheets, after which the paper starts with its own title."""
    for count, (sheet, page) in enumerate(pairwise(pages[:3]), start=1):
        text = " ".join(line.text for line in sheet)
        if len(text.split()) > _LONGEST_COVER or any(opens_body(line) for line in sheet):
            break
        heading = find_heading(page, body_size, common)
        is_repeated = len(_key(heading.title)) > 15 and _key(heading.title) in text_key(text)
        is_large = bool(heading.title) and heading.title[0].size > 1.15 * body_size
        has_notice = bool(_COVER.search(text))
        if (heading.has_authors and (is_repeated or has_notice)) or (is_repeated and is_large and has_notice):
            return count
    return 0
