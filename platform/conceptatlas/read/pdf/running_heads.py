"""What is printed at the top and foot of the pages, and is no part of the text."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from conceptatlas.read.pdf.lines import Line

_PAGE_NUMBER = re.compile(r"(?i)\W{0,2}(?:page )?\d{1,5}(?: (?:of|/) \d{1,4})?\W{0,2}")
_OUTER_NUMBER = re.compile(r"^(\d{1,4})\s|\s(\d{1,4})$")


def without_running_heads(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """Drop page numbers, and outer lines that other pages have in the same place.

    A book's heads change with each section, and are known by a number that keeps step with the pages.
    """
    repeats: dict[Hashable, list[Line]] = defaultdict(list)
    dropped: set[int] = set()
    for page in pages:
        by_height = sorted(page, key=lambda line: line.baseline)
        for line in by_height[:3] + by_height[3:][-3:]:
            height = round(line.baseline / 4)
            repeats[re.sub(r"[\d\s]+", "", line.text), height].append(line)
            if line is by_height[0] or line is by_height[-1]:
                for first, last in _OUTER_NUMBER.findall(line.text):
                    repeats[int(first or last) - line.page, height].append(line)
            if _PAGE_NUMBER.fullmatch(line.text):
                dropped.add(id(line))
    for lines in repeats.values():
        if len({line.page for line in lines}) >= max(2, min(len(pages) // 5, 8)):
            is_spread = len(pages) > 8 and lines[-1].page - lines[0].page > 5 * len(lines)  # "Exercises"
            dropped.update(id(line) for line in lines if not is_spread)
    return [line for page in pages for line in page if id(line) not in dropped]
