from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.read.identity.grouping import merge_records
from conceptatlas.read.identity.merging import take_in, unplaced_citations
from conceptatlas.read.records import Citation, IdKind, Intake, Record
from conceptatlas.store.documents import Document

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
INTRODUCTION = Document("one", "Introduction", year=2019, authors=("Ann Lee",))


def intake_of(*documents, kind=IdKind.KEY):
    return merge_records([Record(document, kind, "file") for document in documents], [])


def by_id(documents):
    return sorted(documents, key=lambda document: document.id)


SAME = {
    "DOI in another case": (replace(NEWTS, doi="10.5555/A"), Document("x", "Newt counts", doi="10.5555/a")),
    "title, year and author": (
        NEWTS,
        Document("x", NEWTS.title.upper() + ".", year=2019, authors=("LEE A.",)),
    ),
    "a long title alone": (NEWTS, Document("x", NEWTS.title, text="Newts hide.")),
    "a preprint": (replace(NEWTS, doi="10.5555/a"), replace(NEWTS, id="x", doi="10.48550/arXiv.1")),
}
DIFFERENT = {
    "one key": (NEWTS, SILT),
    "one key, two parts": (replace(NEWTS, title="Newts, part I"), replace(NEWTS, title="Newts, part II")),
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


@pytest.mark.parametrize("case", DIFFERENT)
def test_different_papers_stay_two_however_often_they_are_added(case):
    first, second = DIFFERENT[case]
    together = take_in([], intake_of(first, second))
    in_turn = take_in([first], intake_of(second))
    assert first in in_turn
    for papers in (together, in_turn):
        assert len({paper.id for paper in papers}) == 2
        for again in ([first], [second], [second, first]):
            assert take_in(papers, intake_of(*again)) == papers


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


def test_an_explicit_id_may_be_given_to_a_wholly_new_text():
    assert take_in([replace(NEWTS, text="Newts hide.")], intake_of(SILT, kind=IdKind.EXPLICIT)) == [SILT]


def test_a_poorer_copy_changes_nothing():
    stored = replace(NEWTS, venue="Ponds", text="Newts hide.", references=("x",))
    poorer = Document(NEWTS.id, NEWTS.title.lower(), authors=("A. Lee",))
    assert take_in([stored], intake_of(poorer)) == [stored]


def test_citation_pairs_find_their_paper_in_the_atlas():
    intake = Intake(citations=[Citation("lee2019", "x"), Citation("nobody", "x")])
    assert take_in([NEWTS], intake) == [replace(NEWTS, references=("x",))]
    assert unplaced_citations([NEWTS], intake) == [Citation("nobody", "x")]


def test_references_follow_a_paper_to_its_stored_id():
    intake = intake_of(
        replace(NEWTS, id="W1"), replace(SILT, id="W2", references=("W1",)), kind=IdKind.DATABASE
    )
    assert take_in([NEWTS], intake)[0].references == ("lee2019",)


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
