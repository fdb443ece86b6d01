import pytest

from tests.platform.read.test_tables import table

VALUES = [
    "Reeds in wind",
    "2020",
    "Lee, Ann",
    "Marsh Notes",
    "Reeds bend in strong wind, and they seldom break.",
]
# Columns that resemble the wanted ones, and stand before them.
DECOYS = {
    "Short Title": "On reeds",
    "Date Added": "2024-01-05",
    "Author Affiliations": "Fen College, Ely",
    "Publication Type": "Journal Article",
    "Reference Count": "12",
    "Funding Text": "We thank the Reed Fund.",
    "primary_topic.display_name": "Wetland ecology",
}


@pytest.mark.parametrize(
    "headings",
    [
        "Title|Publication Year|Author|Publication Title|Abstract Note",
        "Title|PubYear|Authors|Source title|Abstract",
        "Article Title|Publication Year|Author Full Names|Source Title|Abstract",
        "文献标题|年份|作者|来源出版物名称|摘要",
        "Title-题名|Year-年|Author-作者|Source-文献来源|Summary-摘要",
        "Title Primary|Pub Year|Authors, Primary|Periodical Full|Abstract",
        "Title|Published Year|Author(s)|Source|Abstract",
        "display_name|publication_year|authorships.author.display_name|primary_location.source.display_name|abstract",
        "dc:title|prism:coverDate|dc:creator|prism:publicationName|dc:description",
        "Title of the study|Year of release|All authors|Journal or conference|Abstract (English)",
        "Publication Title|Date|Writers|Published in|Abstract text",
        "T1|Y1|A1|JO|N2",
    ],
)
def test_a_column_is_known_by_its_words_and_its_values(read, headings):
    intake = read("table.csv", table([[*DECOYS, *headings.split("|")], [*DECOYS.values(), *VALUES]]))
    (paper,) = intake.documents
    assert (paper.title, paper.year, paper.authors) == ("Reeds in wind", 2020, ("Ann Lee",))
    assert (paper.venue, paper.abstract, paper.text, paper.references) == (VALUES[3], VALUES[4], "", ())
    assert not intake.problems


def test_a_look_alike_column_gives_nothing(read_one):
    paper = read_one(
        "table.csv", table([["Title", "Source", *DECOYS], ["Reeds", "Scopus", *DECOYS.values()]])
    )
    assert (paper.title, paper.year, paper.authors, paper.venue) == ("Reeds", None, (), "")


@pytest.mark.parametrize("heading", ["Key", "Publication ID", "UT (Unique WOS ID)", "id", "EID"])
def test_each_databases_id_is_known(read_one, heading):
    assert read_one("table.csv", table([[heading, "Title"], ["k1", "Reeds"]])).id == "k1"


def test_values_tell_a_column_whose_heading_does_not(read):
    intake = read("table.csv", "Title;Wann;Wer;Wo\nReeds;2020;Lee, A., Roy, L.;10.5555/a\n")
    (paper,) = intake.documents
    assert (paper.year, paper.authors, paper.doi) == (2020, ("A. Lee", "L. Roy"), "10.5555/a")
    assert "'Wann') is read as the year" in str(intake.problems[-1])


def test_a_table_with_no_title_says_so(read):
    intake = read("table.csv", "Was,Abstract\nReeds,They bend.\n")
    assert "line 1: no column holds a title (found: Was, Abstract)" in str(*intake.problems)


@pytest.mark.parametrize("last", ["Total,,9", "TOTAL: 2 papers,,", ",Summe,9", "Grand total,4041,9"])
def test_a_total_is_no_paper(read, last):
    text = f"Title,Year,Cited by\nTotal recall,2020,4\nReeds,2021,5\n{last}\n"
    assert [paper.title for paper in read("table.csv", text, strict=True).documents] == [
        "Total recall",
        "Reeds",
    ]


def test_openalex_tables_give_the_ids_of_its_json(read_one):
    site = "https://openalex.org/"
    columns = {
        "id": f"{site}W1",
        "display_name": "Reeds in wind",
        "authorships.author.display_name": "Ann Lee|Li Roy",
        "authorships.author.id": f"None|{site}A2",
        "referenced_works": f"{site}W2|{site}W3",
        "is_retracted": "True",
    }
    paper = read_one("works.csv", table([columns, columns.values()]))
    assert (paper.id, paper.author_ids, paper.references) == ("W1", ("ann-lee", "A2"), ("W2", "W3"))
    assert paper.retracted


def test_fields_may_run_down_the_first_column(read):
    record = '"TITLE","{}"\n"AUTHOR NAMES","Lee A.","Roy L."\n"PUBLICATION YEAR","2020"\n"ABSTRACT","They bend."\n\n'
    papers = read("embase.csv", record.format("Reeds") + record.format("Rushes")).documents
    assert [(paper.title, paper.authors, paper.year) for paper in papers] == [
        (title, ("A. Lee", "L. Roy"), 2020) for title in ("Reeds", "Rushes")
    ]


def test_each_of_scopus_references_is_one_string(read_one):
    cited = (
        "Lee A.; Roy L., Reeds; their uses, Marsh, 3, (1999)",
        "The reed map of the northern fens, online edition",
        "Chen B., Silt, (2001), 10.5555/(SICI)1:1<1::A>3.0.CO;2-X",
    )
    assert (
        read_one("scopus.csv", table([["Title", "References"], ["Ice", "; ".join(cited)]])).references
        == cited
    )
