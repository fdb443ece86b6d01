import pytest

from conceptatlas import Atlas, InputError
from tests.corpora import build

PAPERS = [
    {"id": f"{name}-{number}", "title": f"{name} in trial {number}", "abstract": text}
    for name, count, text in (
        ("Motion planning", 6, "We study motion planning for a robot arm. Motion planning is hard."),
        ("A motion planner", 3, "We build a motion planner for a robot arm. The motion planner is quick."),
        ("Inverse kinematics", 4, "We solve inverse kinematics (IK) for a robot arm. IK is hard."),
    )
    for number in range(count)
]


@pytest.fixture
def atlas(tmp_path):
    return build(tmp_path / "atlas", PAPERS)


def names(atlas):
    return {
        row["id"]: row["name"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.id AS id, c.name AS name")
    }


def test_an_edit_made_before_a_merge_follows_its_concept_and_a_new_name_takes_no_acronym(atlas):
    assert "motion-planner" not in names(atlas)
    with pytest.raises(InputError, match="Another concept is called 'IK'"):
        atlas.edit("rename", "motion planner", "IK")

    (atlas.path / "edits.txt").write_text("rename motion-planner IK\n")
    atlas = Atlas.build(atlas.path)
    assert names(atlas)["motion-planning"] == "IK"
    assert atlas.expand_query("IK")[0].id == "inverse-kinematics"
    assert atlas.expand_query("motion planners")[0].id == "motion-planning"


def test_a_lesson_gives_the_definition_and_a_removed_document_takes_its_sentence_along(tmp_path):
    of_paper = "Motion planning is the task of finding a path that avoids every obstacle."
    of_lesson = "Motion planning is the problem of moving a robot from a start to a goal."
    more = [
        {
            "id": "praise",
            "title": "Arms",
            "abstract": "Motion planning is an important topic in many fields.",
        },
        {"id": "paper", "title": "Paths", "abstract": of_paper},
        {
            "id": "lesson",
            "title": "Moving",
            "text": of_lesson,
            "role": "lesson",
            "book": "Robots",
            "order": 1,
        },
    ]
    atlas = build(tmp_path / "atlas", PAPERS + more)
    query = (
        "MATCH (c:Concept {id: 'motion-planning'}) RETURN c.kind AS k, c.definition AS d, c.defined_in AS i"
    )
    for text, document in ((of_lesson, "lesson"), (of_paper, "paper")):
        assert atlas.cypher(query) == [{"k": "task", "d": text, "i": document}]
        atlas.remove([document])
    assert atlas.cypher(query) == [{"k": "task", "d": None, "i": None}]


def test_relations_are_summed_over_the_papers(example_atlas):
    for edge, relation in (("USED_FOR", "used_for"), ("EVALUATES", "evaluates")):
        ends = "RETURN a.id AS a, b.id AS b"
        summed = example_atlas.cypher(f"MATCH (a)-[r:{edge}]->(b) {ends}, r.documents AS n ORDER BY a, b")
        links = f"MATCH (a)-[r:LINKED {{relation: '{relation}'}}]->(b) {ends}, count(*) AS n ORDER BY a, b"
        assert summed == example_atlas.cypher(links) != []
