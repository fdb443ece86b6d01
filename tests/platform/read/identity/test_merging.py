from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.read.identity import same_paper
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.identity.grouping import merge_records
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.records import Citation, IdKind, Intake, Record
from conceptatlas.store.documents import Document, documents_to_table

NEWTS = Document(
    "lee2019",
    "Counting newts by torchlight at night",
    "Night counts found more.",
    year=2019,
    authors=("Ann Lee",),
)
SILT = Document(
    "lee2019", "Silt depth behind small dams", "Silt gathers quickly.", year=2019, authors=("Ann Lee",)
)
GRAPHS = Document(
    "wang2021",
    "A survey of graph neural networks for text classification",
    "We survey them for texts.",
    year=2021,
    authors=("Li Wang",),
    venue="Graphs",
)
LESSON = replace(NEWTS, role="lesson", book="Ponds", position=1)
INTRODUCTION = Document("one", "Introduction", year=2019, authors=("Ann Lee",))


def intake_of(*documents, kind=IdKind.KEY):
    return merge_records([Record(document, kind, "file") for document in documents], [])


def citations_of(documents):
    titles = {each.id: each.title for each in documents}
    pairs = resolve_references(documents_to_table(documents)).to_pylist()
    return [(titles[pair["source"]], titles[pair["target"]]) for pair in pairs]


def by_id(documents):
    return sorted(documents, key=lambda document: document.id)


SAME = {
    "DOI in another case": (replace(NEWTS, doi="10.5555/A"), Document("x", "Newt counts", doi="10.5555/a")),
    "title, year and author": (
        NEWTS,
        Document("x", NEWTS.title.upper() + ".", year=2019, authors=("LEE A.",)),
    ),
    "a long title alone": (NEWTS, Document("x", NEWTS.title, text="Newts hide.")),
    "a translation in brackets": (NEWTS, replace(NEWTS, id="x", title=f"{NEWTS.title}; [夜间蝾螈计数]")),
    "the original and then a translation": (
        NEWTS,
        replace(NEWTS, id="x", title=f"Molche zählen bei Nacht [{NEWTS.title}]"),
    ),
    "a PDF with no year, and any paragraph for its abstract": (
        replace(NEWTS, venue="Ponds"),
        Document("x", NEWTS.title, "Ponds are dark and deep.", "Newts hide."),
    ),
    "a PDF whose title has a label before it": (
        replace(NEWTS, venue="Ponds"),
        Document("x", f"Article {NEWTS.title}", text="Newts hide.", authors=("A. Lee",)),
    ),
    "a preprint": (replace(NEWTS, doi="10.5555/a"), replace(NEWTS, id="x", doi="10.48550/arXiv.1")),
}
DIFFERENT = {
    "one key": (NEWTS, SILT),
    "one key, two parts": (replace(NEWTS, title="Newts, part I"), replace(NEWTS, title="Newts, part II")),
    "one key, a word apart": (
        replace(GRAPHS, doi="10.5555/a"),
        replace(GRAPHS, title=GRAPHS.title.replace("text", "node"), abstract="We survey them for nodes."),
    ),
    "one key and title, two namesakes": (GRAPHS, replace(GRAPHS, authors=("Yu Wang",), abstract="")),
    "one key, two texts": (Document("7", text="Newts hide by day."), Document("7", text="Silt gathers.")),
    "parts in brackets": (
        replace(NEWTS, title=f"{NEWTS.title} [Part 1]"),
        replace(NEWTS, id="x", title=f"{NEWTS.title} [Part 2]"),
    ),
    "a lesson and a paper": (NEWTS, replace(LESSON, id="x")),
    "lessons of two books": (LESSON, replace(LESSON, id="x", book="Marshes")),
    "lessons of two books under one id": (
        LESSON,
        replace(LESSON, book="Marshes", position=2, abstract="No."),
    ),
    "lessons of one book": (LESSON, replace(LESSON, id="x", position=2)),
    "introductions": (INTRODUCTION, replace(INTRODUCTION, id="two")),
    "introductions under one key": (INTRODUCTION, replace(INTRODUCTION, authors=("Bo Chen",))),
    "another year": (NEWTS, replace(NEWTS, id="x", year=2020)),
    "another author": (NEWTS, replace(NEWTS, id="x", authors=("Bo Chen",))),
    "two DOIs": (replace(NEWTS, doi="10.5555/a"), replace(NEWTS, id="x", doi="10.5555/b")),
    "chapters with the book's DOI": (replace(NEWTS, doi="10.5555/a"), replace(SILT, id="x", doi="10.5555/a")),
}


