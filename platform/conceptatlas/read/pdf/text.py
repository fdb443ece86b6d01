"""Running text from printed lines: ligatures, accents and hyphens mended, paragraphs found."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from conceptatlas.read.pdf.lines import Line

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff\ufffd-\uffff]")
_FOOTNOTE_MARK = re.compile(r"(?:(?<=[a-z]{4}[.,])|(?<=[%)”][.,]))\d{1,2}(?=\s|$)")
# First parts that nearly always keep their hyphen.
_HYPHENATED = {"self", "well", "two", "three", "four", "cross", "half"}
# Inner parts of a chain such as "state-of-the-art".
_CHAIN_LINKS = {"to", "of", "the", "and", "by", "in", "on"}
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"([^\W\d_]{1,40})-$")
_NUMBERED_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.|[A-H](?:\.\d{1,2})+)\s+[A-Z][^.]{2,70}"
)
# An address or a DOI that the line's end has cut.
_CUT_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/|doi: ?10\.)\S*(?<=[/._:=-])$")


def mend_glyphs(text: str) -> str:
    text = _UNPRINTABLE.sub("", text.translate(_LIGATURES))
    text = _FOOTNOTE_MARK.sub("", text)
    return unicodedata.normalize("NFC", text)


def is_numbered_heading(line: Line) -> bool:
    return bool(_NUMBERED_HEADING.fullmatch(line.text))


class Joiner:
    """Joins lines. Whether a hyphen at a line's end belongs to the word shows in the rest of the paper."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._counts: Counter[str] = Counter()
        continues = False
        for line in lines:
            words = _WORD.findall(line.text.lower())
            is_cut = line.text.endswith("-")
            for word in words[continues : len(words) - is_cut]:
                parts = word.split("-")
                self._counts.update(parts)
                self._counts.update(f"{one}-{other}" for one, other in pairwise(parts))
            continues = is_cut

    def sentence(self, lines: Sequence[Line]) -> str:
        pieces: list[str] = []
        for line in lines:
            text = " ".join(line.text.split())
            if (
                pieces
                and _CUT_ADDRESS.search(pieces[-1])
                and re.match(r"[a-z\d/]\S*[./\d]|[a-z\d]\S*$", text)
            ):
                pass
            elif pieces and pieces[-1].endswith("-") and not pieces[-1].endswith(" -"):
                if not self._keeps_hyphen(pieces[-1], text):
                    pieces[-1] = pieces[-1][:-1]
            elif pieces and not re.search(r"\d–$", pieces[-1]):
                pieces.append(" ")
            pieces.append(text)
        return "".join(pieces)

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        last, first = _LAST_WORD.search(before), _WORD.match(after)
        if not last or not first:
            return True
        left, right = last[1].lower(), first[0].partition("-")[0].lower()
        closed, hyphenated = self._counts[left + right], self._counts[f"{left}-{right}"]
        if closed or hyphenated:
            return hyphenated > closed
        in_chain = before[: last.start()].endswith("-") and left in _CHAIN_LINKS
        if in_chain or left in _HYPHENATED or after[0].isupper() != last[1][-1].isupper():
            return True
        return min(len(left), len(right)) > 3 and bool(self._counts[left] and self._counts[right])

    def paragraphs(self, lines: Sequence[Line]) -> str:
        widths = sorted(line.right - line.left for line in lines)
        full_width = widths[len(widths) * 2 // 3] if widths else 0
        groups: list[list[Line]] = []
        for line in lines:
            if not groups or ends_paragraph(groups[-1][-1], line, full_width):
                groups.append([])
            groups[-1].append(line)
        return "\n".join(self.sentence(group) for group in groups)


def ends_paragraph(line: Line, following: Line, full_width: float) -> bool:
    if following.text[0].islower():
        return False
    is_short = line.right - line.left < 0.85 * full_width
    is_set_apart = line.page == following.page and following.baseline - line.baseline > 1.7 * line.size
    ends_sentence = line.text[-1] in ".?!:"
    if abs(line.size - following.size) > 0.5 or (is_short and is_numbered_heading(line)):
        return True
    return is_short + is_set_apart + ends_sentence >= 2
