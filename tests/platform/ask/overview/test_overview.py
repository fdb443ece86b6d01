import json
import shutil

import pytest
from markdown_it import MarkdownIt

from conceptatlas import Atlas, InputError
from conceptatlas.ask.overview import key_papers, overview
from conceptatlas.ask.overview.lineage import lineage
from tests.corpora import build, invented_papers, write_papers


def ids(papers):
    return [paper.id for paper in papers]


def test_it_says_where_to_start_and_what_is_rising_missing_and_new(tides):
    found = tides.overview(table=True)
    assert {"2001-1", "2002-1"} & set(ids(found.start))
    assert [each.name for each in found.rising] == ["neural network"]
    assert found.missing[0].doi == "10.5555/tide"
    assert {paper.year for paper in found.newest} == {2012}
    assert found.added == []
    row = next(row for row in found.table if row.id == "2008-1")
    assert "tide prediction" in row.tasks
    assert "Kalman filter" in row.methods
    with pytest.raises(InputError, match="from 1 to 50"):
        tides.overview(0)


def test_a_theme_holds_its_key_papers_and_the_topics_under_it(example_atlas):
    found = example_atlas.overview(table=True)
    theme_of = {row.id: row.theme for row in found.table}
    under = example_atlas.cypher("MATCH (t:Topic)-[:NARROWER_THAN]->() RETURN t.id AS id")
    assert 1 < len(found.themes) <= 12
    for theme in found.themes:
        assert {theme_of[paper.id] for paper in theme.papers} == {theme.name}
        assert theme.documents == list(theme_of.values()).count(theme.name)
        assert {"id": theme.id} not in under
        assert all({"id": topic.id} in under for topic in theme.topics)


def test_key_papers_belong_to_their_topic_or_rare_concept(example_atlas, example_snapshot):
    covers = "MATCH (d:Document)-[:COVERS]->(:Topic {id: $id}) RETURN d.id AS id"
    for topic in example_atlas.topics():
        own = {row["id"] for row in example_atlas.cypher(covers, id=topic.id)}
        assert set() < set(ids(key_papers.of_topic(example_snapshot, topic.id, 5))) <= own
    rare = "MATCH (d)-[:MENTIONS]->(c:Concept {documents: 1, uses: 1}) RETURN c.id AS c, d.id AS d"
    for row in example_atlas.cypher(f"{rare} ORDER BY c LIMIT 20"):
        assert ids(key_papers.of_concept(example_snapshot, row["c"], 5)) == [row["d"]]


def test_what_came_last_to_a_tiny_undated_library_outlives_a_build_but_no_removal(tmp_path):
    *first, late = [paper | {"year": None} for paper in invented_papers(3, ["tide"])]
    with build(tmp_path / "atlas", first, workers=1) as atlas:
        assert atlas.overview().added == []
        atlas.add(write_papers(tmp_path / "late.jsonl", [late]))
        Atlas.build(atlas.path, workers=1).close()
        found = atlas.overview()
        assert (ids(found.added), found.newest, found.recent) == ([late["id"]], [], None)
        assert found.start
        assert atlas.trends().rising == []
        atlas.remove(late["id"])
        assert atlas._now().generation.arrivals == ()


def test_after_a_small_add_the_home_page_ranks_nothing_again_unless_a_key_paper_went(
    tides, tmp_path, patching, monkeypatch
):
    monkeypatch.setattr(overview, "STANDING", 0.5)
    with Atlas.open(shutil.copytree(tides.path, tmp_path / "atlas")) as atlas:
        before = overview.for_home(atlas._now())
        paper = {"id": "new", "title": "A Kalman filter for tide prediction in docks", "year": 2012}
        [told] = atlas.add(write_papers(tmp_path / "new.jsonl", [paper])).papers
        after = overview.for_home(atlas._now())
        assert after.start is before.start
        assert (after.documents, ids(after.added)) == (before.documents + 1, ["new"])
        assert after.added[0].reason == f"Its theme is {told.theme}."
        sizes = {theme.name: theme.documents + (theme.name == told.theme) for theme in before.themes}
        assert {theme.name: theme.documents for theme in after.themes} == sizes

        other = {"id": before.start[0].id, "title": "Bagels of old", "year": 1990}
        atlas.add(write_papers(tmp_path / "other.jsonl", [other]), replace=True)
        assert before.start[0].title not in [each.title for each in overview.for_home(atlas._now()).start]


def test_the_home_page_follows_a_topics_new_name_in_a_small_atlas(own_atlas):
    theme = overview.for_home(own_atlas._now()).themes[0]
    own_atlas.edit("name-topic", theme.id, "Bagels")
    assert overview.for_home(own_atlas._now()).themes[0].name == "Bagels"


def test_a_paper_stands_between_its_references_and_its_citers(tides):
    found = lineage(tides._now(), "2004-1")
    assert [(each.year, each.held) for each in found.builds_on] == [(1999, False), (2001, True), (2002, True)]
    assert {each.year for each in found.built_on_by} == {2012}
    assert found.cited_with == []
    beside = {each.id: each.together for each in lineage(tides._now(), "2001-1").cited_with}
    assert beside["2002-1"] == 72


def test_every_format_keeps_a_title_as_text(tides, run):
    def printed(name):
        return run("overview", "--size", 50, "--format", name, "--atlas", tides.path).stdout

    assert {"themes", "start"} <= json.loads(printed("json")).keys()
    assert "<script>" in printed("text")
    assert "\x1b" not in printed("text")
    for page in (printed("html"), MarkdownIt().enable("table").render(printed("markdown"))):
        assert "<td>&lt;script&gt;alert(1)&lt;/script&gt; | [tides](x)" in page
        assert "<script" not in page
        assert "javascript:" not in page
        assert '<a href="https://doi.org/10.5555/tide">' in page
