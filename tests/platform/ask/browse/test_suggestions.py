from conceptatlas.ask.browse import suggestions
from conceptatlas.ask.search.engine import Engine
from tests.corpora import write_papers


def test_a_small_change_shows_at_once_and_only_its_own_names_are_indexed(own_atlas, patching, tmp_path):
    def suggested(typed, kind):
        return [each.name for each in suggestions.suggest(own_atlas._now(), typed, kind)]

    def stored():
        return own_atlas._now().load(suggestions.name_indexes)["concept"].spellings

    (row,) = own_atlas.cypher("MATCH (c:Concept) RETURN c.name AS name ORDER BY c.documents DESC LIMIT 1")
    first, paper = stored(), {"id": "airship", "title": "Zeppelin hangars", "authors": ["Zoe Zeller"]}
    own_atlas.add(write_papers(tmp_path / "new.jsonl", [paper]))
    assert suggested("zeppelin h", "document") == ["Zeppelin hangars"]
    assert suggested("zell", "author") == ["Zoe Zeller"]
    assert [hit.id for hit in own_atlas.search("Zoe Zeller")] == ["airship"]
    words = own_atlas._now().load(Engine).index.words

    number = own_atlas.edit("rename", row["name"], "zymurgy")
    assert suggested("zym", "concept") == ["zymurgy"]
    assert own_atlas._now().load(Engine).index.words is words
    own_atlas.undo(number)
    assert suggested("zym", "concept") == []
    assert row["name"] in suggested(row["name"], "concept")
    assert stored() is first
