from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.robustness.mock_services import Reply
from conceptatlas import ServiceError, StoreError
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.identity.reference_strings import parse_reference
from conceptatlas.read.services.enriching import enrich
from conceptatlas.read.services.journal import ATLAS_JOURNAL, forget
from conceptatlas.store.documents import Document, documents_to_table
from conceptatlas.store.files import digest_of
from tests.platform.read.services.invented import Library, asked_twice, bytes_in, failing, owned, paper

BOOK = paper("book", title="Birds of the north", year=1950, authors=("Cy Dahl",))


def test_gaps_are_filled_and_what_the_user_gave_stays(serve, service, tmp_path):
    oak, ash = paper("oak", references=("ash", "book")), paper("ash", references=("oak",))
    serve([oak, ash, BOOK])
    mine = owned(
        ash, title=ash.title.upper(), abstract="Mine.", year=2011, citation_count=0, references=("My note",)
    )
    library = Library(tmp_path, [owned(oak, doi=""), mine])
    result = library.enrich(service)
    assert replace(library["ash"], references=library["ash"].references[:1], other_ids=()) == mine
    assert replace(library["oak"], references=(), other_ids=()) == owned(
        oak, abstract=oak.abstract, citation_count=7
    )
    assert (library.cited_by("oak"), library.cited_by("ash")) == ({"ash", BOOK.title}, {"oak"})
    assert (result.found, result.references, result.abstracts, result.dois, result.citation_counts) == (
        2,
        3,
        1,
        1,
        1,
    )


@pytest.mark.parametrize(("service", "requests"), [("openalex", 11), ("semanticscholar", 3)])
def test_papers_go_in_batches_and_unknown_ids_stay_as_they_are(serve, service, requests, tmp_path):
    papers = [paper(f"p{number}") for number in range(1100)]
    services = serve(papers[:1000:2])
    library = Library(tmp_path, [owned(each, authors=(), year=None) for each in papers])
    result = library.enrich(service)
    assert (result.found, result.not_found, len(services.requests)) == (500, 600, requests)
    assert [library[each.name].abstract for each in papers[:1000:2]] == [
        each.abstract for each in papers[:1000:2]
    ]
    assert library["p1"] == owned(papers[1], authors=(), year=None)


def test_every_kind_of_id_finds_its_paper(serve, service, tmp_path):
    papers = [
        *(
            paper(f"long{number}", doi=f"10.1002/(SICI)1097-4571(199009)41:6<{number}::AID-ASI1>3.0.CO;2-#")
            for number in range(90)
        ),
        paper("odd", doi="10.1000/a,b+c?d"),
        paper("arxiv", doi="10.48550/arXiv.1409.0473", other_ids={"ArXiv": "1409.0473"}),
        paper("pubmed", doi="", other_ids={"PubMed": "123456"}),
    ]
    serve(papers)
    bare = [Document(each.name, each.title, doi=each.doi) for each in papers[:-2]]
    bare.append(
        Document("arxiv", papers[-2].title, url="https://arxiv.org/pdf/1409.0473v7", doi="10.1000/unknown")
    )
    bare.append(Document("pubmed", papers[-1].title, url="https://pubmed.ncbi.nlm.nih.gov/123456/"))
    assert Library(tmp_path, bare).enrich(service).not_found == 0


def test_the_anthology_goes_to_the_service_that_knows_its_ids(serve, tmp_path):
    known = paper("P02-1040", doi="", other_ids={"ACL": "P02-1040"})
    services = serve([known])
    result = Library(tmp_path, [owned(known)]).enrich()
    assert (result.service, result.found) == ("semanticscholar", 1)
    assert [request.body for request in services.requests] == [{"ids": ["ACL:P02-1040"]}]


def test_openalex_leads_on_from_a_merged_work_and_has_a_page_for_a_lost_one(serve, tmp_path):
    oak, ash = paper("oak", retracted=True), paper("ash", references=("oak",))
    services = serve([oak, ash])
    services.merged["W1111"] = oak.work_id
    library = Library(tmp_path, [Document("W1111", oak.title), Document("W2222", "Gone"), owned(ash)])
    assert library.enrich("openalex").not_found == 1
    assert (library["W1111"].doi, library["W1111"].retracted, library.cited_by("ash")) == (
        oak.doi,
        True,
        {"W1111"},
    )
    assert "/works/W2222" in [request.path for request in services.requests]


