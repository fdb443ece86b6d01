import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.read.sources import read_sources
from tests.platform.read.samples import CSL, JSON_LINES, OPENALEX, TITLES, jsonl

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0")).map("A{}z".format)


@given(title=texts, text=texts, author=texts)
def test_json_text_comes_back_character_for_character(tmp_path_factory, title, text, author):
    title += ' A\\B {x} $y$ <i>z</i> &amp; `"\nend'
    path = tmp_path_factory.getbasetemp() / "own.jsonl"
    path.write_bytes(
        json.dumps({"title": title, "text": text, "authors": [author]}, ensure_ascii=False).encode()
    )
    (paper,) = read_sources([path]).documents
    assert (paper.title, paper.text, paper.authors) == (title, text, (author,))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"title": "Cut sho', "broken at column"),
        ("[" * 100_000, "nested too deeply"),
        ("42", "not a JSON object"),
        ('{"name": "Reeds"}', "found: name"),
        ('{"title": {"en": "Reeds"}}', '"title" must be text'),
    ],
    ids=range(5),
)
def test_a_broken_line_is_reported_and_the_rest_is_read(read, line, cause):
    intake = read("papers.jsonl", jsonl({"title": "Reeds"}) + line + "\n" + jsonl({"title": "Rushes"}))
    assert (intake.read, intake.skipped, intake.problems[0].place) == (2, 1, "line 2")
    assert cause in intake.problems[0].cause


@pytest.mark.parametrize("text", [CSL, OPENALEX], ids=["a list", "a list in an object"])
def test_a_broken_item_of_a_list_costs_only_itself(read, text):
    intake = read("papers.json", text.replace('"Counting', "Counting"))
    assert [paper.title for paper in intake.documents] == TITLES[1:]
    assert intake.skipped == 1
    assert "Counting" in text.split("\n")[int(intake.problems[0].place.split()[1]) - 1]


@pytest.mark.parametrize("wrapper", ["// Exported in May\n%s", "```json\n%s\n```"])
@pytest.mark.parametrize("text", [CSL, JSON_LINES], ids=["a list", "lines"])
def test_a_comment_or_a_fence_around_json_is_passed_over(read, wrapper, text):
    assert [paper.title for paper in read("papers.json", wrapper % text, strict=True).documents] == TITLES


def test_a_list_that_is_cut_short_keeps_its_whole_items(read):
    intake = read("papers.json", CSL[:-40])
    assert (intake.read, intake.skipped) == (1, 1)


def test_loose_types_are_understood(read_one):
    line = '{"ID": 7, "Title": "Half \\ud83d", "year": 2020.0, "venue": NaN, "label": 0, '
    line += '"authors": [{"name": "Ann Lee"}]}'
    paper = read_one("papers.jsonl", line)
    assert (paper.id, paper.title, paper.year, paper.venue) == ("7", "Half \ufffd", 2020, "")
    assert (paper.label, paper.authors) == ("0", ("Ann Lee",))


def test_other_fields_do_not_make_a_document_csl(read_one):
    paper = read_one("papers.jsonl", jsonl({"_id": "a", "type": "article", "title": "<i>Reeds</i>"}))
    assert (paper.id, paper.title) == ("a", "<i>Reeds</i>")


def test_references_alone_go_to_the_paper_with_that_id(read_one):
    paper = read_one(
        "papers.jsonl", jsonl({"id": "a", "references": ["b"]}, {"id": "a", "title": "Reeds"}), strict=True
    )
    assert paper.references == ("b",)


def test_a_document_may_be_a_lesson_of_a_book(read):
    lesson = {"title": "Reeds", "role": "Lesson", "book": "Marsh plants", "order": 3}
    intake = read("papers.jsonl", jsonl(lesson, {"title": "Rushes", "role": "poem", "order": "first"}))
    assert [(each.role, each.book, each.position) for each in intake.documents] == [
        ("lesson", "Marsh plants", 3),
        ("", "", None),
    ]
    assert [problem.place for problem in intake.problems] == ["line 2", "line 2"]


def test_an_id_with_a_few_fields_fills_in_its_paper(read_one):
    paper = read_one(
        "papers.jsonl", jsonl({"id": "a", "year": 2020}, {"id": "a", "title": "Reeds"}), strict=True
    )
    assert (paper.title, paper.year) == ("Reeds", 2020)


def test_markdown_gives_its_words_without_its_marks(read_one):
    paper = read_one(
        "newts.md",
        "---\nauthors: [Ann Lee]\nyear: 2020\ntags: [ponds]\n---\n"
        "# Counting *newts*\n\n## Abstract\n\nWe count\nthem.\n\n"
        "## Method\n\nUse a [torch](https://example.org) in [[Ponds|the pond]].\n\n```\ncode()\n```\n\n"
        "## References\n\n- Roy, L. (1999). Reeds.\n",
    )
    assert (paper.id, paper.title, paper.abstract) == ("newts", "Counting newts", "We count them.")
    assert paper.text == "Method\nUse a torch in the pond."
    assert (paper.year, paper.authors, paper.keywords) == (2020, ("Ann Lee",), ("ponds",))
    assert paper.references == ("Roy, L. (1999). Reeds.",)


def test_plain_text_takes_its_title_from_a_first_line_that_stands_alone(read_one):
    titled = read_one("a.txt", "Counting newts\n\nAbstract: We count.\n\nNewts hide by\nday, in <weeds>.")
    assert (titled.title, titled.abstract) == ("Counting newts", "We count.")
    assert titled.text == "Newts hide by day, in <weeds>."
    untitled = read_one("field notes.txt", "Newts hide by day and\ncome out at night.")
    assert (untitled.title, untitled.text) == ("field notes", "Newts hide by day and come out at night.")


def test_a_note_that_quotes_other_formats_is_still_a_note(read_one):
    text = "# Citing\n\nGive the title, authors, year\n\n| Title | Year |\n|-|-|\n| A | 1999 |\n\n@misc{a, title={B}}\n"
    assert read_one("citing.md", text).title == "Citing"
