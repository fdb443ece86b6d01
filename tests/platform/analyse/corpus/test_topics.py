import json

from conceptatlas.analyse.corpus import relation_tables, topics
from conceptatlas.analyse.task import Inputs

WOODPECKERS = {
    "id": "woodpeckers",
    "title": "Nest cavities of woodpeckers in burned pine forest",
    "abstract": "Woodpeckers excavate nest cavities in dead trees. We followed breeding pairs in burned pine forest "
    "for six seasons, and fitted a statistical model of nest survival. Bark beetle larvae were the main prey, and "
    "salvage logging lowered nest density and fledgling survival.",
}
TRANSLATION = {
    "id": "translation",
    "title": "Back-translation for low-resource neural machine translation",
    "abstract": "We train an encoder-decoder with attention on a small parallel corpus, and raise BLEU by two points.",
}


def test_a_paper_that_fits_no_topic_gets_none(own_atlas, tmp_path):
    path = tmp_path / "more.jsonl"
    path.write_text(f"{json.dumps(WOODPECKERS)}\n{json.dumps(TRANSLATION)}\n", encoding="utf-8")
    own_atlas.add(path)
    placed = {row["id"] for row in own_atlas.cypher("MATCH (d:Document)-[:COVERS]->() RETURN d.id AS id")}
    assert "translation" in placed and "woodpeckers" not in placed
    assert len(placed) > 200


def test_every_topic_is_a_theme_or_directly_under_one(example_snapshot):
    edges = example_snapshot.artifacts["topic_relations"].table("narrower_than").to_pydict()
    assert len(set(edges["source"])) == len(edges["source"]) > 0
    assert not set(edges["source"]) & set(edges["target"])
    assert example_snapshot.corpus.summary["topics"] - len(edges["source"]) <= 12


def test_topics_named_from_a_sample_still_count_every_paper(example_snapshot, monkeypatch):
    monkeypatch.setattr(relation_tables, "MOST_PAPERS", 200)
    artifacts, whole = example_snapshot.artifacts, example_snapshot.artifacts["topics"].table("topics")
    inputs = Inputs({name: [artifacts[name]] for name in ("corpus", "topic_model")})
    sampled = topics.run(inputs, {"numbers": range(len(whole)), "issued": 0, "names": []})["topics.parquet"]
    assert sampled["documents"] == whole["documents"]
    assert sampled["coherence"] != whole["coherence"]
    assert len(set(sampled["name"].to_pylist()) & set(whole["name"].to_pylist())) > len(whole) / 3
