"""The steps of a reading list as a diagram, with an arrow from each to those that build on it."""

import re
import unicodedata

from conceptatlas.ask.reading_lists.results import ReadingList, Step
from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.store.controls import one_line

_BOX_WIDTH, _PADDING, _LINE, _GAP, _LANE = 640, 14, 20, 18, 16
_FILLS = {"prerequisite": "#f4f6f8", "subject": "#e3eefb", "start": "#e8f5e9"}


def as_mermaid(reading_list: ReadingList) -> str:
    lines = ["flowchart TD"]
    for step in reading_list.steps:
        count = len(reading_list.entries_of(step))
        papers = "known" if step.kind == "start" else f"{count} paper{'s' * (count != 1)}"
        label = f"Step {step.number}: {_mermaid_text(_clipped(step.name, 60))}<br/>{papers}"
        lines.append(f'    step{step.number}["{label}"]')
    for step in reading_list.steps:
        lines += [f"    step{step.number} --> step{later}" for later in step.needed_for]
    return "\n".join(lines) + "\n"


def _mermaid_text(text: str) -> str:
    return re.sub(r"[^\w ,.'-]|_", lambda found: f"#{ord(found[0])};", text)


def as_svg(reading_list: ReadingList) -> str:
    """One column of boxes in reading order. Arrows run down the left, in a lane for each step they reach."""
    targets = sorted({later for step in reading_list.steps for later in step.needed_for})
    left = 2 * _PADDING + _LANE * len(targets)
    shapes = [_text(left, 30, f"Reading list: {reading_list.query}", 17, bold=True)]
    top, tops = 48, {}
    for step in reading_list.steps:
        tops[step.number] = top
        box, height = _box(reading_list, step, left, top)
        shapes += box
        top += height + _GAP
    for step in reading_list.steps:
        for later in step.needed_for:
            lane = left - _PADDING - _LANE * targets.index(later) - 6
            path = f"M{left} {tops[step.number] + 44}H{lane}V{tops[later] + 20}H{left - 2}"
            shapes.append(f'<path d="{path}" fill="none" stroke="#57606a" marker-end="url(#arrow)"/>')
            # A dot tells a line that joins a lane from one that crosses it.
            shapes.append(f'<circle cx="{lane}" cy="{tops[step.number] + 44}" r="3" fill="#57606a"/>')
    width = left + _BOX_WIDTH + _PADDING
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" '
            f'viewBox="0 0 {width} {top}" font-family="Helvetica, Arial, sans-serif" role="img">',
            f"<title>{xml_text(one_line(f'The steps towards {reading_list.query}'))}</title>",
            '<defs><marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" '
            'orient="auto"><path d="M0 0L8 4L0 8z" fill="#57606a"/></marker></defs>',
            f'<rect width="{width}" height="{top}" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _box(reading_list: ReadingList, step: Step, left: int, top: int) -> tuple[list[str], int]:
    lines = [
        f"{entry.year or 'n.d.'} · {entry.title or entry.id}" for entry in reading_list.entries_of(step)
    ] or [step.reason]
    height = _LINE * (len(lines) + 1) + _PADDING + 4
    shapes = [
        f'<rect x="{left}" y="{top}" width="{_BOX_WIDTH}" height="{height}" rx="6" '
        f'fill="{_FILLS[step.kind]}" stroke="#8c959f"/>',
        _text(left + _PADDING, top + 24, f"Step {step.number}: {step.name}", 15, bold=True),
    ]
    shapes += [
        _text(left + _PADDING, top + 24 + _LINE * place, line, 13) for place, line in enumerate(lines, 1)
    ]
    return shapes, height


def _text(x: int, y: int, text: str, size: int, *, bold: bool = False) -> str:
    # An average letter is a little over half as wide as the font is high.
    room = int((_BOX_WIDTH - 2 * _PADDING) / (size * (0.6 if bold else 0.54)))
    weight = ' font-weight="bold"' if bold else ""
    content = xml_text(_clipped(text, room))
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="#1f2328"{weight}>{content}</text>'


def _clipped(text: str, room: int) -> str:
    text = one_line(text)
    for place, character in enumerate(text):
        room -= 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if room < 0:
            return text[: place - 1].rstrip() + "…"
    return text