@pytest.mark.parametrize("case", SAME)
def test_the_same_paper_merges_and_keeps_its_stored_id(case):
    first, second = SAME[case]
    assert len(intake_of(first, second).documents) == 1
    assert [(paper.id, paper.title) for paper in take_in([first], intake_of(second))] == [
        (first.id, NEWTS.title)
    ]
    assert [paper.id for paper in take_in([second], intake_of(first))] == [second.id]


@pytest.mark.parametrize("kind", [IdKind.EXPLICIT, IdKind.KEY])
@pytest.mark.parametrize("case", DIFFERENT)
def test_different_papers_stay_two_however_often_they_are_added(case, kind):
    first, second = DIFFERENT[case]
    together = take_in([], intake_of(first, second, kind=kind))
    in_turn = take_in([first], intake_of(second, kind=kind))
    assert first in in_turn
    for papers in (together, in_turn):
        assert len({paper.id for paper in papers}) == 2
        for again in ([first], [second], [second, first]):
            assert take_in(papers, intake_of(*again, kind=kind)) == papers


def test_a_pdf_with_no_year_and_a_short_title_joins_its_record():
    record = Document("roy", "Why reeds bend", "They bend.", year=2001, authors=("Li Roy",), venue="Marsh")
    file = Document("scan", "Why Reeds Bend", "Oaks are another matter.", "Text.", authors=("L. Roy",))
    assert take_in([record], intake_of(file)) == [replace(record, text="Text.", other_ids=("scan",))]


def test_a_shared_key_is_reported():
    assert "another paper has the id lee2019" in str(*intake_of(NEWTS, SILT).problems)


def test_explicit_ids_of_one_file_never_merge():
    intake = intake_of(NEWTS, replace(NEWTS, id="twin"), kind=IdKind.EXPLICIT)
    assert len(take_in([NEWTS], intake)) == 2


def test_a_record_without_a_year_does_not_tie_two_years_together():
    undated = replace(NEWTS, id="undated", year=None, venue="Ponds", url="https://example.org")
    years = [paper.year for paper in intake_of(undated, NEWTS, replace(NEWTS, id="x", year=2020)).documents]
    assert sorted(years) == [2019, 2020]


@pytest.mark.parametrize("kind", [IdKind.EXPLICIT, IdKind.KEY])
@pytest.mark.parametrize(
    "change", [{"title": "Counting newts by torch light"}, {"abstract": "All new."}, {"year": 2018}]
)
def test_a_changed_document_replaces_the_old_one(kind, change):
    changed = replace(NEWTS, **change)
    assert take_in([NEWTS], intake_of(changed, kind=kind)) == [changed]


@pytest.mark.parametrize("kind", [IdKind.EXPLICIT, IdKind.KEY])
@pytest.mark.parametrize("added_before", [False, True])
def test_replacing_gives_the_id_to_the_new_paper_and_leaves_nothing_of_the_old(kind, added_before):
    stored = [replace(NEWTS, text="Newts hide.", doi="10.5555/a")]
    if added_before:
        stored = take_in(stored, intake_of(SILT, kind=kind))
    [paper] = take_in(stored, intake_of(SILT, kind=kind), replacing=True)
    assert replace(paper, other_ids=()) == SILT


