"""A map as boxes, lines and text: what the SVG and the PNG both draw."""

import textwrap
import unicodedata
from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.show.pictures.layout import Points, lay_out
from conceptatlas.store.controls import one_line

Point = tuple[float, float]

INK, FAINT_INK, LINE, PAPER = "#14213d", "#4a5568", "#718096", "#ffffff"
LINE_HEIGHT = 1.25
# The fill of each kind's weightiest box.
FILLS = {"task": "#f7cf94", "method": "#a5c8f5", "data": "#a8dfb6", "metric": "#dcbcf0", "other": "#d3d8df"}
_MARGIN = 20.0
_ARROW = 9.0
# The size of one entry of the key to the kinds.
_KEY = (52.0, 16.0)
_PADDING = np.array([18, 14])


@dataclass(frozen=True)
class Box:
    centre: Point
    size: Point
    lines: list[str]
    font_size: float
    ink: str
    fill: str
    is_outlined: bool = False
    tip: str = ""


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    width: float
    # Dashed where no sentence supports the link.
    is_dashed: bool
    # A triangle, where joining words give the link a direction to be read in.
    arrow: list[Point]
    tip: str


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    lines: list[Line]
    boxes: list[Box]


def scene_of(concept_map: ConceptMap) -> Scene:
    concepts, links = concept_map.concepts, concept_map.links
    place_of = {concept.id: place for place, concept in enumerate(concepts)}
    ends = np.array([(place_of[link.source], place_of[link.target]) for link in links], np.int64).reshape(
        -1, 2
    )
    names = [_wrapped(concept.name, 18, 4) for concept in concepts]
    fonts = [round(12 + 4 * concept.weight) for concept in concepts]
    phrases = [_wrapped(link.label, 14, 3) for link in links]
    sizes = np.array([_size(*text) for text in zip(names, fonts, strict=True)]).reshape(-1, 2) + _PADDING
    label_sizes = np.array([_size(lines, 11) for lines in phrases]).reshape(-1, 2)
    layout = lay_out(sizes, ends, label_sizes)

    title = _wrapped(
        concept_map.title or ("" if concepts else "No concepts"), max(int(layout.width / 9), 40), 3
    )
    title_size = _size(title, 15)
    width = (
        max(layout.width, title_size[0], _KEY[0] * len({concept.kind for concept in concepts})) + 2 * _MARGIN
    )
    top = _MARGIN + (title_size[1] + _MARGIN if title else 0)
    centres = layout.centres + np.array([(width - layout.width) / 2, top])
    boxes = (
        [Box((width / 2, _MARGIN + title_size[1] / 2), title_size, title, 15, INK, PAPER)] if title else []
    )
    lines = []
    for link, (source, target), phrase, size in zip(links, ends, phrases, label_sizes, strict=True):
        start = _on_border(centres[source], sizes[source], centres[target])
        end = _on_border(centres[target], sizes[target], centres[source])
        arrow = _arrow(start, end) if phrase else []
        lines.append(
            Line(
                _point(start), _point(end), 1 + link.weight, link.sentence is None, arrow, link.sentence_text
            )
        )
        if phrase:
            middle = _point((centres[source] + centres[target]) / 2)
            boxes.append(Box(middle, _point(size), phrase, 11, FAINT_INK, PAPER, tip=link.sentence_text))
    for concept, centre, size, name, font in zip(concepts, centres, sizes, names, fonts, strict=True):
        depth = 0.45 + 0.55 * concept.weight**2
        fill = (
            "#"
            + bytes(
                round(255 - depth * (255 - part)) for part in bytes.fromhex(FILLS[concept.kind][1:])
            ).hex()
        )
        tip = f"{concept.name} ({concept.kind}): {concept.weight}"
        boxes.append(Box(_point(centre), _point(size), name, font, INK, fill, True, tip))
    height = top + layout.height + _MARGIN
    kinds = [kind for kind in FILLS if any(concept.kind == kind for concept in concepts)]
    for place, kind in enumerate(kinds):
        centre = (_MARGIN + _KEY[0] * (place + 0.5), height + _KEY[1] / 2)
        boxes.append(Box(centre, (_KEY[0] - 4, _KEY[1]), [kind], 10, FAINT_INK, FILLS[kind]))
    return Scene(width, height + _KEY[1] + _MARGIN, lines, boxes)


def _wrapped(text: str, columns: int, most_lines: int) -> list[str]:
    return textwrap.wrap(one_line(text), columns, max_lines=most_lines, placeholder=" …")


def _size(lines: list[str], font_size: float) -> Point:
    """A guess on the wide side, as the reader's font is not known."""

    def width(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
            return 1.0
        return 0.35 if character in " .,'fijlrtI-" else 0.72 if character.isupper() else 0.62

    return font_size * max(
        (sum(map(width, line)) for line in lines), default=0
    ), font_size * LINE_HEIGHT * len(lines)


def _on_border(centre: Points, size: Points, towards: Points) -> Points:
    direction = towards - centre
    border: Points = centre + direction * (size / 2 / (np.abs(direction) + 1e-9)).min()
    return border


def _arrow(start: Points, end: Points) -> list[Point]:
    back = (start - end) / np.linalg.norm(start - end) * _ARROW
    aside = np.array([-back[1], back[0]]) * 0.45
    return [_point(end), _point(end + back + aside), _point(end + back - aside)]


def _point(pair: Points) -> Point:
    return float(pair[0]), float(pair[1])
