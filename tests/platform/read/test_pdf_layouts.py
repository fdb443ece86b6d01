"""The first pages and reference lists of different publishers."""

import pytest

from tests.platform.read.samples import pdf

TITLE = "Counting newts by torchlight"
SUMMARY = ["Night counts found twice as many newts as counts by day, and a field", "study of ecology agrees."]
NAMES = ("Ann Lee", "Bo Chen", "Li Roy")
PLAIN = [(72, 130, 12, "Ann Lee, Bo Chen and Li Roy")]


def column(x, top, lines, size=10):
    return [(x, top + 12 * index, size, text) for index, text in enumerate(lines)]


def page(*front, title=((72, 100, 18, TITLE),), abstract=None):
    abstract = abstract or [(72, 280, 12, "Abstract"), *column(72, 300, SUMMARY)]
    body = column(72, 420, ["Newts hide by day, and a count made at noon will miss them."] * 4)
    return [*title, *front, *abstract, (72, 400, 12, "1 Introduction"), *body]


def stating(**values):
    return b"/Info 99 0 R", "99 0 obj<<{}>>\nendobj\n".format(
        "".join(f"/{k}({v})" for k, v in values.items())
    )


def with_metadata(first, **values):
    trailer, info = stating(**values)
    return pdf(first, trailer=trailer).replace(b"trailer<<", info.encode() + b"trailer<<")


@pytest.mark.parametrize(
    "front",
    [
        [*PLAIN, (72, 145, 12, "Department of Zoology"), (72, 160, 12, "Palo Alto")],
        [(72, 130, 12, "Ann Lee1,2*, Bo Chen2,"), (72, 145, 12, "Li Roy3"), (72, 160, 9, "Marsh Lane")],
        [
            (72, 130, 12, "Ann Lee"),
            (114.5, 126, 8, "a"),
            (122, 130, 12, ", Bo Chen, Li Roy"),
            (72, 150, 9, "Ponds"),
        ],
        [(72, 130, 12, "Ann Lee, MD, PhD; Bo Chen, Senior Member, IEEE; and Li Roy, MSc")],
        [(72, 130, 12, "By ANN LEE, BO CHEN AND LI ROY")],
        [(72, 130, 12, "Ann Lee, Bo Chen, Li"), (72, 145, 12, "Roy")],
        column(72, 130, [f"{name}, Marsh University, New York" for name in NAMES]),
        [
            *((x, 130, 12, name) for x, name in zip((72, 300), NAMES, strict=False)),
            *((x, 144, 9, "Marsh Lane") for x in (72, 300)),
            (180, 180, 12, "Li Roy"),
        ],
    ],
    ids=[
        "address",
        "two rows",
        "raised letter",
        "degrees",
        "capitals",
        "broken name",
        "with addresses",
        "grid",
    ],
)
def test_authors_are_the_people_and_all_of_them(read_one, front):
    found = read_one("a.pdf", pdf(page(*front)))
    assert (found.title, found.authors) == (TITLE, NAMES)


@pytest.mark.parametrize("line", ["Department of Zoology", "Field Ecology", "Marsh Research Group"])
def test_no_author_is_better_than_a_wrong_one(read_one, line):
    assert read_one("a.pdf", with_metadata(page((72, 130, 12, line)), Author="Sam Typesetter")).authors == ()


def test_authors_follow_a_subtitle(read_one):
    found = read_one("a.pdf", pdf(page((72, 122, 14, "A Field Study"), (72, 150, 12, "Ann Lee and Bo Chen"))))
    assert (found.title, found.authors) == (f"{TITLE}: A Field Study", NAMES[:2])


@pytest.mark.parametrize(
    "above",
    [
        [(72, 78, 18, "Research Article")],
        [(72, 60, 24, "O R I G I N A L  P A P E R")],
        [(200, 40, 22, "Pond Studies"), (200, 55, 8, "journal homepage: www.example.org")],
        [(72, 30, 8, "Pond Studies 12 (2019) 1-9"), (72, 65, 26, "Pond Studies")],
    ],
)
def test_labels_and_mastheads_are_no_title(read_one, above):
    found = read_one("a.pdf", pdf(page(*above, *PLAIN)))
    assert (found.title, found.authors) == (TITLE, NAMES)