def test_references_mean_the_paper_of_their_own_file():
    citing = Document("8", "Dams of the north", references=("lee2019",))
    new = [Record(each, IdKind.EXPLICIT, "g") for each in (SILT, citing)]
    first = Record(replace(NEWTS, venue="Ponds"), IdKind.EXPLICIT, "f")
    together = take_in([], merge_records([first, *new], []))
    assert together == take_in([first.document], merge_records(new, []))
    assert citations_of(together) == [(citing.title, SILT.title)]


@pytest.mark.parametrize("order", [1, -1])
def test_the_published_version_gives_its_title_and_doi(order):
    preprint = replace(
        NEWTS, id="a", title=NEWTS.title.title(), doi="10.48550/arXiv.1", url="u", venue="arXiv"
    )
    first, second = [preprint, replace(NEWTS, id="b", doi="10.5555/a")][::order]
    for [paper] in (intake_of(first, second).documents, take_in([first], intake_of(second))):
        assert (paper.title, paper.doi) == (NEWTS.title, "10.5555/a")


ANTHOLOGY = Document(
    "P31-1001",
    "Counting Newts by Torchlight in Shallow Farm Ponds",
    year=2031,
    authors=("Ann Lee", "Li Roy"),
    author_ids=("ann-lee", "li-roy"),
    venue="POND",
    booktitle="Proceedings of the Meeting on Still Waters",
    url="https://aclanthology.org/P31-1001/",
)


def beside_the_anthology(**fields):
    copy = replace(Document("ext1", ANTHOLOGY.title, "Found.", year=2031, authors=("A. Lee",)), **fields)
    records = [Record(ANTHOLOGY, IdKind.ANTHOLOGY, "a"), Record(copy, IdKind.EXPLICIT, "b")]
    together = take_in([], merge_records(records, []))
    assert together == take_in([ANTHOLOGY], merge_records(records[1:], []))
    return together


@pytest.mark.parametrize(
    "garbled",
    [
        {"title": "Counting newt by torchligth in shallow farmponds"},
        {"title": "Counting newts with torchlight for shallow farm ponds. In"},
        {
            "title": "Bo Chen, and Li Roy. 2031. Counting newts by torchlight in shallow farm ponds",
            "year": None,
        },
        {"title": "Counting newts by torchlight in shallow farm ponds: 12 years of data"},
        {"title": "Counting newts by torchlight in shallow farm"},
        {"title": "Counting newts by torchlight in small farm ponds", "venue": "Proc. of POND"},
        {"title": "Counting newts by torchlight in farm ponds", "venue": "Meeting on Still Waters"},
        {"authors": ("Li Roy", "Ann Lee")},
    ],
)
def test_a_garbled_copy_only_fills_the_gaps_of_the_anthologys_paper(garbled):
    assert beside_the_anthology(**garbled) == [replace(ANTHOLOGY, abstract="Found.", other_ids=("ext1",))]


@pytest.mark.parametrize(
    "other",
    [
        {"title": "Counting frogs by torchlight in shallow farm ponds", "venue": "Marsh Letters"},
        {"title": "Counting frogs by torchlight in shallow farm ponds"},
        {"title": "Counting newts by torchlight in shallow farm ponds II", "venue": "POND"},
        {"title": "Correction: Counting newts by torchlight in shallow farm ponds"},
        {"title": "Counting newts by torchlight in shallow farm", "venue": "Marsh Letters"},
        {"title": "Counting newt by torchlight in shallow farm ponds", "doi": "10.5555/own"},
        {"year": 2033, "venue": "Marsh Letters"},
        {"authors": ("Bo Lee",)},
    ],
)
def test_a_sister_paper_is_no_garbled_copy(other):
    assert len(beside_the_anthology(**other)) == 2


def test_citations_to_and_from_a_merged_copy_count_even_in_a_later_run():
    stored = take_in(beside_the_anthology(), intake_of(SILT))
    later = take_in(stored, merge_records([], [Citation("ext1", SILT.id), Citation(SILT.id, "ext1")]))
    assert citations_of(later) == [(ANTHOLOGY.title, SILT.title), (SILT.title, ANTHOLOGY.title)]


