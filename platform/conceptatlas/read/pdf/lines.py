"""The lines of a PDF page in reading order, from where its words stand."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

_FEWEST_LINES_IN_A_COLUMN = 3
_ENTRY_NUMBER = re.compile(r"\d{1,3}\.|\[\d{1,3}\]")
RAISED = "\ue000"


@dataclass(slots=True)
class Line:
    """A word, a run of words or a whole line. The baseline is measured down from the top of the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    page: int
    font: bytes = b""
    # How many characters at its start are in another font, as a heading that runs into its paragraph is.
    lead: int = 0
    column: int = 0  # -1 where it spans columns
    # On the opening pages: the text with RAISED for each superscript, such as the mark of an affiliation.
    marked: str = ""

    @property
    def bare(self) -> str:
        return self.marked or self.text


def lines_in_order(
    words: Sequence[Line], page_width: float, earlier_gutters: Sequence[float] = ()
) -> tuple[list[Line], list[float]]:
    """Down each column in turn. A line across the columns, such as a title, starts them afresh below it.

    Also gives the gutters, which serve the next page if its last column is too short to show its own.
    """
    runs = _runs(words)
    spans = [(run.left, run.right) for run in runs if len(run.text) > 5]
    still_clear = [
        gutter for gutter in earlier_gutters if not any(left < gutter <= right for left, right in spans)
    ]
    gutters = _gutters(runs, page_width) or still_clear
    columns: dict[int, list[Line]] = {}
    for run in runs:
        first, last = bisect_right(gutters, run.left), bisect_right(gutters, run.right)
        columns.setdefault(first if first == last else -1, []).append(run)
    lines = []
    for column, members in columns.items():
        for row in _rows(members):
            lines.append(_joined(row))
            lines[-1].column = column
    dividers = sorted(line.baseline for line in lines if line.column == -1)
    lines.sort(key=lambda line: (bisect_right(dividers, line.baseline + 1), line.column, line.baseline))
    return lines, gutters


def _runs(words: Sequence[Line]) -> list[Line]:
    """Words that follow each other on one baseline, with no gap as wide as a gutter."""
    runs: list[list[Line]] = []
    for word in words:
        last = runs[-1][-1] if runs else word
        size = max(word.size, last.size)
        is_next = (
            abs(word.baseline - last.baseline) < 0.6 * size and -size < word.left - last.right < 0.9 * size
        )
        if runs and is_next and abs(word.left - last.right) < 0.05 * size and word.size == last.size:
            # PDFium sees a space before a loose accent.
            runs[-1][-1] = replace(
                last, text=last.text + word.text, marked=last.bare + word.bare, right=word.right
            )
        elif runs and is_next:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_joined(run, " ") for run in runs]


def _gutters(runs: Sequence[Line], page_width: float) -> list[float]:
    """Just left of each edge where several runs start with other runs beside them, and few run across."""
    long_runs = [run for run in runs if len(run.text) >= 15]
    edges = Counter(round(run.left / 2) * 2 for run in long_runs)
    numbers = [run for run in runs if _ENTRY_NUMBER.fullmatch(run.text)]
    found = []
    for edge in (edge for edge, count in edges.most_common(12) if count >= 2):
        lefts = [run.left for run in long_runs if edge - 16 <= run.left <= edge + 2]
        gutter = min(lefts + [run.left for run in numbers if edge - 24 <= run.left <= edge]) - 4
        starting = [run.baseline for run in long_runs if gutter <= run.left <= edge + 15]
        beside = [run for run in long_runs if min(starting) - 5 <= run.baseline <= max(starting) + 5]
        before = sum(run.right < gutter for run in beside)
        across = sum(run.left < gutter <= run.right for run in beside)
        if min(before, len(starting)) >= _FEWEST_LINES_IN_A_COLUMN and across < min(before, len(starting)):
            found.append(gutter)
    gutters: list[float] = []
    for gutter in found:
        if all(abs(gutter - other) > 0.2 * page_width for other in (0, page_width, *gutters)):
            # In a reference list, the commonest edge is the indented one.
            gutters.append(min(other for other in found if other > gutter - 40))
    return sorted(gutters)


def _rows(runs: Sequence[Line]) -> Iterator[list[Line]]:
    row: list[Line] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if row and run.baseline - row[0].baseline > 0.55 * max(run.size, row[0].size):
            yield sorted(row, key=lambda part: part.left)
            row = []
        row.append(run)
    yield sorted(row, key=lambda part: part.left)


def _joined(parts: Sequence[Line], separator: str = "\t") -> Line:
    """A tab marks a wide gap, as between two authors' names."""
    weights: Counter[float] = Counter()
    for part in parts:
        weights[round(part.size, 1)] += len(part.text)
    size = weights.most_common(1)[0][0]
    main = next(part for part in parts if round(part.size, 1) == size)
    text = separator.join(part.text for part in parts)
    font = parts[-1].font
    leading = list(takewhile(lambda part: part.font == parts[0].font != font, parts))
    lead = parts[0].lead or sum(len(part.text) + 1 for part in leading)
    right = max(part.right for part in parts)
    marked = separator.join(
        RAISED * len(part.text)
        if is_raised(part.size, part.baseline, main.size, main.baseline)
        else part.bare
        for part in parts
    )
    return Line(text, parts[0].left, right, main.baseline, size, main.page, font, lead, marked=marked)


def is_raised(size: float, baseline: float, line_size: float, line_baseline: float) -> bool:
    return size < 0.88 * line_size and baseline < line_baseline - 0.15 * line_size
