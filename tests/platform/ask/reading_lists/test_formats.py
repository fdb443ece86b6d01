import csv
import dataclasses
import io
import json
from xml.etree import ElementTree

import bibtexparser
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.ask.reading_lists.results import Absent, Entry, ReadingList, Step
from conceptatlas.errors import InputError
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from conceptatlas.show.lists.rendering import FORMATS, render

AWKWARD_TITLES = [
    "=SUM(A1) and 50% of $5 & more_or #less",
    'A lone { and A\\B, ~x^2, `merge` on a 12" label',
    "Pages 1--2 of ''Ponds'' where a < b",
    "Über 中文 and/or [red]text[/red]",
    "ER - @article{x,",
]
PAPER = Entry(
    id="N19-1",
    title="Ponds",
    year=2019,
    reason="Introduced silt; 5 & more use it.",
    step=1,
    authors=("Ada van der Author", "Bo O'Author", "Çy Äuthor"),
    venue="WET",
    booktitle="Proceedings of the Wetland Workshop",
    url="https://example.org/a_b%20c",
    doi="10.1000/a_b",
)
STEPS = (
    Step(1, "silt", "silt", "prerequisite", "Needed for ponds.", (2,)),
    Step(2, None, "ponds", "subject", "Yours."),
)


def listing(titles=AWKWARD_TITLES, name="ponds"):
    others = (Entry(f"p{number}", title, None, "Why.", 2) for number, title in enumerate(titles))
    return ReadingList(
        name, (STEPS[0], dataclasses.replace(STEPS[1], name=name)), (PAPER, *others), ("A note.",)
    )


def test_text_shows_each_step_and_each_paper_with_its_reason():
    assert render(listing(["Newts"]), "text").splitlines() == [
        "Reading list: ponds",
        "Note: A note.",
        "",
        "Step 1: silt",
        "  Needed for ponds.",
        "  1  Ponds (2019)",
        "     Ada van der Author et al., WET · https://example.org/a_b%20c",
        "     Introduced silt; 5 & more use it.",
        "",
        "Step 2: ponds",
        "  Yours.",
        "  2  Newts",
        "     p0",
        "     Why.",
    ]


def course():
    lesson = Entry(
        "s1",
        "Silt",
        None,
        "Teaches silt.",
        1,
        role="lesson",
        book="Soils",
        pages="17–24",
        minutes=15,
        abstract="Silt is fine.",
    )
    work = Absent("w1", "Old ponds", 1950, "Cited by 9 of the subject's papers.", 2, doi="10.1000/old")
    steps = (dataclasses.replace(STEPS[0], definition="Silt is fine sand."), STEPS[1])
    return ReadingList("ponds", steps, (lesson,), missing=(work,))


def test_a_syllabus_has_definitions_a_lessons_length_and_the_absent_works():
    assert render(course(), "markdown").split("\n\n") == [
        "# Reading list: ponds",
        "1. silt\n2. ponds",
        "## Step 1: silt",
        "> “Silt is fine sand.”",
        "Needed for ponds.",
        "1. Silt (Soils, pp. 17–24, a lesson of about 15 minutes)  \n   Teaches silt.",
        "## Step 2: ponds",
        "Yours.",
        "To be found elsewhere:",
        "- [Old ponds](https://doi.org/10.1000/old) (1950)  \n  Cited by 9 of the subject's papers.\n",
    ]
    assert "  +  Not in this atlas: Old ponds (1950)\n     https://doi.org/10.1000/old" in render(
        course(), "text"
    )


@pytest.mark.parametrize("name", ["bibtex", "ris"])
def test_a_bibliography_has_abstracts_the_steps_as_keywords_and_the_absent_works(name, tmp_path):
    path = tmp_path / f"list{FORMATS[name].suffix}"
    path.write_bytes(render(course(), name).encode())
    papers = read_sources([path]).documents
    assert sorted((each.title, each.abstract, each.keywords) for each in papers) == [
        ("Old ponds", "", ("Step 2: ponds",)),
        ("Silt", "Silt is fine.", ("Step 1: silt",)),
    ]


def test_json_is_the_list_as_plain_data():
    assert json.loads(render(listing(), "json")) == json.loads(json.dumps(dataclasses.asdict(listing())))


def test_markdown_links_titles_and_keeps_markup_as_text():
    text = render(listing(["*Newts* <b>"]), "markdown")
    assert "1. [Ponds](https://example.org/a_b%20c) (Ada van der Author et al., WET, 2019)" in text
    assert "2. \\*Newts\\* \\<b\\>" in text


def test_csv_has_a_row_for_each_paper_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(render(listing(), "csv"))))
    assert [row["title"] for row in rows] == ["Ponds", "'" + AWKWARD_TITLES[0], *AWKWARD_TITLES[1:]]
    assert (rows[0]["order"], rows[0]["step"], rows[0]["authors"]) == ("1", "silt", "; ".join(PAPER.authors))


@pytest.mark.parametrize("name", ["bibtex", "ris"])
def test_a_bibliography_reads_back_whole(name, tmp_path):
    path = tmp_path / f"list{FORMATS[name].suffix}"
    path.write_bytes(render(listing(), name).encode())
    intake = read_sources([path], ReadOptions(strict=True))
    papers = {paper.id: paper for paper in intake.documents}
    assert {key: paper.title for key, paper in papers.items()} == {e.id: e.title for e in listing().entries}
    first = papers[PAPER.id]
    assert (first.year, first.authors, first.url, first.doi) == (2019, PAPER.authors, PAPER.url, PAPER.doi)
    assert PAPER.booktitle in (first.venue, first.booktitle)


@given(st.lists(st.text(), max_size=4))
def test_other_readers_find_every_record_whatever_the_titles(titles):
    ids = [entry.id for entry in listing(titles).entries]
    assert [
        entry.key for entry in bibtexparser.parse_string(render(listing(titles), "bibtex")).entries
    ] == ids
    assert [record["id"] for record in rispy.loads(render(listing(titles), "ris"))] == ids


def test_bibtex_keys_are_valid_and_distinct_and_an_organisation_stays_one_author():
    entries = [
        dataclasses.replace(PAPER, id=key, authors=("Fish and Game",)) for key in ("a b", "a,b", "A-B", "中")
    ]
    parsed = bibtexparser.parse_string(render(ReadingList("q", STEPS, tuple(entries)), "bibtex"))
    assert [entry.key for entry in parsed.entries] == ["a-b", "a-b+", "A-B++", "paper"]
    assert parsed.entries[0]["author"] == "{Fish and Game}"


@given(st.text(), st.lists(st.text(), max_size=3))
def test_the_svg_is_well_formed_with_an_arrow_for_each_need(name, titles):
    tags = [
        element.tag.partition("}")[2]
        for element in ElementTree.fromstring(render(listing(titles, name), "svg"))
    ]
    assert (tags.count("rect"), tags.count("path")) == (3, 1)


def test_mermaid_keeps_a_name_inside_its_label():
    assert render(listing(["Newts"], 'a"] --> <b>'), "mermaid").splitlines() == [
        "flowchart TD",
        '    step1["Step 1: silt<br/>1 paper"]',
        '    step2["Step 2: a#34;#93; --#62; #60;b#62;<br/>1 paper"]',
        "    step1 --> step2",
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_passes_on_an_escape_code(name):
    text = render(listing(["\x1b[31mred\x9b\u202e"], "\x1b]0;x\x07"), name)
    assert not set(text) & set("\x1b\x9b\x07\u202e")


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no format 'pdf'.*bibtex"):
        render(listing(), "pdf")
