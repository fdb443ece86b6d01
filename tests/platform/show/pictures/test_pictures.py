import io
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from conceptatlas import ConceptMap
from conceptatlas.ask.maps.results import MapConcept, MapLink
from conceptatlas.show.pictures.scene import FILLS, scene_of

AWKWARD = 'a"<b>&\\|`#\x1b'
MAP = ConceptMap(
    "paper",
    AWKWARD,
    (MapConcept("a", AWKWARD, 1.0), MapConcept("b", "treebank", 0.5), MapConcept("c", "水稻", 0.4)),
    (MapLink("a", "b", 0.9, 1, f"{AWKWARD} needs a treebank.", "needs"), MapLink("a", "c", 0.1)),
)


@st.composite
def maps(draw):
    names = draw(st.lists(st.text("mi W", min_size=1, max_size=60).filter(str.strip), max_size=12))
    pairs = {(draw(st.integers(0, later - 1)), later) for later in range(1, len(names))}
    if len(names) > 2:
        pairs ^= draw(st.sets(st.sampled_from(list(combinations(range(len(names)), 2))), max_size=3))
    phrases = st.sampled_from(["", "for", "is trained jointly with"])
    links = tuple(MapLink(str(a), str(b), 0.5, 1, "", draw(phrases)) for a, b in sorted(pairs))
    return ConceptMap(
        None, "Title", tuple(MapConcept(str(n), name, 0.5) for n, name in enumerate(names)), links
    )


@settings(max_examples=25)
@given(maps())
def test_no_box_overlaps_another_or_leaves_the_picture(concept_map):
    scene = scene_of(concept_map)
    for box in scene.boxes:
        assert box.size[0] / 2 <= box.centre[0] <= scene.width - box.size[0] / 2
        assert box.size[1] / 2 <= box.centre[1] <= scene.height - box.size[1] / 2
    for a, b in combinations(scene.boxes, 2):
        assert any(
            abs(a.centre[axis] - b.centre[axis]) >= (a.size[axis] + b.size[axis]) / 2 for axis in (0, 1)
        )


def test_the_svg_keeps_text_as_text_and_dashes_an_unsupported_link():
    svg = ElementTree.fromstring(MAP._repr_svg_())
    assert {'a"<b>&\\|`#\\x1b', "treebank", "水稻", "needs", "other"} == {
        text.text for text in svg.findall(".//{*}text")
    }
    assert [line.get("stroke-dasharray") is None for line in svg.findall(".//{*}polyline")] == [True, False]


def test_the_png_is_the_scene_at_twice_its_size():
    image = Image.open(io.BytesIO(MAP.to_png()))
    assert abs(image.width - 2 * scene_of(MAP).width) <= 1
    assert image.convert("L").getextrema()[0] < 60


def test_dot_and_mermaid_quote_what_they_would_read_as_syntax():
    assert r'c1 [label="a\"<b>&amp;\\|`#\\x1b", class=other, ' in MAP.to_dot()
    assert 'c1 -> c2 [label="needs"' in MAP.to_dot()
    assert MAP.to_mermaid().splitlines()[:6] == [
        "flowchart LR",
        '  c1("a#34;#60;b#62;#38;#92;#124;#96;#35;#92;x1b"):::other',
        '  c2("treebank"):::other',
        '  c3("水稻"):::other',
        '  c1 -->|"needs"| c2',
        "  c1 -.- c3",
    ]


def test_an_empty_map_has_pictures():
    empty = ConceptMap(None, "", (), ())
    assert "No concepts" in empty.to_svg()
    assert empty.to_png().startswith(b"\x89PNG")


def test_a_picture_shows_kinds_by_colour_and_a_relation_in_place_of_the_words():
    concepts = (MapConcept("a", "tagger", 1.0, "method"), MapConcept("b", "search", 1.0, "task"))
    typed = ConceptMap(
        None, "", concepts, (MapLink("a", "b", 0.9, 1, "A tagger for search.", "for", "used_for"),)
    )
    for picture in (typed.to_svg(), typed.to_dot(), typed.to_mermaid()):
        assert all(part in picture for part in ("used for", FILLS["method"], FILLS["task"]))
