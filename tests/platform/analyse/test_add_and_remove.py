import json
import shutil
import threading

import pytest

from conceptatlas import Atlas, InputError, NotFoundError
from tests.corpora import assert_answers_whole, build, built_once, graph_of, invented_papers, write_papers
from tests.processes import eventually

AIRSHIP = {
    "id": "airship",
    "title": "Salt corrosion in a zeppelin hangar",
    "abstract": "The zeppelin hangar stands by the sea. Salt corrosion weakens the zeppelin hangar.",
    "authors": ["Author, Z."],
    "venue": "Airship Letters",
    "year": 1999,
    "references": ["tide-00"],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    papers = write_papers(
        tmp_path_factory.mktemp("papers") / "two.jsonl", invented_papers(subjects=["tide", "loaf"])
    )
    return built_once(tmp_path_factory, "two-subjects", papers, text_vectors=False)


@pytest.fixture
def atlas(built, tmp_path):
    return Atlas.open(shutil.copytree(built, tmp_path / "atlas"))


@pytest.fixture
def add(atlas, tmp_path):
    return lambda *papers, **options: atlas.add(write_papers(tmp_path / "new.jsonl", papers), **options)


def concept(atlas, identifier):
    rows = atlas.cypher(
        "MATCH (c:Concept {id: $id}) RETURN c.uses AS uses, c.first_year AS year", id=identifier
    )
    return rows[0] if rows else None


def test_an_added_paper_brings_its_new_concepts_and_keeps_the_models(atlas, add):
    models, before = dict(atlas._now().artifacts), concept(atlas, "salt-corrosion")
    assert add(AIRSHIP).added == 1
    assert concept(atlas, "zeppelin-hangar") == {"uses": 1, "year": 1999}
    assert concept(atlas, "salt-corrosion") == {"uses": before["uses"] + 1, "year": 1999}
    assert atlas.search("zeppelin")[0].id == "airship"
    assert all(
        atlas._now().artifacts[name] == models[name] for name in ("lexicon", "topic_model", "map_model")
    )
    assert_answers_whole(atlas.path)


def test_adding_what_is_there_changes_nothing(atlas, add):
    changes = add(*invented_papers(subjects=["tide"]))
    assert (changes.added, changes.replaced, atlas.info()["generation"]) == (0, 0, 1)


def test_a_changed_paper_replaces_the_old_one(atlas, add):
    add(AIRSHIP)
    changes = add(
        {
            key: value.replace("zeppelin", "balloon") if key in ("title", "abstract") else value
            for key, value in AIRSHIP.items()
        },
        replace=True,
    )
    assert (changes.added, changes.replaced, changes.documents) == (0, 1, 25)
    assert concept(atlas, "balloon-hangar")
    assert "zeppelin" not in json.dumps(graph_of(atlas.path))


def test_removing_a_paper_gives_back_the_graph_from_before_it_came(atlas, add, built):
    add(AIRSHIP)
    assert atlas.remove("airship").removed == 1
    assert graph_of(atlas.path) == graph_of(built)
    assert atlas.search("zeppelin") == []


def test_a_paper_that_the_models_learned_from_leaves_no_trace_in_the_graph(tmp_path):
    airships = [AIRSHIP, AIRSHIP | {"id": "airship-2", "title": "Doors of a zeppelin hangar"}]
    atlas = build(tmp_path / "atlas", [*invented_papers(4), *airships], topics=4)
    atlas.remove(["airship", "airship-2"])
    text = json.dumps(graph_of(atlas.path)).lower()
    assert not any(word in text for word in ("zeppelin", "airship", "author, z."))
    Atlas.build(atlas.path)
    build(tmp_path / "never", invented_papers(4), topics=4)
    assert graph_of(atlas.path) == graph_of(tmp_path / "never")


def test_a_removal_may_be_run_again_and_the_paper_may_come_back(atlas, add):
    assert [atlas.remove("tide-00").removed for _ in range(2)] == [1, 0]
    assert add(invented_papers()[0]).added == 1
    assert atlas.remove("tide-00").removed == 1


def test_one_unknown_id_stops_the_whole_removal(atlas):
    with pytest.raises(NotFoundError, match="tide-01"):
        atlas.remove(["loaf-01", "tide-o1"])
    with pytest.raises(InputError, match="every document"):
        atlas.remove(paper["id"] for paper in invented_papers(subjects=["tide", "loaf"]))
    assert atlas.info()["documents"] == 24


def test_a_build_is_advised_only_after_much_change(atlas, add, caplog):
    add(AIRSHIP)
    assert "conceptatlas build" not in caplog.text
    add(*invented_papers(subjects=["kiln"]))
    assert "13 documents came, changed or went" in caplog.text


def test_papers_from_another_field_get_topics_of_their_own(own_atlas, tmp_path):
    added = own_atlas.add(write_papers(tmp_path / "new.jsonl", invented_papers(8))).papers
    assert len(added) == 24 and all(paper.theme for paper in added)
    assert any("sourdough starter" in topic.phrases for topic in own_atlas.topics())


def test_readers_go_on_reading_while_papers_come_and_go(atlas, add):
    seen, faults, done = set(), [], threading.Event()

    def read():
        while not done.wait(0.02):
            try:
                seen.add(atlas.info()["documents"])
                assert atlas.search("tidal turbine") and atlas.concept_map("tide-03").concepts
            except Exception as fault:
                faults.append(fault)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for number in range(3):
            add(AIRSHIP | {"id": f"airship-{number}", "title": f"Hangar {number}"})
            eventually(lambda: faults or atlas.info()["documents"] in seen)
    finally:
        done.set()
        reader.join()
    assert not faults
    assert {25, 26, 27} <= seen
