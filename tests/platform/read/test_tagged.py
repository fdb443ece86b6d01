import pytest

from conceptatlas.errors import InputError
from tests.platform.read.samples import MEDLINE, RIS, TITLES, WEB_OF_SCIENCE


def test_text_between_ris_records_reaches_no_document(read):
    between = "\nLink: https://example.org/1\nC1  - Some index\nAU  - Stray, A.\n1 newts.ti. (12)\n2.\n"
    cluttered = "Provider: A library\n\n1.\n" + RIS.replace("ER  -\n", "ER  -\n" + between)
    intake = read("export.ris", cluttered, strict=True)
    assert intake.documents == read("clean.ris", RIS).documents


@pytest.mark.parametrize("separator", [" - ", "- ", "  – ", "\t- "])
def test_ris_tags_may_be_spaced_otherwise(read, separator):
    assert read("export.ris", RIS.replace("  - ", separator)).documents == read("clean.ris", RIS).documents


def test_a_wrapped_line_that_resembles_a_tag_stays_in_the_abstract(read_one):
    paper = read_one(
        "export.ris", "TY  - JOUR\nTI  - Trade\nAB  - We study\nUS - China trade.\n\nIt grew.\nER  - \n"
    )
    assert paper.abstract == "We study US - China trade. It grew."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RIS.replace("ER  -\n", "", 1), "line 1: the record has no ER"),
        (RIS.removesuffix("ER  -\n"), "line 14: the record has no ER"),
        (RIS.replace("\nTY  - JOUR", ""), "line 14: the record has no TY"),
        (WEB_OF_SCIENCE.replace("ER\n", "", 1), "line 3: the record has no ER"),
        (MEDLINE.replace("PMID- 102\n", ""), "line 17: the record has no PMID"),
    ],
)
def test_a_record_with_a_lost_boundary_is_kept_apart_and_reported(read, text, message):
    intake = read("export.txt", text)
    assert [paper.title for paper in intake.documents] == TITLES
    assert message in str(*intake.problems)
    with pytest.raises(InputError, match=message):
        read("export.txt", text, strict=True)


@pytest.mark.parametrize("text", [MEDLINE, WEB_OF_SCIENCE], ids=["MEDLINE", "Web of Science"])
def test_a_wrapped_line_that_lost_its_indent_is_kept(read, text):
    unindented = text.replace("      in café", "in café").replace("   in café", "in café")
    assert read("export.txt", unindented).documents[0].title == TITLES[0]


def test_a_record_without_words_is_counted_as_skipped(read):
    intake = read("export.ris", "TY  - JOUR\nPY  - 2020\nER  - \n" + RIS)
    assert (intake.read, intake.skipped, intake.problems[0].place) == (2, 1, "line 1")


def test_a_list_on_one_line_is_split(read_one):
    paper = read_one(
        "export.ris", "TY  - JOUR\nTI  - Reeds\nAU  - Lee, Ann; R&ouml;y, Li\nKW  - fen; marsh\nER  - "
    )
    assert (paper.authors, paper.keywords) == (("Ann Lee", "Li Röy"), ("fen", "marsh"))


def test_scopus_notes_give_the_count_and_the_references(read_one):
    paper = read_one(
        "scopus.ris",
        "TY  - JOUR\nTI  - Reeds\nN1  - Cited By :23\nN1  - References: Lee, A., (1999) Marsh; \nRoy, L., (2000) Fen\n"
        "UR  - https://example.org/record?eid=2-s2.0-77&x=1\nER  - \n",
    )
    assert (paper.id, paper.citation_count) == ("2-s2.0-77", 23)
    assert paper.references == ("Lee, A., (1999) Marsh", "Roy, L., (2000) Fen")


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_tags_may_stand_before_the_type(read, line_end):
    record = "AB  - NA\nAU  - Lee, Ann\nPY  - NA\nTI  - {}\nTY  - JOUR\nY1  - 2020\nER  - \n"
    intake = read("export.ris", "".join(map(record.format, TITLES)).replace("\n", line_end), strict=True)
    assert [(paper.title, paper.abstract, paper.authors, paper.year) for paper in intake.documents] == [
        (title, "", ("Ann Lee",), 2020) for title in TITLES
    ]


@pytest.mark.parametrize(
    "line", ["L3  - 10.5555/a", "UR  - https://example.org/a\nUR  - https://doi.org/10.5555/a"]
)
def test_the_doi_is_found_in_whichever_tag_has_it(read_one, line):
    assert (
        read_one("export.ris", f"TY  - JOUR\nTI  - Reeds\nM3  - Article\n{line}\nER  - ").doi == "10.5555/a"
    )


def test_ovid_gives_each_reference_a_line(read_one):
    cited = (
        "Lee, A. (1999). Reeds; their uses. Marsh, 3, 1-9",
        "Roy, L. (2000). Rushes of the north. Fen, 4",
    )
    lines = "".join(f"M1  - {reference}\n" for reference in cited)
    assert read_one("ovid.ris", f"TY  - JOUR\nT1  - Ice\n{lines}ER  - ").references == cited


@pytest.mark.parametrize(
    "record",
    [
        "RT Journal Article\nSR Electronic(1)\nA1 Lee,Ann\nT1 {title}\nJF Marsh\nYR 2020\nAB They bend.\n\n",
        "Record #{n} of 2\nID: CN-{n}\nAU: Lee, Ann\nTI: {title}\nSO: Marsh\nYR: 2020\nAB: They bend.\n\n",
    ],
    ids=["RefWorks", "Cochrane"],
)
def test_other_tagged_exports_are_records_and_no_prose(read, record):
    papers = read(
        "export.txt", "".join(record.format(n=n, title=title) for n, title in enumerate(TITLES))
    ).documents
    assert [(paper.title, paper.authors, paper.venue, paper.year, paper.abstract) for paper in papers] == [
        (title, ("Ann Lee",), "Marsh", 2020, "They bend.") for title in TITLES
    ]
