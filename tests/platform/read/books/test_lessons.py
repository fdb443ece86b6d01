import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas.read.books.bibliography import PrintedBibliography
from conceptatlas.read.books.cutting import LONGEST, cut_into_lessons
from conceptatlas.read.books.headings import clean_title
from conceptatlas.read.books.sections import Section, nested
from tests.platform.read.books.samples import markdown, prose


def section(level, title, words):
    return f"{'#' * level} {title}\n\n" + f"{prose('it', 5)}\n\n" * (words // 50)


def test_a_long_chapter_is_cut_at_its_headings_and_scraps_join_their_neighbours(book):
    sizes = {"Introduction": 3000, "Bottle traps": 3000, "Bait": 50, "Egg searches": 3000, "Exercises": 900}
    newts = section(1, "Chapter 2: Newt surveys", 50) + "".join(section(2, *each) for each in sizes.items())
    frogs = section(1, "Frog calls", 1000) + section(2, "Night recording", 1000) + section(2, "Summary", 100)
    found = book({"0.md": section(1, "Preface", 900), "1.md": newts, "2.md": frogs})
    assert [(lesson.title, len(lesson.text.split()), lesson.keywords) for lesson in found] == [
        ("Newt surveys: Introduction", 3050, ()),
        ("Bottle traps", 3050, ("Bait",)),
        ("Egg searches", 3000, ()),
        ("Frog calls", 2100, ("Night recording",)),
    ]
    assert found[1].abstract == prose("it", 8)


def test_a_chapters_stub_is_no_lesson_and_links_to_it_reach_its_first_section(book):
    found = book(
        {
            "1/index.md": "# Animals\n\nThis chapter has two sections.",
            "1/a.md": markdown("newts"),
            "1/b.md": markdown("frogs"),
            "2.md": markdown("water") + "\nWe have met [the animals](1/index.md) that live in it.",
        }
    )
    assert [lesson.title for lesson in found] == ["Counting newts", "Frog calls", "Pond water"]
    assert found[2].references == (found[0].id,)


def test_a_new_chapter_changes_places_and_no_ids(book):
    before = book({"2.md": markdown("newts"), "3.md": markdown("frogs")})
    after = book({"1.md": markdown("water")})
    assert [(lesson.id, lesson.position + 1) for lesson in before] == [
        (each.id, each.position) for each in after[1:]
    ]


def test_a_long_text_with_no_headings_is_cut_into_parts(book):
    found = book({"a.md": section(1, "Newts", 3 * LONGEST)})
    assert [lesson.title for lesson in found] == [f"Newts, part {number}" for number in (1, 2, 3)]


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("2.3.1. *Naïve Bayes {#nb}", "Naïve Bayes"),
        ("Chapter IV – Reeds", "Reeds"),
        ("A.2 Limits¶", "Limits"),
        *((same, same) for same in ("3D shapes", "A Tour", "E. coli", "Part of speech", "Searching with A*")),
    ],
)
def test_numbers_and_anchors_leave_a_title(heading, title):
    assert clean_title(heading) == title


ENTRIES = [
    "[1] Lee, A. (2019). Ice.",
    "[2] Lee, A. and B. Chen (2019). Snow.",
    "[3] Lee, A., B. Chen, and C. Roy (2019). Mud.",
]


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("as Lee (2019) says", [0]),
        ("(Lee & Chen, 2019; Roy, 2001)", [1]),
        ("(Lee et al., 2019)", [2]),
        ("see [1–2] on [0, 3]", [0, 1]),
    ],
)
def test_a_citation_in_words_finds_its_own_entry(text, cited):
    assert list(PrintedBibliography(ENTRIES).cited_in(text)) == [ENTRIES[index] for index in cited]


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 4), st.sampled_from([0, 20, 400, 2500]), st.booleans()), max_size=20)
)
def test_lessons_keep_the_books_order_and_all_its_long_sections_once(shape):
    sections = [
        (level, Section("Newts", "a.md", is_unit=is_unit, paragraphs=["word " * words], anchors=[place]))
        for place, (level, words, is_unit) in enumerate(shape)
    ]
    places = [part.anchors[0] for cut in cut_into_lessons(nested(sections)) for part in cut.sections]
    assert places == sorted(set(places))
    assert {place for place, (_, words, _) in enumerate(shape) if words >= 400} <= set(places)
