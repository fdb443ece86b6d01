"""Through the index, and in bulk, the documents are those that comparing everything in Python gives."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas.analyse.per_paper import identities
from conceptatlas.analyse.taking_in import revised, taken_in
from conceptatlas.analyse.task import Inputs
from conceptatlas.errors import InputError
from conceptatlas.read import sources
from conceptatlas.read.identity import combining, stored
from conceptatlas.read.identity.bulk import Bulk, packed
from conceptatlas.read.identity.grouping import merge_records
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.intake import Reading
from conceptatlas.read.options import PLAINLY, ReadOptions
from conceptatlas.read.records import Citation, IdKind, Intake, Record
from conceptatlas.read.spreading import Cores
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.documents import Document
from conceptatlas.store.generation import Generation
from conceptatlas.store.shards import documents_in, read_documents, write_shards

TITLE = "Counting newts by torchlight in shallow farm ponds"
NEWTS = Document("a", TITLE, year=2019, authors=("Ann Lee",))
SILT = Document("a", "Silt depth behind small dams", year=2019, authors=("Ann Lee",))
SUFFIXED = combining.free_id("a", SILT, lambda _: False)
NAMES = ["a", "b", "c", "P31-1001", SUFFIXED, "10.5555/a"]
documents = st.builds(
    Document,
    id=st.sampled_from(["", *NAMES]),
    title=st.sampled_from(
        ["", TITLE, TITLE.replace("newts", "newt"), TITLE[:-6], SILT.title, "Introduction"]
    ),
    abstract=st.sampled_from(["", "Night counts found more. " * 5, "Silt gathers quickly."]),
    year=st.sampled_from([None, 2019, 2019, 2020]),
    authors=st.sampled_from([(), ("Ann Lee",), ("Ann Lee",), ("Bo Chen",)]),
    doi=st.sampled_from(["", "", "10.5555/a", "10.5555/b"]),
    references=st.sampled_from([(), ("a",), ("b", "x")]),
)
records = st.lists(
    st.builds(Record, documents, st.sampled_from(list(IdKind)[1:5]), st.sampled_from("fg")), max_size=7
)
citations = st.lists(st.builds(Citation, st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=2)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("atlas")


def holding(root, *parts):
    shards = []
    for shard in (shard for part in parts for shard in write_shards(root, part)):
        index = identities.run(Inputs({"documents": [shard.artifacts["documents"]]}), {})
        shards.append(shard.adding("identities", write_artifact(root, "derived/identities-{}".format, index)))
    return Generation({}, tuple(shards), {}, 0)


def in_bulk(some, cited=()):
    bulk = Bulk()
    for part in (some[:2], some[2:]):
        bulk.add(packed(part))
    return Reading(*bulk.merged(cited, Cores(1)))


def after(taken):
    return sorted([*read_documents(taken.shards), *taken.changed], key=lambda paper: paper.id)


@settings(max_examples=50)
@given(records, records, citations, citations, st.booleans(), st.booleans())
def test_the_index_gives_what_comparing_with_all_does(root, first, second, early, cited, replacing, bulk):
    earlier = take_in([Document("z", "Reeds")], merge_records(first, []))
    generation = holding(root, earlier[::2], [*earlier[1::2], replace(NEWTS, id="zz")])
    shards = (generation.shards[0], replace(generation.shards[1], dropped=("zz",)))
    waiting = combining.fill(list(earlier), combining.as_fillings(early))
    generation = replace(revised(generation, []), waiting=waiting).with_waiting(root, generation)
    reading = in_bulk(second, cited) if bulk and not replacing else Reading(merge_records(second, cited))
    taken = taken_in(replace(generation, shards=shards), reading, replacing)
    expected = take_in(earlier, merge_records(second, cited), replacing=replacing)
    combining.fill(expected, waiting)
    assert after(taken) == expected
    before, now = ({paper.id for paper in papers} for papers in (earlier, expected))
    changes = taken.changes
    assert (changes.documents, changes.added, changes.removed) == (
        len(now),
        len(now - before),
        len(before - now),
    )


@settings(max_examples=40)
@given(records, citations)
def test_merging_in_bulk_gives_the_same_documents_and_account(some, cited):
    plain, (intake, loners) = merge_records(some, cited), in_bulk(some, cited)
    whole = loners.joined_to(intake, [])
    for each in (plain, whole):
        each.documents.sort(key=lambda paper: paper.id)
    assert whole == plain


def test_only_the_papers_that_may_match_are_read(root):
    sisters = [
        replace(NEWTS, id=f"s{n}", title=f"Counting news of {word * 9}") for n, word in enumerate("xyz")
    ]
    generation = holding(root, [replace(NEWTS, url="u"), *sisters], [replace(SILT, id="b")])
    garbled = Intake([replace(NEWTS, id="new", title=TITLE.replace("newts", "newt"))])
    papers = stored.StoredPapers(generation.shards, garbled, [])
    [merged] = papers.taking_in(replacing=False)
    assert (list(papers.found), papers.count, merged.other_ids) == (["a"], 5, ("new",))


def test_a_suffix_that_an_unrelated_paper_has_is_not_given_again(root):
    earlier = [NEWTS, Document(SUFFIXED, "Reeds")]
    taken = taken_in(holding(root, earlier), Reading(Intake([SILT])))
    assert after(taken) == take_in(earlier, Intake([SILT]))
    assert taken.changes.documents == 3


def test_a_damaged_index_loses_no_match(tmp_path):
    generation = holding(tmp_path, [NEWTS])
    (generation.shards[0].artifacts["identities"].folder / "keys.npy").write_bytes(b"")
    assert taken_in(generation, Reading(Intake([replace(NEWTS, id="b")]))).changes.added == 0


def test_what_waited_applies_to_a_paper_that_a_service_brings(root):
    generation = holding(root, [NEWTS])
    taken = taken_in(generation, Reading(Intake(citations=[Citation("10.5555/b", "a")])))
    taken = revised(taken.with_waiting(root, generation), [replace(SILT, id="W1", doi="10.5555/b")])
    assert (taken.changed[0].references, taken.waiting) == (("a",), [])


def test_workers_read_the_same_shards_with_the_same_reports_and_errors(tmp_path, root, monkeypatch):
    for number in range(6):
        papers = [
            {"id": f"{n}-{number}", "title": f"Pond {n} {number}", "authors": ["Al Roy"]} for n in range(4)
        ]
        papers.append({"id": f"copy{number}", "title": TITLE, "year": "soon", "authors": ["Ann Lee"]})
        (tmp_path / f"{number}\udce9.jsonl").write_text(
            "\n".join(map(json.dumps, papers)) + "\n{" * (number > 3)
        )
    plain = sources.read_sources([tmp_path])
    monkeypatch.setattr(sources, "BULK_BYTES", 0)
    monkeypatch.setattr(sources, "_BYTES_A_CALL", 400)
    monkeypatch.setattr("conceptatlas.store.shards.SHARD_DOCUMENTS", 7)
    monkeypatch.setattr("conceptatlas.store.piles._BLOCK_BYTES", 2000)
    intake, loners = sources.read_in_bulk([tmp_path], PLAINLY, 2)
    assert (intake.problems, intake.read, intake.merged, len(loners.rows)) == (plain.problems, 30, 5, 24)
    taken = taken_in(None, Reading(intake, loners))
    shards = taken.write_all(root)
    assert shards == write_shards(root, take_in([], plain))
    assert taken.changes.documents == sum(len(documents_in(each.artifacts["documents"])) for each in shards)
    assert taken_in(Generation({}, shards[::-1], {}, 0), None).write_all(root) == shards
    with pytest.raises(InputError, match=r"4\\udce9\.jsonl, line 6"):
        sources.read_in_bulk([tmp_path], ReadOptions(strict=True), 2)
