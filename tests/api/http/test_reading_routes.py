import json
from dataclasses import asdict
from typing import get_args

import pytest

from conceptatlas.show.lists.rendering import FORMATS
from conceptatlas.store.edits.file import ACTIONS
from conceptatlas_api.http.routes.asking import ListFormat
from conceptatlas_api.http.routes.changing import PostedEdit

BERT = "N19-1423"


def as_json(result):
    return json.loads(json.dumps(asdict(result)))


def all_pages(client, path, limit, **parameters):
    items, offset = [], 0
    while offset is not None:
        page = client.json(path, offset=offset, limit=limit, **parameters)
        items, offset = items + page["items"], page["next_offset"]
    return items


def test_search_gives_what_the_library_gives(client, example_atlas):
    hits = example_atlas.search("machine translation", 5, until=2010)
    assert len(hits) == 5
    assert client.json("/search", q="machine translation", limit=5, until=2010)["items"] == list(
        map(as_json, hits)
    )


def test_a_reading_list_takes_several_known_concepts(client, example_atlas):
    known = [step.name for step in example_atlas.reading_list("BERT", level="beginner").steps[:-1]][:2]
    assert known
    expected = example_atlas.reading_list("BERT", 9, known, 2020)
    assert client.json("/reading-list", q="BERT", size=9, known=known, until=2020) == as_json(expected)


def test_maps_and_paths_are_the_librarys(client, example_atlas, dependency):
    assert client.json(f"/documents/{BERT}/map") == as_json(example_atlas.concept_map(BERT))
    path = example_atlas.learning_path(dependency["earlier"], dependency["later"])
    assert client.json("/paths", start=dependency["earlier"], goal=dependency["later"]) == as_json(path)
    text = "We train a conditional random field for named entity recognition."
    posted = client.post("/api/v1/maps", json={"text": text, "title": "Tagging"}).json
    assert posted["concepts"]
    assert posted == as_json(example_atlas.map_text(text, "Tagging"))


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"json"}))
def test_a_reading_list_downloads_under_a_plain_name(client, name):
    response = client.get("/api/v1/reading-list", query_string={"q": 'BERT"\r\n;/', "format": name})
    assert response.mimetype == FORMATS[name].media_type
    assert (
        response.headers["Content-Disposition"]
        == f'attachment; filename="reading-bert{FORMATS[name].suffix}"'
    )
    assert "BERT" in response.text


def test_the_routes_offer_every_format_and_edit_of_the_product():
    assert set(get_args(ListFormat)) == set(FORMATS)
    assert set(get_args(PostedEdit.model_fields["action"].annotation)) == set(ACTIONS)


@pytest.mark.parametrize(
    ("path", "label"), [("/documents", "Document"), ("/concepts", "Concept"), ("/topics", "Topic")]
)
def test_paging_gives_each_item_once(client, path, label):
    ids = [item["id"] for item in all_pages(client, path, 7 if label == "Topic" else 100)]
    assert len(ids) == len(set(ids)) == client.json("/info")["nodes"][label]


@pytest.mark.parametrize("path", ["/documents", "/concepts", "/topics/t1/documents", "/venues/acl/documents"])
@pytest.mark.parametrize("offset", [200_000, 10_000_000])
def test_a_page_far_past_the_end_is_empty(client, path, offset):
    assert client.json(path, offset=offset) == {"items": [], "next_offset": None}


def test_pages_of_hits_join_up(client):
    whole = client.json("/search", q="parsing", limit=12)["items"]
    parts = [client.json("/search", q="parsing", limit=4, offset=offset)["items"] for offset in (0, 4, 8)]
    assert [hit["id"] for part in parts for hit in part] == [hit["id"] for hit in whole]


def test_a_paper_leads_to_its_authors_venue_and_topics_and_back(client):
    paper = client.json(f"/documents/{BERT}")
    assert (paper["year"], paper["authors"][0]["name"], paper["venue"]["name"]) == (
        2019,
        "Jacob Devlin",
        "NAACL",
    )
    for kind, node in (
        ("authors", paper["authors"][0]),
        ("venues", paper["venue"]),
        ("topics", paper["topics"][0]),
    ):
        profile = client.json(f"/{kind}/{node['id']}")
        papers = all_pages(client, f"/{kind}/{node['id']}/documents", 10)
        assert profile["name"] == node["name"]
        assert profile["documents"] == len(papers) == sum(year["documents"] for year in profile["years"])
        assert BERT in [each["id"] for each in papers]


