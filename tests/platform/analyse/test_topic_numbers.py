from conceptatlas import Atlas
from conceptatlas_ml.topics.identity import lasting_numbers, remembered_topic
from tests.corpora import SUBJECTS, build, invented_papers, write_papers


def subjects(atlas):
    return {
        next(name for name, phrases in SUBJECTS.items() if topic.phrases[0].lower() in phrases): topic
        for topic in atlas.topics()
    }


def test_a_topic_keeps_its_id_and_its_name_and_a_lapsed_id_is_not_issued_again(tmp_path):
    atlas = build(tmp_path / "atlas", invented_papers(subjects=["tide", "loaf"]), topics=2)
    before = subjects(atlas)
    atlas.edit("name-topic", before["loaf"].id, "Baking")

    atlas.remove([f"tide-{number:02}" for number in range(12)])
    more = write_papers(tmp_path / "more.jsonl", invented_papers(30, ["kiln"]))
    after = subjects(Atlas.build(atlas.path, more))

    assert (after["loaf"].id, after["loaf"].name) == (before["loaf"].id, "Baking")
    assert after["kiln"].id not in {topic.id for topic in before.values()}


def test_of_two_heirs_the_closer_takes_the_number():
    earlier = {4: {"a": 0.7, "b": 0.3}}
    assert lasting_numbers([{"b": 1.0}, {"a": 1.0}, {"c": 1.0}], earlier, 6) == [7, 4, 8]


def test_a_topic_is_remembered_by_its_id_and_else_by_its_phrases():
    topics = {"t1": ["wood kiln", "dependency parsing"], "t2": ["ash glaze", "clay body"]}
    assert remembered_topic("t1", ["ash glaze", "clay body", "wood kiln"], topics, 0.4) == "t1"
    assert remembered_topic("t1", ["ash-glaze", "clay-body"], topics, 0.4) == "t2"
    assert remembered_topic("", ["Dependency parsers"], topics, 0.4) == "t1"
    assert remembered_topic("t2", ["rye flour"], topics, 0.4) is None
