import pytest

from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import documents_to_table
from tests.platform.read.samples import BIBTEX, TITLES, pdf

LEFT = [
    "Newts hide by day, and a count made at noon will",
    "miss them. Our ﬁrst survey used a torch and a well-",
    "known route around each pond. We walked it in win-",
]
RIGHT = [
    "ter and again in spring, always an hour after sunset.",
    "The well-known route takes about twenty minutes, and",
    "the count is written down before the next pond starts.",
]


def column(x, top, lines, size=10):
    return [(x, top + 12 * index, size, text) for index, text in enumerate(lines)]


def paper(row_by_row, overprint=(), **turns):
    body = column(72, 250, LEFT) + column(310, 250, RIGHT)
    first = [
        (200, 40, 9, "Pond Studies, Vol. 3, 2019"),
        (170, 90, 18, "Counting newts by torchlight"),
        (230, 110, 18, "in café ponds"),
        (220, 135, 12, "Jörg Müller and Ann Lee"),
        (220, 150, 10, "University of the Marshes"),
        (275, 175, 12, "Abstract"),
        *column(
            150,
            190,
            [
                "Night counts found twice as many newts as counts by day, and the differ-",
                "ence grew in spring.",
            ],
        ),
        (72, 232, 12, "1 Introduction"),
        *(sorted(body, key=lambda line: line[1]) if row_by_row else body),
        (72, 760, 8, "1 The torches were borrowed."),
        (295, 800, 10, "1"),
    ]
    second = [
        (200, 40, 9, "Pond Studies, Vol. 3, 2019"),
        (72, 90, 12, "References"),
        (72, 110, 9, "Bo Chen. 2020. Ice thickness and"),
        (82, 121, 9, "winter oxygen. Pond Studies."),
        (72, 134, 9, "Li Roy. 1999. Reeds. Marsh Press."),
        (72, 170, 12, "A Routes"),
        (72, 190, 10, "Each route is a loop."),
        (295, 800, 10, "2"),
    ]
    return pdf([*first, *overprint], [*second, *overprint], **turns)


@pytest.mark.parametrize("row_by_row", [False, True])
def test_a_two_column_paper_is_taken_apart(read_one, row_by_row):
    found = read_one("newts.pdf", paper(row_by_row))
    assert (found.id, found.title, found.authors, found.year) == (
        "newts",
        TITLES[0],
        ("Jörg Müller", "Ann Lee"),
        2019,
    )
    assert (
        found.abstract
        == "Night counts found twice as many newts as counts by day, and the difference grew in spring."
    )
    assert found.text.split("\n") == [
        "1 Introduction",
        "Newts hide by day, and a count made at noon will miss them. Our first survey used a torch and a well-known "
        "route around each pond. We walked it in winter and again in spring, always an hour after sunset. The "
        "well-known route takes about twenty minutes, and the count is written down before the next pond starts.",
        "A Routes",
        "Each route is a loop.",
    ]
    assert found.references == (
        "Bo Chen. 2020. Ice thickness and winter oxygen. Pond Studies.",
        "Li Roy. 1999. Reeds. Marsh Press.",
    )


@pytest.mark.parametrize("drawn_at", [0, 90, 180, 270])
@pytest.mark.parametrize("shown_at", [0, 90, 180, 270])
def test_a_turned_page_reads_like_an_upright_one(read_one, drawn_at, shown_at):
    turned = paper(False, drawn_at=drawn_at, shown_at=shown_at)
    assert read_one("newts.pdf", turned) == read_one("newts.pdf", paper(False))


@pytest.mark.parametrize(
    "overprint",
    [
        *([(40, 265, 48, "ACCEPTED MANUSCRIPT", degrees)] for degrees in (0, 30, 45, -45, 60)),
        column(50, 94, [str(number) for number in range(1, 40)]),
        [line for x in (20, 560) for line in column(x, 94, [f"{x + row:03}" for row in range(50)], size=8)],
        [(50, 70 + 12 * number, 10, str(number)) for number in range(5, 55, 5)],
    ],
)
def test_watermarks_and_line_numbers_leave_no_trace(read_one, overprint):
    assert read_one("newts.pdf", paper(False, overprint)) == read_one("newts.pdf", paper(False))