def test_withheld_references_are_counted_and_the_rest_is_filled_in(serve, service, tmp_path):
    oak = paper("oak", references=("book",), withheld=True)
    serve([oak, BOOK])
    library = Library(tmp_path, [owned(oak, references=("Mine",))])
    assert library.enrich(service).without_references == 1
    assert (library["oak"].references, library["oak"].citation_count) == (("Mine",), 7)


def citing_each_other(count, each):
    names = [f"p{number}" for number in range(count)]
    return [
        paper(name, references=tuple((names * 2)[place + 1 : place + 1 + each]))
        for place, name in enumerate(names)
    ]


@pytest.mark.parametrize(
    ("limit", "value"),
    [("references_in_a_batch", 9999), ("references_in_a_batch", 1230), ("bytes_in_a_batch", 100_000)],
)
def test_no_reference_is_lost_to_a_batch_that_is_cut_or_too_large(serve, tmp_path, limit, value):
    papers = citing_each_other(*((110, 100) if value == 9999 else (60, 25)))
    services = serve(papers)
    setattr(services, limit, value)
    library = Library(tmp_path, map(owned, papers))
    library.enrich("semanticscholar")
    for each in papers:
        assert library[each.name].references == tuple(services.papers[name].hash for name in each.references)
    singly = sum(request.path.endswith("/references") for request in services.requests)
    assert singly == (11 if value == 1230 else 0)


def test_a_batch_that_lacks_a_place_gives_no_paper_anothers_record(serve, tmp_path):
    papers = citing_each_other(4, 1)
    services = serve(papers)
    services.fault = failing(Reply(200, [{"paperId": papers[3].hash, "title": papers[3].title}]), [0])
    library = Library(tmp_path, map(owned, papers))
    library.enrich("semanticscholar")
    assert [library[each.name].abstract for each in papers] == [each.abstract for each in papers]


def test_a_long_list_of_references_is_paged(serve, tmp_path):
    survey = paper("survey", references=tuple(f"Unmatched title {number}" for number in range(2100)))
    services = serve([survey])
    library = Library(tmp_path, [owned(survey)])
    library.enrich("semanticscholar")
    assert len(library["survey"].references) == 2100
    assert "Unmatched title 2099" in library["survey"].references[-1]
    assert [request.query.get("offset") for request in services.requests] == [None, "0", "1000", "2000"]


@pytest.mark.parametrize(
    "theirs",
    [
        {"title": "Nest cavities of woodpeckers in the forest of oak II"},
        {"authors": ("Cy Dahl",)},
        {"year": 2011},
        {"authors": (), "year": None},
    ],
    ids=str,
)
def test_a_title_that_is_not_sure_fills_in_nothing(serve, service, theirs, tmp_path):
    services = serve([paper("oak", **theirs)])
    library = Library(tmp_path, [mine := owned(paper("oak"), doi="")])
    assert library.enrich(service).not_found == 1
    assert (library["oak"], len(services.requests)) == (mine, 1)


def test_two_works_of_one_title_are_not_sure(serve, tmp_path):
    serve([paper("oak"), paper("twin", title=paper("oak").title)])
    assert Library(tmp_path, [owned(paper("oak"), doi="")]).enrich("openalex").found == 0


def test_a_title_does_not_find_what_is_another_paper_of_the_atlas(serve, service, tmp_path):
    serve([oak := paper("oak")])
    library = Library(tmp_path, [owned(oak, id="abridged", doi=""), owned(oak)])
    assert library.enrich(service).found == 1
    assert not library["abridged"].abstract


def test_a_doi_that_is_another_works_fills_in_nothing(serve, service, tmp_path):
    serve([BOOK])
    chapter = owned(BOOK, id="chapter", title="The woodpeckers")
    library = Library(
        tmp_path, [chapter, owned(BOOK, title=f"{BOOK.title}: a guide for walkers and wardens")]
    )
    library.enrich(service)
    assert (library["chapter"], library["book"].abstract) == (chapter, BOOK.abstract)


def test_no_text_is_sent_nor_a_title_that_could_not_be_sure(serve, service, tmp_path, caplog):
    caplog.set_level("INFO", "conceptatlas")
    services = serve([oak := paper("oak")])
    documents = [
        owned(oak, doi="", abstract="Private abstract", text="Private text"),
        Document("note", "Private thoughts on the state of my thesis in the winter"),
        Document("lesson", "Private course", year=2020, authors=("Ann Lee",), role="lesson"),
    ]
    assert Library(tmp_path, documents).enrich(service).found == 1
    assert "Private" not in str(services.requests)
    assert f"({services.address}" in caplog.text
    assert "title and year" in caplog.text


