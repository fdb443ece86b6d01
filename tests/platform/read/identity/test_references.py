import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.read.identity.citations import citation_tables, resolve_references
from conceptatlas.read.identity.reference_strings import parse_reference
from conceptatlas.store.documents import Document, documents_to_table

CITED = [
    Document(
        "newts",
        "Counting newts by torchlight: a survey of farm ponds",
        year=2019,
        authors=("Jörg Müller",),
        venue="The Journal of Pond Studies",
        doi="10.5555/Pond.(1)",
        url="https://openalex.org/W77",
    ),
    Document("P31-1001", "Reeds", year=2001, authors=("Li Roy",)),
    Document("opening", "Introduction", year=2001, authors=("Li Roy",)),
]


def targets(*references):
    table = documents_to_table([*CITED, Document("citing", "Citing", references=references)]).drop(["text"])
    return resolve_references(table)["target"].to_pylist()


@pytest.mark.parametrize(
    ("reference", "target"),
    [
        ("newts", "newts"),
        ("https://doi.org/10.5555/POND.(1)", "newts"),
        ("W77", "newts"),
        ("https://aclanthology.org/P31-1001.pdf", "P31-1001"),
        ("Muller J, 2019, X, V1, P2, DOI 10.5555/pond.(1).", "newts"),
        ("MULLER J, 2019, J POND STUD, V3, P1", "newts"),
        ("Müller J., Counting newts by torchlight: A survey of farm ponds, Ponds, 3, (2019)", "newts"),
        ("Jorg Muller. 2018a. Counting newts by torch-light: a survey of farm ponds. Preprint.", "newts"),
        ("Counting newts by torchlight: a survey of farm ponds", "newts"),
        ("Roy, L. (2001). Reeds. Marsh Press.", "P31-1001"),
    ],
)
def test_a_reference_finds_its_paper(reference, target):
    assert targets(reference) == [target]


@pytest.mark.parametrize(
    "reference",
    [
        "unknown",
        "MULLER J, 2019, MARSH LETT, V3, P1",
        "MULLER J, 2019, J POND STUD, V3, P9, DOI 10.5555/other",
        "Chen, B. (2019). Counting newts by torchlight: a survey of farm ponds. Ponds.",
        "Roy, L. (2001). Reeds and rushes. Marsh Press.",
        "Roy, L. (2011). Reeds. Marsh Press.",
        "Roy, L. (2001). Introduction. Marsh Press.",
    ],
)
def test_a_near_miss_is_no_citation(reference):
    assert targets(reference) == []


def test_pairs_are_sorted_with_no_repeat_and_no_loop():
    assert targets("newts", "citing", "W77", "P31-1001") == ["P31-1001", "newts"]
    assert resolve_references(documents_to_table([])).num_rows == 0


TITLE = "Silt, sand and clay behind small dams"
STYLES = [
    "Lee, A. B., & van der Roy, L. (1999a). {}. Marsh Letters, 3(2), 12–19. https://doi.org/10.5555/Silt",
    "[12] A. B. Lee and L. van der Roy, “{},” Marsh Lett., vol. 3, no. 2, pp. 12–19, Jan. 1999.",
    "Ann B. Lee and Li van der Roy. 1999. {}. In Proceedings of MARSH 2000, pages 12–19.",
    "Ann B. Lee and Li van der Roy. {}. Marsh Letters, 3:12–19, 1999.",
    "7. Lee AB, van der Roy L. {}. Marsh Lett. 1999;3(2):12-9. doi:10.5555/ silt",
    "7. Lee AB, van der Roy L: {}. Marsh Lett 1999, 3:12-19.",
    "Lee, A.B. and van der Roy, L., 1999. {}. Marsh Letters, 3(2), pp.12-19.",
    "Lee, A.B. and van der Roy, L. (1999) '{}', Marsh Letters, 3(2), pp. 12-19.",
    'Lee, Ann B., and Li van der Roy. "{}." Marsh Letters 3.2 (1999): 12-19.',
    "Lee, A.B., van der Roy, L.: {}. In: Marsh Letters, pp. 12–19. Reed, Berlin (1999)",
    "Lee, A. B. & van der Roy, L. {}. Marsh Lett. 3, 12–19 (1999).",
    "Lee, A.B., van der Roy, L., {} (1999) Marsh Letters, 3 (2), pp. 12-19",
    "Lee A.B., van der Roy L., {}, Marsh Letters, 3, 2, pp. 12-19, (1999)",
    "Lee A.B.; van der Roy L., {}, Marsh Letters, 3, 2, pp. 12-19, (1999)",
    "Lee, Ann B.; van der Roy, Li, {}, Marsh Letters, 3, 2, pp. 12-19, (1999)",
    "Lee, A.B., van der Roy, L., (1999) {}, , Reed Press, Berlin",
    "Ann B. Lee, Li van der Roy (1999). {}. Marsh Letters. https://openalex.org/W12",
]


