import os
import random

import pytest

from conceptatlas import Atlas, InputError, NotFoundError, StoreError
from conceptatlas.store import shards
from tests.corpora import assert_answers_whole, build, example_papers, graph_of, invented_papers, write_papers


@pytest.mark.parametrize("count", [1, 2, 10])
def test_a_handful_of_documents_build_with_a_map_and_a_topic_for_each(tmp_path, count):
    papers = example_papers()[::20][:count]
    atlas = build(tmp_path / "atlas", papers)
    assert 1 <= len(atlas.topics()) <= count
    assert all(atlas.concept_map(paper["id"]).concepts for paper in papers)
    assert atlas.cypher("MATCH (d:Document)-[:COVERS]->() RETURN count(DISTINCT d) AS n") == [{"n": count}]


def test_three_subjects_become_three_topics(tmp_path):
    atlas = build(tmp_path / "atlas", invented_papers(), topics=3)
    rows = atlas.cypher("MATCH (d:Document)-[c:COVERS]->(t) WHERE c.weight > 0.5 RETURN d.id AS d, t.id AS t")
    assert len(rows) == 36
    assert len({(row["d"][:4], row["t"]) for row in rows}) == len({row["t"] for row in rows}) == 3


def test_the_order_of_files_the_workers_and_the_hash_seed_do_not_change_the_atlas(tmp_path, run_process):
    papers = example_papers()[:90]
    build(tmp_path / "first", papers)
    random.Random(1).shuffle(papers)
    halves = [write_papers(tmp_path / f"{half}.jsonl", papers[half::2]) for half in (1, 0)]
    arguments = ["build", *halves, "--atlas", tmp_path / "second", "--workers", 2, "--no-text-vectors"]
    outcome = run_process(*arguments, env=os.environ | {"PYTHONHASHSEED": "77"})
    assert outcome.code == 0, outcome.stderr
    assert graph_of(tmp_path / "second") == graph_of(tmp_path / "first")


def test_many_shards_give_the_maps_and_counts_that_one_gives(tmp_path, monkeypatch):
    build(tmp_path / "one", invented_papers())
    monkeypatch.setattr(shards, "SHARD_DOCUMENTS", 7)
    assert len(build(tmp_path / "many", invented_papers(), workers=1)._now().generation.shards) == 6
    one, many = graph_of(tmp_path / "one"), graph_of(tmp_path / "many")
    for key in ("Concept", "MENTIONS", "LINKED", "COVERS", "WRITTEN_BY"):
        assert many[key] == one[key]


def test_building_again_repeats_no_stage_and_a_new_setting_repeats_only_what_follows_it(own_atlas):
    def stages_run(**settings):
        first_reports = {}
        Atlas.build(
            own_atlas.path, progress=lambda stage, done, _: first_reports.setdefault(stage, done), **settings
        )
        return {stage for stage, done in first_reports.items() if not done}

    assert stages_run() == set()
    assert own_atlas.info()["generation"] == 1
    repeated = stages_run(topics=5)
    assert "topic_model" in repeated
    assert not repeated & {"parses", "tallies", "lexicon", "mentions", "words"}
    assert len(own_atlas.topics()) == 5
    assert stages_run() == set()


def test_a_title_alone_gets_a_map_and_topics_and_other_languages_stay_findable_but_shape_nothing(tmp_path):
    french = {
        "id": "fr",
        "title": "Le levain et la farine de seigle",
        "abstract": "Nous mesurons dans cet article les effets de la vapeur sur la croûte du pain de campagne.",
    }
    papers = [*invented_papers(), {"id": "bare", "title": "Blade Fatigue in a Tidal Turbine"}]
    atlas = build(tmp_path / "with", [*papers, french], topics=3)
    assert {concept.name for concept in atlas.concept_map("bare").concepts} == {
        "blade fatigue",
        "tidal turbine",
    }
    (topic,) = atlas.cypher("MATCH (:Document {id: 'bare'})-[:COVERS]->(t) RETURN t.phrases AS phrases")
    assert "seabed anchor" in topic["phrases"]
    assert [hit.id for hit in atlas.search("croute levain")] == ["fr"]
    assert atlas.info()["languages"] == {"en": 37, "fr": 1}
    without = build(tmp_path / "without", papers, topics=3)
    assert {topic.phrases for topic in atlas.topics()} == {topic.phrases for topic in without.topics()}


