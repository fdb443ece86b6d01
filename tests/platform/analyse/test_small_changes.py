"""A change that is stored as a patch gives what a refresh would, but for the figures over the whole corpus."""

import shutil

import numpy as np
import pytest

from conceptatlas import Atlas
from conceptatlas.analyse.corpus.graph_changes import changes_between
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.ask.search.engine import Engine
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.tables import check_tables
from tests.corpora import assert_answers_whole, built_once, invented_papers, write_papers

pytestmark = pytest.mark.usefixtures("patching")

HANGARS = "Z. Author. Hangars of the northern coast. Airship Letters, 1998."
BALLAST = "Roy, L. (1980). Ballast and trim in rigid airships. Masts. doi:10.5555/trim"
AIRSHIP = {
    "id": "airship",
    "title": "Salt corrosion in a zeppelin hangar",
    "abstract": "The zeppelin hangar stands by the sea. Salt corrosion weakens the zeppelin hangar.",
    "authors": ["Author, Z.", "Author, Tide"],
    "venue": "Airship Letters",
    "year": 1999,
    "references": ["tide-00", "Q. Writer. A long history of the mooring mast. Masts, 1990."],
}
CITED = {"id": "hangars", "title": "Hangars of the northern coast", "authors": ["Author, Z."], "year": 1998}
SURVEY = {"id": "survey", "title": "A survey of rye flour", "abstract": "We review rye flour.", "year": 2020}
SURVEY["references"] = [
    "Li Roy. 1980. Ballast and trim in rigid airship. Masts.",
    "Author, Z. (1999). Salt corrosion in a zeppelin hangar. Airship Letters.",
    invented_papers()[2]["title"],
]
REVISED = invented_papers()[1] | {
    "abstract": "The seabed anchor holds the tidal turbine.",
    "venue": "Moorings",
}
CHANGES = [
    ("add", AIRSHIP),
    ("rename", "salt corrosion", "sea rust"),
    ("add", CITED, SURVEY),
    ("merge", "oven steam", "rye flour"),
    ("require", "zeppelin hangar", "gluten network"),
    ("hide", "blade fatigue"),
    ("add", REVISED, {"id": "late", "title": "Blade fatigue under oven steam", "year": 2021}),
    ("merge", "zeppelin hangar", "seabed anchor"),
    ("forbid", "seabed anchor", "gluten network"),
    ("name-topic", "t1", "Mine"),
]
# What a patch keeps exact. The rest stands until a refresh.
EXACT = {
    "Document": ("id", "title", "abstract", "year", "citation_count", "role"),
    "Concept": ("id", "name", "aliases", "documents"),
    **dict.fromkeys(
        ("Author", "Venue", "Work", "MENTIONS", "LINKED", "COVERS", "WRITTEN_BY", "PUBLISHED_IN"), None
    ),
    **dict.fromkeys(("CITES", "CITES.Work"), None),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    papers = invented_papers(subjects=["tide", "loaf"])
    papers[3]["references"] = ["tide-01", HANGARS, BALLAST]
    source = write_papers(tmp_path_factory.mktemp("papers") / "citing.jsonl", papers)
    return built_once(tmp_path_factory, "citing", source)


@pytest.fixture
def atlas(built, tmp_path):
    with Atlas.open(shutil.copytree(built, tmp_path / "atlas")) as opened:
        yield opened


def change(atlas, action, *arguments):
    if action == "add":
        return atlas.add(write_papers(atlas.path.with_name("new.jsonl"), arguments))
    return atlas.edit(action, *arguments)


def view_of(atlas):
    return GraphView(atlas._now().artifacts)


def rows_of(table, columns=None):
    return sorted(table.select(columns or table.column_names).to_pylist(), key=str)


def test_each_change_is_found_from_the_patches_and_they_end_as_a_refresh_does(atlas):
    before = view_of(atlas)
    for step in CHANGES:
        change(atlas, *step)
        after = view_of(atlas)
        check_tables(after.tables())
        found, wanted = changes_between(before, after), difference(before.tables(), after.tables())
        assert any(map(len, wanted.values())), step
        for key in wanted:
            for part in ("added", "changed", "removed"):
                assert rows_of(getattr(found[key], part)) == rows_of(getattr(wanted[key], part)), (
                    step,
                    key,
                    part,
                )
        before = after
    assert_answers_whole(atlas.path)
    assert (atlas.info()["documents_since_refresh"], atlas.info()["edits_since_refresh"]) == (5, 7)
    patched, found = before.tables(), {word: atlas.search(word)[0].id for word in ("zeppelin", "review")}
    atlas._writer().apply_edits()
    assert (atlas.info()["documents_since_refresh"], atlas.info()["edits_since_refresh"]) == (0, 0)
    refreshed = view_of(atlas).tables()
    for key, columns in EXACT.items():
        assert rows_of(patched[key], columns) == rows_of(refreshed[key], columns), key
    assert (
        found
        == {"zeppelin": "airship", "review": "survey"}
        == {word: atlas.search(word)[0].id for word in found}
    )


def test_every_question_sees_an_added_paper_at_once(atlas):
    [paper] = change(atlas, "add", AIRSHIP).papers
    assert "recent" in atlas._now().artifacts
    covered = "MATCH (:Document {id: 'airship'})-[c:COVERS]->(t) RETURN t.name AS name ORDER BY c.weight DESC"
    assert (paper.id, paper.topic) == ("airship", atlas.cypher(covered)[0]["name"])
    assert atlas.search('"stands by the sea"')[0].id == "airship"
    engine = atlas._now().load(Engine)
    asked = engine.parse(f"{AIRSHIP['title']} {AIRSHIP['abstract']}").vector
    assert engine.index.vectors.cosines(asked, np.array([24])) > 0.8
    assert atlas.similar("airship")[0].id.startswith("tide")
    for until in (None, 2005):
        assert "airship" in [each.id for each in atlas.reading_list("zeppelin hangar", until=until).entries]
    assert 0 < atlas.dependency_scores([("salt corrosion", "zeppelin hangar")])[0] < 1


def test_an_edit_is_undone_by_a_patch_or_by_a_refresh(atlas):
    before = view_of(atlas).tables()
    atlas.undo(atlas.edit("hide", "salt corrosion"))
    assert "recent" not in atlas._now().artifacts and view_of(atlas).tables() == before
    number = atlas.edit("hide", "salt corrosion")
    atlas._writer().apply_edits()
    change(atlas, "add", AIRSHIP)
    assert not atlas.cypher("MATCH (c:Concept {id: 'salt-corrosion'}) RETURN c")
    atlas.undo(number)
    assert "salt corrosion" in [concept.name for concept in atlas.concept_map("airship").concepts]


def test_an_edit_repeats_neither_the_new_papers_nor_an_earlier_merge(atlas):
    for step in CHANGES[:4]:
        change(atlas, *step)
    before = atlas._now().artifacts
    change(atlas, "rename", "rye flour", "dark flour")
    after = atlas._now().artifacts
    assert {name for name in after if after[name] != before[name]} == {"recent", "embedded_graph"}
    assert {"arrivals", "merges"} < after.keys() and atlas.expand_query("oven steam")[0].name == "dark flour"


def test_enough_change_brings_a_refresh(atlas, monkeypatch):
    monkeypatch.setattr("conceptatlas.analyse.drift.MOST_RECENT_DOCUMENTS", 1)
    stale = [
        change(atlas, "add", paper) and atlas.info()["documents_since_refresh"] for paper in (AIRSHIP, SURVEY)
    ]
    assert stale == [1, 0]