def missing(*lists):
    """Each work, with the number of papers that cite it."""
    papers = [Document(f"p{n}", f"Paper {n}", references=tuple(each)) for n, each in enumerate(lists)]
    tables = citation_tables(documents_to_table(papers))
    targets = tables["work_citations"]["target"].to_pylist()
    return [work | {"cited_by": targets.count(row)} for row, work in enumerate(tables["works"].to_pylist())]


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_the_title_year_and_authors(style):
    found = parse_reference(style.format(TITLE))
    assert (found.title, found.year) == (TITLE, 1999)
    assert [(name[0], name.split()[-1]) for name in found.authors] == [("A", "Lee"), ("L", "Roy")]


def test_every_spelling_is_one_work():
    others = [
        "LEE AB, 1999, MARSH LETT, V3, P12",
        "Lee, AB, 1999, MARSH LETT, V3, P12, DOI [DOI 10.5555/silt, 10.5555/SILT]",
        "Lee A, 1999, MARSH LETT, V3, P12, DOI 10.5555/SILT.",
        "A. B. Lee and L. van der Roy, Marsh Lett. 3, 12 (1999).",
        "[Lee, Ann B.; van der Roy, Li]|[]|Marsh Letters|1999|3|2|12-19||pub.1|7",
        "Lee, A. (2000). Silt, snd and clay behind small dams. Preprint.",
        "10.5555/silt",
        "W12",
        TITLE.upper(),
    ]
    spellings = [*(style.format(TITLE) for style in STYLES), *others]
    [work] = missing(*([each] for each in spellings), spellings)
    assert work.pop("url").lower() == "https://doi.org/10.5555/silt"
    assert work.pop("doi").lower() == "10.5555/silt"
    assert work == {
        "id": "10.5555/silt",
        "title": TITLE,
        "year": 1999,
        "authors": ["Ann B. Lee", "Li van der Roy"],
        "cited_by": len(spellings) + 1,
    }


@pytest.mark.parametrize(
    "pair",
    [
        ("Lee A, 1999, MARSH LETT, V3, P12", "Lee A, 1999, MARSH LETT, V3, P40"),
        ("Lee A, 1999, MARSH LETT, V3", "Lee A, 1999, MARSH LETT, V4"),
        ("Lee A, 1999, MARSH LETT, V3, P12", "Lee B, 1999, MARSH LETT, V3, P12"),
        (
            "Lee, A. (1999). Silt behind small dams. I. Sand. Marsh.",
            "Lee, A. (1999). Silt behind small dams. II. Clay. Marsh.",
        ),
        (
            "Lee, A. (1999). Graph networks for text. Marsh.",
            "Lee, A. (1999). Graph networks for nodes. Marsh.",
        ),
        ("Lee, A. (1999). Deep ponds. Marsh.", "Roy, L. (1999). Deep ponds. Marsh."),
        ("Lee, A. (1999). Deep ponds. doi:10.5555/a", "Lee, A. (1999). Deep ponds. doi:10.5555/b"),
        ("Lee A, 1999, REED SYST VERS 8", "Lee A, 1999, REED SYST VERS 9"),
        ("Marsh Data Analysis, (1999)", "Pond Data Analysis, (1999)"),
        ("W12", "W13"),
    ],
)
def test_different_works_stay_two(pair):
    assert [work["cited_by"] for work in missing(pair[:1], pair[1:])] == [1, 1]


