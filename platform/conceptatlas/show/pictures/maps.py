"""A map as SVG and PNG, and as source for Graphviz and Mermaid."""

import io
import math
import re
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.show.pictures.scene import FILLS, LINE, LINE_HEIGHT, PAPER, Box, Line, Point, scene_of
from conceptatlas.store.controls import one_line

_CORNER = 8
_DASH = 5
_FONT_FILES = ("DejaVuSans.ttf", "Arial Unicode.ttf", "Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf")
_UNSPACED_FONT_FILES = (
    "NotoSansCJK-Regular.ttc",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "Arial Unicode.ttf",
    "msyh.ttc",
)
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
# Pillow's lines have hard edges, so a PNG is drawn at twice its size and then halved.
_PNG_ZOOM = 4
_LONGEST_SIDE = 8000


def to_svg(concept_map: ConceptMap) -> str:
    scene = scene_of(concept_map)
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'role="img" font-family="Helvetica, Arial, sans-serif" text-anchor="middle">',
        f"<title>{xml_text(concept_map.title or 'Concept map')}</title>",
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        *map(_svg_line, scene.lines),
        *map(_svg_box, scene.boxes),
    ]
    return "\n".join([*parts, "</svg>\n"])


def _svg_line(line: Line) -> str:
    dashes = f' stroke-dasharray="{_DASH}"' if line.is_dashed else ""
    ends = _svg_points([line.start, line.end])
    shapes = f'<polyline points="{ends}" stroke="{LINE}" stroke-width="{line.width:.1f}"{dashes}/>'
    if line.arrow:
        shapes += f'<polygon points="{_svg_points(line.arrow)}" fill="{LINE}"/>'
    return _svg_group(shapes, line.tip)


def _svg_box(box: Box) -> str:
    (x, y), (width, height) = box.centre, box.size
    outline = f' rx="{_CORNER}" stroke="{LINE}"' if box.is_outlined else ""
    shapes = (
        f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'fill="{box.fill}"{outline}/>'
    )
    for text, baseline in _baselines(box):
        look = f'font-size="{box.font_size}" fill="{box.ink}"'
        shapes += f'<text x="{x:.1f}" y="{baseline:.1f}" {look}>{xml_text(text)}</text>'
    return _svg_group(shapes, box.tip)


def _svg_points(points: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _svg_group(shapes: str, tip: str) -> str:
    return f"<g><title>{xml_text(tip)}</title>{shapes}</g>" if tip else f"<g>{shapes}</g>"


def _baselines(box: Box) -> list[tuple[str, float]]:
    first = box.centre[1] + box.font_size * (0.35 - LINE_HEIGHT * (len(box.lines) - 1) / 2)
    return [(text, first + number * box.font_size * LINE_HEIGHT) for number, text in enumerate(box.lines)]


def to_png(concept_map: ConceptMap) -> bytes:
    scene = scene_of(concept_map)
    zoom = min(_PNG_ZOOM, _LONGEST_SIDE / max(scene.width, scene.height))
    image = Image.new("RGB", (math.ceil(scene.width * zoom), math.ceil(scene.height * zoom)), PAPER)
    draw = ImageDraw.Draw(image)

    def zoomed(*points: Point) -> list[Point]:
        return [(x * zoom, y * zoom) for x, y in points]

    for line in scene.lines:
        for stroke in _strokes(line):
            draw.line(zoomed(*stroke), LINE, math.ceil(line.width * zoom))
        if line.arrow:
            draw.polygon(zoomed(*line.arrow), LINE)
    for box in scene.boxes:
        (x, y), (width, height) = box.centre, box.size
        corners = zoomed((x - width / 2, y - height / 2), (x + width / 2, y + height / 2))
        draw.rounded_rectangle(
            corners, _CORNER * zoom, box.fill, LINE if box.is_outlined else None, math.ceil(zoom)
        )
        for text, baseline in _baselines(box):
            font = _font(max(round(box.font_size * zoom), 1), bool(_UNSPACED.search(text)))
            draw.text((x * zoom, baseline * zoom), text, box.ink, font, anchor="ms")
    encoded = io.BytesIO()
    image.reduce(2).save(encoded, "PNG")
    return encoded.getvalue()


def _strokes(line: Line) -> list[tuple[Point, Point]]:
    pieces = 2 * round(math.dist(line.start, line.end) / (2 * _DASH)) + 1 if line.is_dashed else 1
    (x, y), (end_x, end_y) = line.start, line.end
    points = [
        (x + (end_x - x) * piece / pieces, y + (end_y - y) * piece / pieces) for piece in range(pieces + 1)
    ]
    return list(zip(points[::2], points[1::2], strict=True))


@cache
def _font(size: int, is_unspaced: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """A font of the system's, as Pillow's own has few letters beyond English."""
    for file in (*(_UNSPACED_FONT_FILES if is_unspaced else ()), *_FONT_FILES):
        try:
            return ImageFont.truetype(file, size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def to_dot(concept_map: ConceptMap) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", one_line(text)).replace("&", "&amp;") + '"'

    nodes = _node_names(concept_map)
    lines = [
        f"label={quoted(concept_map.title)}",
        "labelloc=t",
        'node [shape=box, style="rounded,filled"]',
    ]
    lines += [
        f'{nodes[concept.id]} [label={quoted(concept.name)}, class={concept.kind}, fillcolor="{FILLS[concept.kind]}"]'
        for concept in concept_map.concepts
    ]
    for link in concept_map.links:
        look = f"label={quoted(link.label)}" if link.label else "dir=none"
        support = "style=dashed" if link.sentence is None else f"tooltip={quoted(link.sentence_text[:1000])}"
        lines.append(
            f"{nodes[link.source]} -> {nodes[link.target]} [{look}, {support}, penwidth={1 + link.weight:.2f}]"
        )
    return "digraph map {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def to_mermaid(concept_map: ConceptMap) -> str:
    def quoted(text: str) -> str:
        return '"' + re.sub(r"[^\w ,.'-]|_", lambda found: f"#{ord(found[0])};", one_line(text)) + '"'

    nodes = _node_names(concept_map)
    lines = [
        f"{nodes[concept.id]}({quoted(concept.name)}):::{concept.kind}" for concept in concept_map.concepts
    ]
    for link in concept_map.links:
        stroke = f"-->|{quoted(link.label)}|" if link.label else "-.-" if link.sentence is None else "---"
        lines.append(f"{nodes[link.source]} {stroke} {nodes[link.target]}")
    lines += [f"classDef {kind} fill:{fill}" for kind, fill in FILLS.items()]
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _node_names(concept_map: ConceptMap) -> dict[str, str]:
    return {concept.id: f"c{rank}" for rank, concept in enumerate(concept_map.concepts, 1)}
