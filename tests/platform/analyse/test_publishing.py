"""An atlas and a real Neo4j. The back ends' own contract is in tests/graphdb."""

import pytest

from conceptatlas import Atlas, ServiceError, StoreError
from conceptatlas.analyse.writer import Writer
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_graphdb.neo4j import one_generation
from tests.corpora import assert_answers_whole, build, invented_papers, write_papers
from tests.services import write_neo4j

COUNT = "MATCH (d:Document) RETURN count(*) AS n"


@pytest.fixture
def address(empty_neo4j, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", empty_neo4j.password)
    return empty_neo4j.address


def test_a_published_atlas_answers_as_the_embedded_one_does(own_atlas, address, run):
    arguments = ["--atlas", own_atlas.path, "--graph", address]
    assert "holds no atlas yet" in run("info", *arguments).stderr
    assert run("publish", *arguments, "--format", "json").json()["written"] > 5_000
    assert run("publish", *arguments, "--format", "json").json() == {"written": 0}
    with Atlas.open(own_atlas.path, graph=address) as served:
        assert served.info() == own_atlas.info()
        assert served.topics() == own_atlas.topics()
        assert served.concept_map("N19-1423") == own_atlas.concept_map("N19-1423")
        for subject in ("BERT", "dependency parsing", "neural machine translation"):
            assert served.prerequisites(subject) == own_atlas.prerequisites(subject)
            assert served.reading_list(subject) == own_atlas.reading_list(subject)


def test_a_database_that_holds_another_atlas_is_refused_before_the_build(address, tmp_path, example_atlas):
    build(tmp_path / "first", invented_papers(2), graph=address).close()
    with pytest.raises(ServiceError, match="another atlas"):
        build(tmp_path / "second", invented_papers(3), graph=address)
    assert not (tmp_path / "second").exists()
    with (
        Atlas.open(example_atlas.path, graph=address) as other,
        pytest.raises(ServiceError, match="another atlas"),
    ):
        other.topics()


def test_no_answer_mixes_generations_while_neo4j_is_behind_or_half_published(address, tmp_path, monkeypatch):
    def assert_answers_as_the_folder_does():
        with Atlas.open(atlas.path) as embedded:
            assert atlas.info() == embedded.info()
            assert atlas.concept_map("loaf-03") == embedded.concept_map("loaf-03")

    def interrupt(stage, done, total):
        if stage == "neo4j_publish" and done:
            assert_answers_as_the_folder_does()
            raise KeyboardInterrupt

    def assert_cypher_is_refused():
        with pytest.raises(ServiceError, match="conceptatlas publish"):
            atlas.cypher(COUNT)

    atlas = build(tmp_path / "atlas", invented_papers(subjects=["tide"]), graph=address)
    assert atlas.cypher(COUNT) == [{"n": 12}]
    Atlas.open(atlas.path).add(
        write_papers(tmp_path / "more.jsonl", invented_papers(subjects=["loaf", "kiln"]))
    )
    assert_answers_as_the_folder_does()
    assert_cypher_is_refused()

    monkeypatch.setattr(one_generation, "CATALOGUE_WAIT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        Writer(AtlasFolder(atlas.path), address, progress=interrupt).publish()
    assert_answers_as_the_folder_does()
    assert_cypher_is_refused()

    atlas.add(tmp_path / "more.jsonl")
    assert_answers_as_the_folder_does()
    assert_answers_whole(atlas.path, address)
    assert atlas.cypher(COUNT) == [{"n": 36}]
    atlas.close()


def test_small_changes_need_no_task_and_no_embedded_graph_until_a_question_does(address, tmp_path, patching):
    def files():
        return {path.stat().st_ino for path in atlas.path.glob("derived/*/graph.lbug")}

    def add(subject):
        more = write_papers(tmp_path / f"{subject}.jsonl", invented_papers(2, [subject]))
        Writer(AtlasFolder(atlas.path), address, progress=lambda stage, *_: stages.add(stage)).add(more)

    stages = set()
    with build(tmp_path / "atlas", invented_papers(subjects=["tide"]), graph=address) as atlas:
        overtaken = atlas._now()
        assert overtaken.rows("topics")
        add("loaf")
        with pytest.raises(StoreError, match="Ask again"):
            overtaken.rows("topics")
        assert (atlas.cypher(COUNT), files(), "neo4j_publish" in stages) == ([{"n": 14}], set(), False)
        with Atlas.open(atlas.path) as embedded:
            assert embedded.concept_map("loaf-01") == atlas.concept_map("loaf-01")
            (made,) = files()
            add("kiln")
            assert embedded.info() == atlas.info()
            assert files() == {made}
        atlas.remove("loaf-01")
        assert files() == set()


def test_a_removal_takes_the_papers_text_from_neo4j_or_names_the_server_that_keeps_it(
    address, empty_neo4j, tmp_path, caplog
):
    def everything():
        query = (
            "MATCH (n) RETURN properties(n) AS held UNION ALL MATCH ()-[r]->() RETURN properties(r) AS held"
        )
        return str(write_neo4j(empty_neo4j, query))

    telling = (
        "A tidal turbine is a machine that {0} builds. The tidal turbine unexpectedly {0} blade fatigue."
    )
    secrets = [
        {"id": word[:2], "title": "Blade fatigue", "abstract": telling.format(word)}
        for word in ("quokkas", "wombats")
    ]
    with build(tmp_path / "atlas", invented_papers(subjects=["tide"]) + secrets, graph=address) as atlas:
        assert "quokka" in everything()
        atlas.remove("qu")
        assert ("quokka" in everything(), address in caplog.text) == (False, False)
        Atlas.open(atlas.path).remove("wo")
        assert f"conceptatlas publish --graph {address}" in caplog.text
        atlas.publish()
        assert "wombat" not in everything()
