"""Small corpora for tests, and ways to compare the atlases made from them. The papers are invented."""

import json
import os
import random
import sys

from filelock import FileLock

from benchmarks.robustness.whole_maps import broken_maps
from conceptatlas import Atlas
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.example import EXAMPLE_PAPERS
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import check_tables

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


def graph_of(path):
    """Every node and edge of the current generation, as rows, once they are seen to fit the schema."""
    with Atlas.open(path) as atlas:
        tables = GraphView(atlas._now().artifacts).tables()
    check_tables(tables)
    graph = {key: table.to_pylist() for key, table in tables.items()}
    # A topic's id depends on the atlas's earlier builds, so its phrases stand in.
    phrases = {topic["id"]: f"{topic['name']} {topic['phrases']}" for topic in graph["Topic"]}
    for key, rows in graph.items():
        edge = EDGE_TABLES.get(key)
        ends = [end for end in ("source", "target") if edge and getattr(edge, end) == "Topic"]
        if columns := ["id"] if key == "Topic" else ends:
            graph[key] = sorted(
                (row | {name: phrases[row[name]] for name in columns} for row in rows), key=str
            )
    return graph


def assert_answers_whole(path, graph=None):
    """Questions are answered, and each map is whole."""
    with Atlas.open(path, graph=graph) as atlas:
        assert broken_maps(atlas) == []
        [mapped] = atlas.cypher("MATCH (d:Document)-[:MENTIONS]->() RETURN min(d.id) AS first")
        assert atlas.search(atlas.concept_map(mapped["first"]).concepts[0].name)
