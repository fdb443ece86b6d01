import shutil

import pytest

from conceptatlas import Atlas
from tests.corpora import built_once, invented_papers, write_papers


@pytest.fixture
def small_atlas(tmp_path_factory, tmp_path):
    """A copy to change, which takes less time over it than `own_atlas`."""
    papers = write_papers(tmp_path / "small.jsonl", invented_papers(6))
    shared = built_once(tmp_path_factory, "small", papers, text_vectors=False)
    with Atlas.open(shutil.copytree(shared, tmp_path / "small-atlas")) as atlas:
        yield atlas