def test_a_title_that_is_refused_does_not_stop_the_others(serve, service, tmp_path, caplog):
    services = serve(papers := [paper("oak"), paper("ash")])
    services.fault = failing(Reply(400, {"error": "Cannot parse"}), [0])
    assert Library(tmp_path, [owned(each, doi="") for each in papers]).enrich(service).found == 1
    assert "oak: " in caplog.text


def test_a_later_run_asks_only_about_new_papers_and_joins_them_to_the_old(serve, service, tmp_path):
    oak, ash = paper("oak", references=("ash", "book")), paper("ash", references=("oak", "book"))
    services = serve([oak, ash, BOOK])
    library = Library(tmp_path, [owned(oak), owned(paper("unknown"))])
    library.enrich(service)
    assert library.enrich(service).requests == 0
    library.store([owned(ash)])
    result = library.enrich(service)
    assert (result.found, result.earlier, result.not_found) == (1, 1, 1)
    assert (library.cited_by("oak"), library.cited_by("ash")) == ({"ash", BOOK.title}, {"oak", BOOK.title})
    assert not asked_twice(services)
    again = library.enrich(service, again=True)
    assert (again.found, again.changed) == (2, 0)


def forest():
    """Papers found by DOI, by title and not at all, which cite each other and works outside."""
    papers = [
        replace(each, references=(*each.references, "book", f"far{place % 3}"))
        for place, each in enumerate(citing_each_other(8, 2))
    ]
    far = [
        paper(f"far{number}", title=f"Beetles under the bark of the {name}", references=("book",))
        for number, name in enumerate(["elm", "fir", "yew"])
    ]
    mine = [owned(each, doi=each.doi if place % 3 else "") for place, each in enumerate(papers)]
    return [*papers, *far, BOOK], [*mine, owned(paper("unknown"))]


@settings(max_examples=15)
@given(stops=st.sets(st.integers(0, 14), min_size=1, max_size=4))
def test_wherever_runs_are_stopped_the_end_is_the_same_and_nothing_is_asked_twice(
    serve, service, tmp_path_factory, stops
):
    known, mine = forest()
    services = serve(known)
    services.references_in_a_batch = 10
    straight, stopped = (Library(tmp_path_factory.mktemp("library"), mine) for _ in range(2))
    straight.enrich(service, add_missing=2)
    services.answered.clear()
    services.fault = failing(Reply(429, {}, {"Retry-After": "3600"}), stops)
    for _ in range(len(stops) + 1):
        try:
            stopped.enrich(service, add_missing=2)
            break
        except ServiceError:
            continue
    assert stopped.documents == straight.documents
    assert not asked_twice(services)


def test_a_spent_budget_keeps_what_came_and_the_next_day_goes_on(serve, tmp_path):
    known, mine = forest()
    services = serve(known)
    services.credits = 15
    library = Library(tmp_path, mine)
    with pytest.raises(ServiceError, match=r"(?s)budget.*6 papers changed.*goes on from here"):
        library.enrich("openalex")
    assert services.requests == services.answered
    services.credits = 1000
    assert library.enrich("openalex").found == 8
    assert not asked_twice(services)


def test_no_text_is_kept_of_a_removed_paper_or_after_a_run_that_ended_well(serve, service, tmp_path):
    known, mine = forest()
    services = serve(known)
    services.fault = lambda request: Reply(401, {}) if "forest of unknown" in str(request.query) else None
    library = Library(tmp_path, mine)
    with pytest.raises(ServiceError):
        library.enrich(service)
    traces = [text.encode() for text in (known[1].title, known[1].abstract)]
    assert all(trace in bytes_in(tmp_path) for trace in traces)
    forget(tmp_path, [("p1", library.documents.pop("p1").title)])
    assert not any(trace in bytes_in(tmp_path) for trace in traces)
    assert known[2].abstract.encode() in bytes_in(tmp_path)
    services.fault = lambda request: None
    library.enrich("openalex")
    assert not any(word in bytes_in(tmp_path) for word in (b"woodpeckers", b"counted", b"Birds", b"Lee"))