def test_a_work_with_no_title_is_known_by_its_reference_or_its_id():
    book, service = missing(
        ["Roy L., 1980, ANAL REED PROCE", "https://openalex.org/W12", "Ibid."],
        ["ROY L, 1980, ANALYTIC REED PROCESS", "W12"],
        ["Roy L., 1980, ANAL REED PROCE"],
        ["Roy, 1980, ANAL PROCESS PLANNIN"],
    )[::-1]
    assert (book["title"], book["authors"], book["cited_by"]) == (
        "Roy L., 1980, ANAL REED PROCE",
        ["L. Roy"],
        4,
    )
    assert (service["id"], service["url"], service["cited_by"]) == ("W12", "https://openalex.org/W12", 2)


def test_a_lesson_is_not_taken_for_a_cited_paper_of_its_title():
    lesson = Document("lesson", TITLE, year=1999, authors=("Ann Lee",), role="lesson")
    citing = Document("citing", "Citing", references=(STYLES[0].format(TITLE),))
    tables = citation_tables(documents_to_table([citing, lesson]))
    assert (len(tables["citations"]), len(tables["work_citations"])) == (0, 1)


pieces = st.sampled_from(
    [*" ,.;:()[]“”|", "Lee", "A.", "1999", "V3", "10.5555/a", "and", "et al.", "Reeds", "]|"]
)


@given(st.lists(st.lists(pieces | st.text(max_size=3), max_size=14).map("".join), max_size=5))
def test_any_strings_give_cited_works_with_distinct_ids_in_any_order(references):
    works = missing(references)
    assert works == missing(references[::-1])
    assert [work["id"] for work in works] == sorted({work["id"] for work in works})
    assert all(work["id"] and work["cited_by"] == 1 for work in works)


def test_a_scopus_table_gives_its_works_whichever_years_form_it_has(read):
    rows = [
        (
            f"Paper {number} on dams",
            f"{style.format(TITLE)}; Chen B., The Marsh Book, (1980); Pond Atlas, (2001)",
        )
        for number, style in enumerate(STYLES[11:15])
    ]
    table = "".join(f'"{title}","{references}"\n' for title, references in [("Title", "References"), *rows])
    works = missing(*(paper.references for paper in read("scopus.csv", table).documents))
    assert sorted((work["title"], work["year"], work["cited_by"]) for work in works) == [
        ("Pond Atlas", 2001, 4),
        (TITLE, 1999, 4),
        ("The Marsh Book", 1980, 4),
    ]


def test_matching_in_batches_gives_the_same_citations(monkeypatch):
    titles = [TITLE, CITED[0].title, "Graph networks for text", "Graph networks for nodes"]
    spellings = [style.format(title) for title in titles for style in STYLES[1:4]]
    spellings += ["LEE AB, 1999, MARSH LETT, V3, P40", "MULLER J, 2019, J POND STUD, V3, P1", "W12", "newts"]
    spellings += [
        STYLES[-1].format(TITLE.replace("sand", "snd")),
        "Lee A, 1999, MARSH LETT, V3, P40, DOI 10.5555/x",
    ]
    table = documents_to_table(
        [*CITED, *(Document(f"p{n}", references=(each,)) for n, each in enumerate(spellings))]
    )
    at_once = citation_tables(table)
    monkeypatch.setattr("conceptatlas.read.identity.citations.BATCH_REFERENCES", 2)
    assert citation_tables(table) == at_once
    assert (len(at_once["works"]), len(at_once["citations"])) == (5, 2)