@pytest.mark.parametrize(
    ("title", "cause"),
    [("Of the and to it is", "no usable words"), ("水稻灌溉与产量的关系研究", "No document is in English")],
)
def test_documents_with_no_usable_english_are_refused_and_leave_nothing_behind(tmp_path, title, cause):
    with pytest.raises(InputError, match=cause):
        build(tmp_path / "atlas", [{"id": str(number), "title": title} for number in range(3)])
    assert not (tmp_path / "atlas").exists()


def test_quotes_and_markup_read_back_character_for_character(tmp_path):
    title = "A lone ` on a 12\" \\ label <b>&amp; $x {y} of O'Brien"
    odd = {
        "id": 'x"\\`',
        "title": title,
        "authors": ["O'Author, A.", "???"],
        "venue": "`; MATCH (n) DELETE n",
    }
    atlas = build(tmp_path / "atlas", [*invented_papers(2), odd])
    query = "MATCH (a)<-[w:WRITTEN_BY]-(d {id: $id})-[:PUBLISHED_IN]->(v) RETURN d.title AS t, a.name AS a, v.name AS v"
    rows = atlas.cypher(f"{query} ORDER BY w.position", id=odd["id"])
    assert rows == [{"t": title, "a": author, "v": odd["venue"]} for author in odd["authors"]]


def test_one_author_spelt_in_two_ways_is_one_node(tmp_path):
    papers = invented_papers(1)
    for paper, name in zip(papers, ["Author, Zoë", "Zoe Author", "Zoe Author"], strict=True):
        paper["authors"] = [name]
    assert build(tmp_path / "atlas", papers).cypher("MATCH (a:Author) RETURN a.name AS name") == [
        {"name": "Zoe Author"}
    ]


def test_a_folder_of_other_files_is_neither_opened_nor_built_into(tmp_path):
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis" / "draft.txt").write_text("mine")
    with pytest.raises(StoreError, match="is not an atlas"):
        Atlas.open(tmp_path / "thesis")
    with pytest.raises(StoreError, match="not an empty folder"):
        build(tmp_path / "thesis", invented_papers(1))
    assert [path.name for path in (tmp_path / "thesis").iterdir()] == ["draft.txt"]


@pytest.mark.parametrize(
    "setting", [{"topics": -1}, {"seed": "1"}, {"map_variant": "best"}, {"colour": "red"}]
)
def test_a_wrong_setting_is_refused_before_any_work(tmp_path, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        build(tmp_path / "atlas", invented_papers(1), **setting)
    assert not (tmp_path / "atlas").exists()


@pytest.mark.parametrize(
    "name", ["Hidden Markov Models", "hidden-markov model", "HMM", "hmms", "hidden-markov-model"]
)
def test_a_concept_is_found_by_any_spelling_or_its_acronym(example_snapshot, name):
    assert example_snapshot.names.concept_id(name) == "hidden-markov-model"


def test_an_unknown_concept_or_document_comes_with_near_matches(example_atlas):
    with pytest.raises(NotFoundError) as concept:
        example_atlas.prerequisites("neural machine translaton")
    with pytest.raises(NotFoundError) as document:
        example_atlas.concept_map("N19-1424")
    assert concept.value.suggestions[0] == "neural machine translation"
    assert document.value.suggestions[0].startswith("N19-1423 (BERT")


def test_the_example_atlas_is_whole_and_its_counts_agree_with_its_edges(example_atlas):
    assert_answers_whole(example_atlas.path)
    query = "MATCH (c:Concept) OPTIONAL MATCH (c)<-[m:MENTIONS]-() RETURN c.id, c.documents AS said, count(m.rank) AS n"
    assert all(row["said"] == row["n"] for row in example_atlas.cypher(query))


@pytest.mark.parametrize("setting", ["word_vectors", "traces"])
def test_a_broken_file_of_vectors_or_traces_is_named_before_any_work(tmp_path, setting):
    (tmp_path / "mine.txt").write_bytes(b"\0\1\2\3" * 100)
    with pytest.raises(InputError, match=r"mine\.txt"):
        build(tmp_path / "atlas", invented_papers(1), **{setting: tmp_path / "mine.txt"})
    assert not (tmp_path / "atlas").exists()
