"""Small corpora for tests, and ways to compare the atlases made from them. The papers are invented."""

import json
import os
import random
import sys

from filelock import FileLock

from benchmarks.robustness.whole_maps import broken_maps
from benchmarks.robustness.whole_maps import graph_of as graph_of
from conceptatlas import Atlas
from conceptatlas.example import EXAMPLE_PAPERS

COMMAND = [sys.executable, "-m", "conceptatlas_api"]

SUBJECTS = {
    "tide": [
        "tidal turbine",
        "blade fatigue",
        "seabed anchor",
        "salt corrosion",
        "current meter",
        "power cable",
    ],
    "loaf": ["sourdough starter", "rye flour", "oven steam", "gluten network", "crust colour", "lactic acid"],
    "kiln": ["ash glaze", "wood kiln", "clay body", "firing schedule", "copper oxide", "thermal shock"],
}


def invented_papers(per_subject=12, subjects=SUBJECTS):
    draw = random.Random(0)
    papers = []
    for subject in subjects:
        for number in range(per_subject):
            first, second, third, fourth = draw.sample(SUBJECTS[subject], 4)
            papers.append(
                {
                    "id": f"{subject}-{number:02}",
                    "title": f"The effect of {first} on {second}",
                    "abstract": f"We measure the {first} under a {third}. The {second} depends on the {fourth}.",
                    "year": 2000 + number,
                    "authors": [f"Author, {subject.title()}", f"Author, {number}"],
                    "venue": f"Journal of {subject}",
                }
            )
    return papers


def example_papers():
    return [json.loads(line) for line in EXAMPLE_PAPERS.read_bytes().splitlines()]


def write_papers(path, papers):
    path.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
    return path


def build(folder, papers, **settings):
    source = write_papers(folder.with_suffix(".jsonl"), papers)
    return Atlas.build(folder, source, **{"text_vectors": False} | settings)


def built_once(tmp_path_factory, name, sources, **settings):
    """The folder of an atlas that all the processes of a run share. Only read it."""
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / f"shared-{name}"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = tmp_path_factory.mktemp(name)
            Atlas.build(draft / "atlas", sources, **settings).close()
            draft.rename(folder)
    return folder / "atlas"


def assert_answers_whole(path, graph=None):
    """Questions are answered, and each map is whole."""
    with Atlas.open(path, graph=graph) as atlas:
        assert broken_maps(atlas) == []
        [mapped] = atlas.cypher("MATCH (d:Document)-[:MENTIONS]->() RETURN min(d.id) AS first")
        assert atlas.search(atlas.concept_map(mapped["first"]).concepts[0].name)
