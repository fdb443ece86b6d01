"""What a manuscript has printed over and beside its text: a watermark, and line numbers."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from conceptatlas.read.pdf.lines import Line

OPENING_PAGES = 5
# A reference list or a table may count down a page too, but not this far on most of the opening pages.
_FEWEST_COUNTED_LINES = 15
_FEWEST_NUMBERS_IN_A_COLUMN = 4


class Overprint:
    """Learnt from the words of a file's opening pages, so that the others need not be held."""

    def __init__(self, opening: Sequence[Sequence[Line]]) -> None:
        sizes = [word.size for page in opening for word in page]
        self._large = 2 * median(sizes) if sizes else 0
        pages_with = Counter(
            stamp for page in opening for stamp in {_stamp(word) for word in page if word.size > self._large}
        )
        # A cover may lack the watermark, and may have the title where the next page has it.
        fewest = max(2, len(opening) - (len(opening) > 3))
        self._watermark = {stamp for stamp, count in pages_with.items() if count >= fewest}
        numbered = sum(
            any(int(run[-1].text) - int(run[0].text) >= _FEWEST_COUNTED_LINES for run in _counting(page))
            for page in opening
        )
        self._has_line_numbers = numbered > len(opening) / 2

    def removed_from(self, words: Sequence[Line]) -> list[Line]:
        numbers = {id(word) for run in _counting(words) for word in run} if self._has_line_numbers else set()
        return [
            word
            for word in words
            if id(word) not in numbers and not (word.size > self._large and _stamp(word) in self._watermark)
        ]


def _stamp(word: Line) -> tuple[str, int, int]:
    return word.text, round(word.size), round(word.baseline / 4)


def _counting(words: Sequence[Line]) -> list[list[Line]]:
    """Columns of numbers that count down the page, by ones or by fives."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) <= 5]
    numbers.sort(key=lambda word: word.baseline)
    runs: list[list[Line]] = []
    for step in (1, 5):
        awaiting: dict[tuple[int, int], list[Line]] = {}
        for number in numbers:
            value, place = int(number.text), round(number.right / 8)
            keys = [(value, near) for near in (place, place - 1, place + 1) if (value, near) in awaiting]
            run = awaiting.pop(keys[0]) if keys else []
            if not run:
                runs.append(run)
            run.append(number)
            awaiting[value + step, place] = run
    return [run for run in runs if len(run) >= _FEWEST_NUMBERS_IN_A_COLUMN]
