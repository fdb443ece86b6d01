"""The words of a PDF page and where they stand, with the page turned so that its text is upright."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from pypdfium2 import raw

from conceptatlas.read.pdf.lines import RAISED, Line, is_raised

# PDFium's marks for a hyphen at the end of a line, and the soft hyphen.
_LINE_END_HYPHENS = "\x02\ufffe\xad"
_ACCENTS = dict(zip("´¨ˇˆ˜¸˘˚˝", "\u0301\u0308\u030c\u0302\u0303\u0327\u0306\u030a\u030b", strict=True))
_LOOSE_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
# In degrees. A recognised scan leans a little, and a watermark much more.
_MOST_SLANT = 10
_SAMPLED_LETTERS = 50
# The title and authors are on one of these, whatever covers come first.
_FRONT_PAGES = 3
# In characters. Publishers print a line or two up the margin of a scan.
_LONGEST_STAMP = 600


@dataclass(frozen=True)
class _View:
    """A page turned clockwise by a multiple of 90 degrees, and measured from its top left corner."""

    turn: int
    bounds: tuple[float, float, float, float]

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        if self.turn == 0:
            return x - left, top - y
        if self.turn == 90:
            return y - bottom, x - left
        if self.turn == 180:
            return right - x, y - bottom
        return top - y, right - x

    def box(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        (x1, y1), (x2, y2) = self.point(left, bottom), self.point(right, top)
        return min(x1, x2), max(y1, y2), max(x1, x2), min(y1, y2)


def read_words(page: Any, number: int) -> tuple[list[Line], str]:
    """The page's level words, and its turned text, such as arXiv's stamp in the margin."""
    text_page = _upright_text(page)
    view = _View(page.get_rotation(), page.get_bbox())
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    letters = _with_accents(text_page, text, view)
    font = ctypes.create_string_buffer(128)
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    words, turned = [], []
    for start, end in _word_spans(text):
        word = "".join(letters[start:end])
        if not word:
            continue
        if word[-1] in _LINE_END_HYPHENS:
            word = word[:-1] + "-"
        angle, size = _angle_and_size(handle, start)
        if _MOST_SLANT < (angle - view.turn) % 360 < 360 - _MOST_SLANT:
            turned.append(word)
            continue
        drawn = [index for index in range(start, end) if letters[index]]
        raw.FPDFText_GetCharOrigin(handle, drawn[0], x, y)
        raw.FPDFText_GetLooseCharBox(handle, drawn[-1], box)
        left, baseline = view.point(x.value, y.value)
        right = view.box(box.left, box.bottom, box.right, box.top)[2]
        if size > 0 and math.isfinite(size + left + baseline + right):
            raw.FPDFText_GetFontInfo(handle, start, font, len(font), None)
            words.append(Line(word, left, right, baseline, size, number, font.value))
            if number < _FRONT_PAGES and _angle_and_size(handle, drawn[-1])[1] < 0.88 * size:
                marks = [
                    RAISED if _is_mark(handle, view, index, words[-1]) else letters[index] for index in drawn
                ]
                words[-1].marked = "".join(marks)
    text_page.close()
    return words, " ".join(turned)


def _is_mark(handle: Any, view: _View, index: int, word: Line) -> bool:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    return is_raised(
        _angle_and_size(handle, index)[1], view.point(x.value, y.value)[1], word.size, word.baseline
    )


def has_picture(page: Any) -> bool:
    return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _upright_text(page: Any) -> Any:
    """Turns the page to suit most of its letters, since PDFium finds words and hyphens as the page is shown."""
    text_page = page.get_textpage()
    count = text_page.count_chars()
    turns = Counter({page.get_rotation(): 0})
    for index in range(0, count, count // _SAMPLED_LETTERS + 1):
        angle, _ = _angle_and_size(text_page.raw, index)
        if math.isfinite(angle) and not raw.FPDFText_IsGenerated(text_page.raw, index):
            turns[round(angle / 90) % 4 * 90] += 1
    turn = turns.most_common(1)[0][0]
    if turn == page.get_rotation() or (count <= _LONGEST_STAMP and has_picture(page)):
        return text_page
    text_page.close()
    page.set_rotation(turn)
    return page.get_textpage()


def _angle_and_size(handle: Any, index: int) -> tuple[float, float]:
    """A letter's direction in degrees, anticlockwise, and its height above that line."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    size = raw.FPDFText_GetFontSize(handle, index)  # negative in some files, with the matrix turned to match
    angle = math.atan2(size * matrix.b, size * matrix.a)
    return math.degrees(angle), abs(size * (matrix.d * math.cos(angle) - matrix.c * math.sin(angle)))


def _with_accents(text_page: Any, text: str, view: _View) -> list[str]:
    """TeX draws an accent as a glyph of its own, often after the rest of the line. Put each on its letter."""
    letters = list(text)
    for accent in islice(_LOOSE_ACCENT.finditer(text), 300):
        index = accent.start()
        left, bottom, right, _ = view.box(*text_page.get_charbox(index))
        for near in sorted(
            range(max(index - 120, 0), min(index + 3, len(text))), key=lambda at: abs(at - index)
        ):
            if not text[near].isalpha() or text[near] in _ACCENTS:
                continue
            start, foot, end, head = view.box(*text_page.get_charbox(near))
            if start <= (left + right) / 2 <= end and head - 5 < bottom < foot + 5:
                letters[near], letters[index] = text[near].replace("ı", "i") + _ACCENTS[accent[0]], ""
                break
    return letters


def _word_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for index, character in enumerate(text + " "):
        if character.isspace() or character in _LINE_END_HYPHENS:
            end = index if character.isspace() else index + 1
            if end > start:
                yield start, end
            start = index + 1
