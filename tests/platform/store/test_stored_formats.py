"""An atlas stored by an earlier release. Never make its archive again: add one for each new format."""

import shutil
from pathlib import Path

from conceptatlas import Atlas
from tests.corpora import assert_answers_whole, invented_papers, write_papers


def test_a_format_1_atlas_opens_whole_and_can_be_changed_and_rebuilt(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.tar.xz"), tmp_path, filter="data")
    atlas = Atlas.open(tmp_path / "atlas")
    assert_answers_whole(atlas.path)
    assert atlas.info()["documents"] == 24
    assert "tidal turbine" in [
        concept.name for concept in atlas.map_text("We test a tidal turbine.").concepts
    ]
    assert all(
        entry.id.startswith("tide") for entry in atlas.reading_list("tidal turbine", size=4, depth=0).entries
    )

    assert atlas.add(write_papers(tmp_path / "more.jsonl", invented_papers(2, subjects=["kiln"]))).added == 2
    for changed in (atlas, Atlas.build(atlas.path)):
        assert changed.info()["documents"] == 26
        assert "Kept since format 1." in [each.reason for each in changed.prerequisites("rye flour")]