def test_a_citation_shows_at_both_ends(client):
    cited = client.json(f"/documents/{BERT}/references")["items"][0]["id"]
    assert BERT in [paper["id"] for paper in all_pages(client, f"/documents/{cited}/citations", 50)]


def test_a_dependency_shows_at_both_ends_with_its_evidence(client, dependency):
    before = all_pages(client, f"/concepts/{dependency['later']}/prerequisites", 3)
    after = all_pages(client, f"/concepts/{dependency['earlier']}/dependants", 50)
    assert {edge["id"]: edge["reason"] for edge in before}[dependency["earlier"]] == dependency["reason"]
    assert {edge["id"]: edge["reason"] for edge in after}[dependency["later"]] == dependency["reason"]


def test_a_concept_is_found_by_any_of_its_names(client):
    assert client.json("/concepts/Language Models") == client.json("/concepts/language-model")


def test_the_marks_in_a_text_are_the_maps_concepts(client):
    marked = client.json(f"/documents/{BERT}/text")
    mapped = {concept["id"] for concept in client.json(f"/documents/{BERT}/map")["concepts"]}
    found = {(each["concept"], marked["text"][each["start"] : each["end"]]) for each in marked["mentions"]}
    assert ("bert", "BERT") in found
    assert {concept for concept, _ in found} <= mapped


def test_an_unknown_name_is_a_404_with_near_names(client):
    response = client.get("/api/v1/concepts/languge model")
    assert (response.status_code, response.json["error"]["code"]) == (404, "not_found")
    assert "language model" in response.json["error"]["suggestions"]


@pytest.mark.parametrize(
    ("method", "path", "status", "words"),
    [
        ("GET", "/search", 400, "give it, or a filter"),
        ("GET", "/reading-list", 400, "q: Field required"),
        ("GET", "/search?q=a&limt=3", 400, "limt: There is no such parameter"),
        ("GET", "/search?q=a&limit=0", 400, "limit: "),
        ("GET", "/search?q=a&q=b", 400, "only once"),
        ("GET", "/reading-list?q=+", 422, "empty"),
        ("GET", "/documents/nothing/map", 404, "no document 'nothing'"),
        ("GET", "/authors/nobody/documents", 404, "no author"),
        ("GET", "/topics/t0", 404, "no topic"),
        ("GET", "/jobs/7", 404, "no job 7"),
        ("GET", "/nowhere", 404, "no such route"),
        ("PUT", "/search", 405, "PUT"),
        ("DELETE", "/documents/N19-1423/map", 405, "DELETE"),
        ("POST", "/maps", 415, "application/json"),
    ],
)
def test_every_error_has_one_shape(client, method, path, status, words):
    response = client.open(f"/api/v1{path}", method=method)
    assert response.status_code == status
    assert set(response.json["error"]) == {"code", "message", "suggestions", "line", "column"}
    assert words in response.json["error"]["message"]


def test_a_fault_in_the_server_is_logged_and_not_shown(client, monkeypatch, caplog):
    monkeypatch.setattr("conceptatlas.ask.browse.papers.paper", lambda *_: {}["secret"])
    response = client.get(f"/api/v1/documents/{BERT}")
    assert (response.status_code, response.json["error"]["code"]) == (500, "internal_error")
    assert "secret" not in response.text
    assert "KeyError: 'secret'" in caplog.text


def test_a_lost_atlas_is_not_ready_while_the_server_stays_healthy(own_client, own_atlas):
    manifest = own_atlas.path / "manifest.json"
    manifest.rename(own_atlas.path / "aside")
    statuses = [
        own_client.get(f"/api/v1/{route}").status_code for route in ("health", "metrics", "ready", "info")
    ]
    assert statuses == [200, 200, 503, 503]
    (own_atlas.path / "aside").rename(manifest)
    assert own_client.json("/ready") == {"status": "ok"}


def test_each_subject_to_try_has_a_strong_prerequisite(client):
    subjects = client.json("/subjects", limit=5)["items"]
    assert len(subjects) == 5
    for subject in subjects:
        assert client.json(f"/concepts/{subject['id']}/prerequisites")["items"][0]["weight"] >= 0.5