def test_sound_metadata_fills_in_and_the_rest_is_passed_over(read_one):
    first = page((72, 130, 12, "Ann Lee with Bo Chen"))
    stated = {
        "Title": "ipg13.dvi",
        "Author": "Lee, Ann; Chen, Bo",
        "Subject": "Ponds 2019 4:1. doi:10.5555/p.1",
    }
    found = read_one("a.pdf", with_metadata(first, **stated))
    assert (found.title, found.authors, found.year, found.doi) == (TITLE, NAMES[:2], 2019, "10.5555/p.1")


def test_a_cover_sheet_gives_only_the_year_and_doi(read_one):
    notice = ["Downloaded on 3 May 2024", f"Lee, A. et al. {TITLE}. Pond Studies, 2019, 4. doi:10.5555/p.1"]
    cover = [(72, 90, 22, "Marsh University Repository"), *column(72, 200, notice)]
    found = read_one("a.pdf", pdf(cover, page(*PLAIN)))
    assert (found.title, found.authors, found.year, found.doi) == (TITLE, NAMES, 2019, "10.5555/p.1")
    assert "Repository" not in found.text


LICENCE = [
    "Copyright 2019 Ann Lee et al. This is an open access article,",
    "which anyone may use and copy for any purpose.",
]
BESIDE = [
    (72, 280, 9, "a r t i c l e  i n f o"),
    (220, 280, 9, "a b s t r a c t"),
    *column(220, 300, SUMMARY, 9),
]


@pytest.mark.parametrize(
    "abstract",
    [
        [*column(72, 260, LICENCE), *column(72, 300, SUMMARY)],
        [*BESIDE, *column(72, 300, ["Keywords:", "newts"], 9)],
    ],
)
def test_the_abstract_is_without_what_stands_around_it(read_one, abstract):
    assert read_one("a.pdf", pdf(page(*PLAIN, abstract=abstract))).abstract == " ".join(SUMMARY)


def references(read_one, *lines):
    return read_one("a.pdf", pdf(page(*PLAIN), list(lines))).references


def test_a_numbered_list_in_two_columns_is_read_down_each(read_one):
    lines = [(60, 80, 12, "References")]
    for number in range(1, 9):
        x, y = 60 + 250 * (number > 4), 100 + 24 * ((number - 1) % 4)
        lines += [
            (x, y, 9, f"{number}."),
            (x + 20, y, 9, f"Lee A: Pond number {number}. Pond Studies 2019, 4:"),
        ]
        lines.append((x + 20, y + 11, 9, "117. Second edition, with notes."))
    lines += column(310, 220, ["doi:10.5555/own", "Cite this article as: Lee et al. 2020"], 9)
    assert references(read_one, *lines) == tuple(
        f"Lee A: Pond number {number}. Pond Studies 2019, 4: 117. Second edition, with notes."
        for number in range(1, 9)
    )


def test_a_numbered_list_needs_no_heading(read_one):
    entries = [f"A. Lee, Pond Rev. {number}, 12 (2019)." for number in range(1, 6)]
    lines = column(72, 100, [f"[{number}] {entry}" for number, entry in enumerate(entries, start=1)], 9)
    assert references(read_one, *lines) == tuple(entries)


def test_cut_addresses_are_mended_and_dashes_stand_for_the_authors(read_one):
    lines = [(72, 80, 12, "References"), (72, 100, 9, "Lee, Ann. 2019. Ice. https://doi.org/10.5555/pond-")]
    lines += [
        (82, 111, 9, "ice.12"),
        (72, 122, 9, "———. 2020. Snow."),
        (72, 150, 9, "Table 1"),
        (72, 161, 9, "Year 2019"),
    ]
    assert references(read_one, *lines) == (
        "Lee, Ann. 2019. Ice. https://doi.org/10.5555/pond-ice.12",
        "Lee, Ann. 2020. Snow.",
    )
