import re
import unicodedata

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conceptatlas.show.exports.note_names import NoteNames
from conceptatlas.show.exports.obsidian import write_vault
from conceptatlas.show.exports.selection import select
from conceptatlas.store.controls import one_line


@pytest.fixture(scope="module")
def vault(graph, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vault")
    write_vault(graph, folder)
    return folder


def read_note(path):
    properties, body = path.read_text(encoding="utf-8").removeprefix("---\n").split("\n---\n", 1)
    return yaml.safe_load(properties), body


def test_there_is_one_note_for_each_paper_concept_topic_and_work(vault, graph):
    counts = {folder.name: len(list(folder.iterdir())) for folder in vault.iterdir()}
    labels = {"Papers": "Document", "Concepts": "Concept", "Topics": "Topic", "Missing works": "Work"}
    assert counts == {folder: graph.nodes[label].num_rows for folder, label in labels.items()}


def test_every_link_leads_to_exactly_one_note(vault):
    names = [path.stem for path in vault.rglob("*.md")]
    links = {
        link for path in vault.rglob("*.md") for link in re.findall(r"\[\[(.*?)\]\]", read_note(path)[1])
    }
    assert len({name.lower() for name in names}) == len(names)
    assert {"BERT", "Attention only", "pretraining"} <= links <= set(names)


def test_a_note_holds_its_map_and_its_prerequisites(vault):
    properties, paper = read_note(vault / "Papers" / "Attention only.md")
    assert properties["year"] == 2017
    assert properties["authors"]
    assert "- [[transformer]] is built on [[attention]]" in paper
    assert "## Learn first\n\n- [[transformer]]" in read_note(vault / "Concepts" / "BERT.md")[1]


def test_titles_stay_text_in_properties_and_headings(vault, awkward_titles):
    notes = {
        properties["id"]: (properties, body) for properties, body in map(read_note, vault.glob("Papers/*"))
    }
    for key, title in awkward_titles.items():
        properties, body = notes[key]
        assert properties["title"] == title
        heading, abstract = (token for token in MarkdownIt().parse(body) if token.type == "inline")
        for inline in (heading, abstract):
            assert [(child.type, child.content) for child in inline.children] == [("text", one_line(title))]


def test_a_vault_of_concepts_links_to_no_paper(tables, tmp_path):
    write_vault(select(tables, nodes=["Concept"]), tmp_path)
    assert [folder.name for folder in tmp_path.iterdir()] == ["Concepts"]
    assert "## Papers" not in read_note(tmp_path / "Concepts" / "BERT.md")[1]


@given(st.lists(st.tuples(st.text() | st.sampled_from(["a", "A", "a (x)", "NUL.txt", "é" * 200]), st.text())))
def test_note_names_are_distinct_and_legal(titles):
    names = NoteNames()
    claimed = [names.claim(title, qualifier) for title, qualifier in titles]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in claimed}) == len(titles)
    for name in claimed:
        assert 0 < len(f"{name}.md".encode()) <= 255
        assert not re.search(r'[\\/:*?"<>|#^\[\]\x00-\x1f]|^[. ]|[. ]$|^(?i:nul)(\.|$)', name)