def test_a_title_that_the_cover_repeats_is_no_watermark(read_one):
    title = [*column(72, 30, ["Marsh Press", "Reports", "Series B"]), (72, 120, 30, "Counting newts")]
    pages = [[*title, *column(72, 160 + 40 * index, LEFT + RIGHT)] for index in range(2)]
    pages += [column(72, 300 + 40 * index, RIGHT) for index in range(3)]
    assert read_one("newts.pdf", pdf(*pages)).title == "Counting newts"


def test_the_numbers_of_one_long_list_are_no_line_numbers(read_one):
    first = [(72, 90, 20, "Counting newts"), *column(72, 130, LEFT + RIGHT)]
    steps = column(72, 90, [f"{number} ponds were walked on that night." for number in range(1, 30)])
    assert "night. 17 ponds" in read_one("newts.pdf", pdf(first, steps)).text


def test_a_last_column_of_one_line_is_still_a_column(read_one):
    first = [(72, 90, 20, "Counting newts"), *column(72, 130, LEFT), *column(310, 130, RIGHT)]
    last = [
        *column(72, 90, ["Frogs were counted in the same way, though", "they are far easier"]),
        (310, 90, 10, "to hear."),
    ]
    assert read_one("newts.pdf", pdf(first, last)).text.endswith("though they are far easier to hear.")


def test_an_abstract_may_run_on_from_its_label(read_one):
    lines = [
        "Abstract—Reeds bend in the wind and rarely",
        "break.",
        "Index Terms—reeds, wind load",
        "",
        "I. INTRODUCTION",
    ]
    found = read_one("reeds.pdf", pdf([(72, 90, 20, "Why reeds bend"), *column(72, 130, lines)]))
    assert (found.abstract, found.keywords) == (
        "Reeds bend in the wind and rarely break.",
        ("reeds", "wind load"),
    )


def test_a_paper_with_no_abstract_lends_its_first_paragraph(read_one):
    page = [(72, 90, 20, "Why reeds bend"), (72, 130, 12, "1 Introduction")]
    page += column(72, 150, ["Reeds bend in the wind, and they rarely", "break.", "Oaks are another matter."])
    assert read_one("reeds.pdf", pdf(page)).abstract == "Reeds bend in the wind, and they rarely break."


@pytest.mark.parametrize("together", [True, False])
def test_a_pdf_adds_its_text_and_citations_to_its_reference(write, together):
    files = [write("library.bib", BIBTEX), write("files/7/Müller 2019.pdf", paper(False))]
    papers = []
    for sources in [files] if together else [files[:1], files[1:]]:
        papers = take_in(papers, read_sources(sources))
    assert [found.id for found in papers] == ["chen2020", "muller2019"]
    assert papers[1].abstract == "Night counts found twice as many newts."
    assert "Newts hide by day" in papers[1].text
    assert resolve_references(documents_to_table(papers)).to_pylist() == [
        {"source": "muller2019", "target": "chen2020"}
    ]


def test_a_publishers_sideways_stamp_is_not_the_text_of_a_scan(write, tmp_path):
    page = pdf([(580, 800, 5, "Downloaded from the Marsh Press by the University of the Marshes. " * 4, 90)])
    write("good.pdf", paper(False))
    write("scan.pdf", page.replace(b"1 0 0 1 0 0 cm", b"BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"))
    [problem] = read_sources([tmp_path]).problems
    assert "scan.pdf: the PDF has no text" in str(problem)


def test_scanned_locked_and_damaged_files_are_named_and_skipped(write, tmp_path):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<01><01>]" % (b"ab" * 32, b"cd" * 32)
    write("good.pdf", paper(False))
    write("scan.pdf", pdf([]))
    write("locked.pdf", pdf(column(72, 90, LEFT), trailer=lock))
    write("cut.pdf", paper(False)[:60])
    intake = read_sources([tmp_path])
    assert (intake.read, intake.skipped) == (1, 3)
    for problem, expected in zip(
        intake.problems,
        ["cut.pdf: the PDF is damaged", "locked.pdf: the PDF is locked", "scan.pdf: the PDF has no text"],
        strict=True,
    ):
        assert expected in str(problem)