@pytest.mark.parametrize("partial", [{"abstract": "More."}, {"text": "All.", "year": 1999}, {"year": 1999}])
def test_a_record_with_no_title_fills_blanks_and_overwrites_only_when_replacing(partial):
    paper, record = replace(NEWTS, abstract=""), Document(NEWTS.id, venue="Ponds", retracted=True, **partial)
    whole = replace(paper, venue="Ponds", retracted=True, **partial)
    intake = intake_of(record, kind=IdKind.EXPLICIT)
    assert take_in([paper], intake) == [replace(whole, year=2019)]
    assert intake_of(record, paper, kind=IdKind.EXPLICIT).documents == [replace(whole, year=2019)]
    assert take_in([paper], intake, replacing=True) == [whole]


def test_comparisons_grow_linearly_with_the_records_that_share_a_title(monkeypatch):
    compared = []
    monkeypatch.setattr(same_paper, "same_by_title", lambda *pair: compared.append(pair) and False)
    stored = [Document(f"a{n}", "Editorial", f"{n}", year=1500 + n) for n in range(200)]
    new = intake_of(*(replace(each, id=f"b{each.id}") for each in stored))
    assert len(take_in(stored, new)) == 400
    assert 0 < len(compared) < 30 * 600


def test_copies_find_each_other_among_many_with_one_key_and_title():
    papers = [
        Document("x", NEWTS.title, year=1800 + n, authors=("Ann Lee",), doi=f"10.5555/{n}") for n in range(70)
    ]
    stored = take_in([], intake_of(*papers, *papers))
    assert len(stored) == 70
    assert take_in(stored, intake_of(*(replace(each, doi="", id="") for each in papers))) == stored


def test_a_poorer_copy_changes_nothing():
    stored = replace(NEWTS, venue="Ponds", text="Newts hide.", references=("x",))
    poorer = Document(NEWTS.id, NEWTS.title.lower(), authors=("A. Lee",))
    assert take_in([stored], intake_of(poorer)) == [stored]


def test_citation_pairs_find_their_paper_in_the_atlas():
    intake = Intake(citations=[Citation("lee2019", "x"), Citation("nobody", "x")])
    assert take_in([NEWTS], intake) == [replace(NEWTS, references=("x",))]


def test_references_follow_a_paper_to_its_stored_id():
    intake = intake_of(
        replace(NEWTS, id="W1"), replace(SILT, id="W2", references=("W1",)), kind=IdKind.DATABASE
    )
    assert citations_of(take_in([NEWTS], intake)) == [(SILT.title, NEWTS.title)]


documents = st.builds(
    Document,
    id=st.sampled_from(["", "a", "b", "c"]),
    title=st.sampled_from([NEWTS.title, SILT.title, "Introduction"]),
    abstract=st.sampled_from(["", NEWTS.abstract, SILT.abstract]),
    year=st.sampled_from([None, 2019, 2020]),
    authors=st.sampled_from([(), ("Ann Lee",), ("A. Lee",), ("Bo Chen",)]),
    doi=st.sampled_from(["", "10.5555/a", "10.5555/b"]),
    references=st.sampled_from([(), ("a",), ("b", "x")]),
)
records = st.lists(
    st.builds(Record, documents, st.sampled_from(list(IdKind)[1:5]), st.sampled_from("fg")), max_size=7
)


@given(records, st.randoms())
def test_the_order_of_the_records_changes_nothing(some, random):
    intake = merge_records(some, [])
    assert by_id(merge_records(random.sample(some, len(some)), []).documents) == by_id(intake.documents)
    assert len({paper.id for paper in intake.documents}) == intake.read - intake.merged


@given(records)
def test_adding_the_same_records_again_changes_nothing(some):
    stored = take_in([], merge_records(some, []))
    assert take_in(stored, merge_records(some, [])) == stored


@given(records, records)
def test_adding_never_loses_a_stored_id(first, second):
    stored = take_in([], merge_records(first, []))
    assert {paper.id for paper in stored} <= {
        paper.id for paper in take_in(stored, merge_records(second, []))
    }