def test_a_damaged_journal_is_named(serve, tmp_path):
    serve([])
    (tmp_path / ATLAS_JOURNAL).write_text("not a database, " * 100)
    with pytest.raises(StoreError, match=rf"{ATLAS_JOURNAL} is damaged. Delete it"):
        Library(tmp_path, [owned(BOOK)]).enrich()


def test_the_most_cited_works_are_added_with_their_references(serve, service, tmp_path):
    known, mine = forest()
    serve(known)
    library = Library(tmp_path, mine)
    assert library.enrich(service, add_missing=3).added == 3
    added = {
        document.title: document
        for document in library.documents.values()
        if document.id not in {each.id for each in mine}
    }
    assert set(added) == {
        BOOK.title,
        "Beetles under the bark of the elm",
        "Beetles under the bark of the fir",
    }
    book, elm = added[BOOK.title], added["Beetles under the bark of the elm"]
    assert (book.abstract, book.year, book.doi) == (BOOK.abstract, 1950, BOOK.doi)
    assert (library.cited_by("p0"), library.cited_by(elm.id)) == ({"p1", "p2", book.id, elm.id}, {book.id})


def test_works_from_the_users_own_references_are_added_and_an_unknown_one_gives_way(serve, service, tmp_path):
    elm = paper("elm", title="Beetles under the bark of the elm in winter", year=1999, authors=("Eva Ek",))
    serve([elm, BOOK])
    strings = (
        "Nobody, N. (1980). A report that no service has heard of. Local Notes, 3, 1-9.",
        "Ek, E. (1998). Beetles under the bark of the elm in winter. Ecology, 12, 33-41.",
        f"Dahl C, 1950, BIRDS NORTH, DOI {BOOK.doi}",
    )
    mine = [Document(f"note{count}", f"Note {count}", references=strings[:count]) for count in (1, 2, 3)]
    library = Library(tmp_path, mine)
    assert library.enrich(service, add_missing=2).added == 2
    assert [library[each.id] for each in mine] == mine
    cited = resolve_references(documents_to_table(library.documents.values()))["target"].to_pylist()
    assert sorted(library[each].title for each in cited) == [elm.title, elm.title, BOOK.title]


def test_a_run_that_is_killed_after_storing_does_not_add_as_many_again(serve, service, tmp_path):
    known, mine = forest()
    services = serve(known)
    library = Library(tmp_path, mine)

    def store_and_die(changed):
        library.store(changed)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        enrich(tmp_path, mine, store_and_die, service, 2)
    assert library.enrich(service, add_missing=2).documents == len(mine) + 2
    assert not asked_twice(services)


def test_a_work_that_proves_to_be_a_paper_of_the_atlas_is_not_added(serve, service, tmp_path):
    serve([BOOK])
    note = Document("note", "Note", references=(BOOK.doi,))
    library = Library(tmp_path, [note, Document("mine", BOOK.title, year=BOOK.year, authors=BOOK.authors)])
    library.enrich(service, add_missing=1)
    assert (list(library.documents), library.cited_by("note")) == (["note", "mine"], {"mine"})


@pytest.mark.parametrize(
    "work",
    [
        BOOK,
        paper(
            "dots",
            title="Word2vec vs. GloVe. A comparison, in 2 parts (2014)",
            authors=("J. R. van der Berg",),
        ),
        paper(
            "asks",
            title="Is it “attention”? We ask: why?",
            authors=("Yun (Vivian) Chen", "arthur szlam", "王芳"),
        ),
        paper("bare", title="Comment on 10.1000/other, a guide to tagging", authors=(), year=None, doi=""),
    ],
    ids=lambda work: work.name,
)
def test_a_cited_work_is_read_back_as_the_service_gave_it(serve, service, work, tmp_path):
    serve([oak := paper("oak", references=(work.name,)), work])
    library = Library(tmp_path, [owned(oak)])
    library.enrich(service)
    read = parse_reference(*library["oak"].references)
    assert (read.title, read.year, read.authors, read.doi) == (
        work.title,
        work.year,
        work.authors,
        work.doi,
    )


def test_a_work_that_the_user_removed_is_not_added_again(serve, service, tmp_path):
    known, mine = forest()
    serve(known)
    library = Library(tmp_path, mine)
    library.enrich(service, add_missing=1)
    _, book = library.documents.popitem()
    assert book.title == BOOK.title
    forget(tmp_path, [(book.id, book.title)])
    assert library.enrich(service, add_missing=1, removed=[digest_of(book.id)]).added == 1
    assert library.documents.popitem()[1].title.startswith("Beetles")
