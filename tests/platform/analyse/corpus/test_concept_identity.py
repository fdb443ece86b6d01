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
