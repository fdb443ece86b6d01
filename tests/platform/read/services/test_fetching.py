import json
import os

import pytest

from benchmarks.robustness.mock_services import Reply
from conceptatlas import Atlas, InputError, NotFoundError, ServiceError, StoreError
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import documents_to_table
from tests.platform.read.services.invented import asked_twice, bytes_in, failing, paper


def many(count):
    return [paper(f"p{number}", citations=count - number, year=2000 + number % 20) for number in range(count)]


@pytest.mark.parametrize(("limit", "count"), [(1, 1), (250, 250), (999, 999), (5000, 1050)])
def test_pages_are_followed_up_to_the_limit(serve, service, limit, count):
    papers = many(1050)
    services = serve(papers)
    records = Atlas.fetch("woodpeckers", limit=limit, service=service)
    assert [record["doi"] for record in records] == [each.doi for each in papers[:count]]
    assert len(services.requests) <= count // 100 + 2


def test_the_file_is_a_source_with_the_citations_between_its_papers(serve, service, tmp_path):
    serve(
        [
            paper("oak", references=("ash", "book"), venue="Ibis", title="Woodpeckers in Åland \u2028<oaks>"),
            paper("ash", references=("book",), citations=3),
            paper("old", year=1990),
            paper("book", title="Birds of the north", year=1950, authors=("Cy Dahl",)),
        ]
    )
    records = Atlas.fetch("woodpeckers?", tmp_path / "papers.jsonl", since=2000, service=service)
    assert records == [
        json.loads(line) for line in (tmp_path / "papers.jsonl").read_text("utf-8").splitlines()
    ]
    documents = read_sources([tmp_path / "papers.jsonl"]).documents
    oak, ash = sorted(documents, key=lambda document: document.doi, reverse=True)
    assert (oak.year, oak.authors, oak.venue, oak.citation_count) == (2010, ("Ann Lee", "Bo Berg"), "Ibis", 7)
    assert oak.abstract == "We counted the holes in oak."
    assert {"source": oak.id, "target": ash.id} in resolve_references(
        documents_to_table(documents)
    ).to_pylist()
    assert "Birds of the north" in ash.references[0]
    assert not bytes_in(tmp_path / "cache")


def test_a_hyphen_in_the_query_matches(serve, service):
    serve(many(2))
    assert len(Atlas.fetch("nest-cavities", service=service)) == 2


def test_a_fetch_that_429s_stopped_resumes(serve, service, tmp_path):
    services = serve(many(350))
    services.fault = failing(Reply(429, {}), range(2, 13))
    with pytest.raises(ServiceError, match=r"still too busy.*200 papers so far are kept"):
        Atlas.fetch("woodpeckers", tmp_path / "out" / "papers.jsonl", limit=350, service=service)
    assert not list((tmp_path / "out").iterdir())
    assert (
        len(Atlas.fetch("woodpeckers", tmp_path / "out" / "papers.jsonl", limit=350, service=service)) == 350
    )
    assert not asked_twice(services)


def test_a_fetch_that_was_left_for_weeks_starts_anew(serve, tmp_path):
    services = serve(many(150))
    services.credits = 10
    with pytest.raises(ServiceError, match="budget"):
        Atlas.fetch("woodpeckers")
    [journal] = (tmp_path / "cache").rglob("*.sqlite")
    os.utime(journal, (0, 0))
    services.credits = 1000
    assert len(Atlas.fetch("woodpeckers")) == 150
    assert len(asked_twice(services)) == 1


def test_the_papers_are_written_though_the_budget_does_not_reach_to_name_what_they_cite(serve, caplog):
    book = paper("book", title="Birds")
    services = serve([paper("oak", references=("book",)), paper("ash", references=("book",)), book])
    services.credits = 10
    assert [record["references"] for record in Atlas.fetch("woodpeckers", limit=2)] == [[book.work_id]] * 2
    assert "`conceptatlas enrich` names the works" in caplog.text


def test_nothing_found_is_an_error_and_no_file(serve, service, tmp_path):
    serve(many(2))
    with pytest.raises(NotFoundError, match="no paper on 'penguins'"):
        Atlas.fetch("penguins", tmp_path / "papers.jsonl", service=service)
    assert not bytes_in(tmp_path)


def test_what_cannot_end_well_costs_no_request(serve, tmp_path):
    services = serve(many(2))
    mine = tmp_path / "mine.jsonl"
    mine.write_text("mine")
    for query, choices, message in [
        ("woodpeckers", {"output": mine}, "exists"),
        ("woodpeckers", {"output": tmp_path}, "is not a file"),
        ("woodpeckers", {"output": mine / "below.jsonl"}, "cannot write"),
        (" ? ", {}, "no words"),
        ("woodpeckers", {"limit": 0}, "limit is 0"),
        ("woodpeckers", {"since": 20}, "since is 20"),
        ("woodpeckers", {"service": "scopus"}, "one of openalex, semanticscholar"),
    ]:
        with pytest.raises((InputError, StoreError), match=message):
            Atlas.fetch(query, **choices)
    assert (mine.read_text(), services.requests) == ("mine", [])
    Atlas.fetch("woodpeckers", mine, overwrite=True)
    assert len(mine.read_text().splitlines()) == 2
