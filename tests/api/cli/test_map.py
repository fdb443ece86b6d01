import subprocess

import pytest

from tests.corpora import COMMAND, invented_papers, write_papers


@pytest.fixture
def note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "note.md"
    path.write_text("# Decoding\n\nThe Viterbi algorithm decodes a hidden Markov model.\n")
    return path


def test_a_stored_map_prints_as_text_and_as_json(run, example_atlas):
    expected = example_atlas.concept_map("N19-1423")
    text = run("map", "N19-1423", "--atlas", example_atlas.path).stdout
    assert text.startswith(f"{expected.title} (N19-1423)")
    assert f"1.00  {expected.concepts[0].name}" in text
    printed = run("map", "N19-1423", "--atlas", example_atlas.path, "--format", "json").json()
    assert [concept["name"] for concept in printed["concepts"]] == [
        concept.name for concept in expected.concepts
    ]


def test_a_file_needs_no_atlas(run, note):
    assert "Viterbi algorithm --used for--> hidden Markov model" in run("map", "--file", note).stdout


@pytest.mark.parametrize(
    ("name", "start"), [("svg", "<svg "), ("dot", "digraph "), ("mermaid", "flowchart ")]
)
def test_pictures_go_to_standard_output(run, note, name, start):
    assert run("map", "--file", note, "--format", name).stdout.startswith(start)


def test_a_png_goes_to_standard_output(note):
    done = subprocess.run(
        [*COMMAND, "map", "--file", note, "--format", "png"], capture_output=True, check=True
    )
    assert done.stdout.startswith(b"\x89PNG")


def test_a_file_of_several_documents_gives_a_list_but_no_picture(run, note):
    papers = write_papers(note.with_name("papers.jsonl"), invented_papers(1))
    maps = run("map", "--file", papers, "--format", "json").json()
    assert {each["id"] for each in maps} == {"tide-00", "loaf-00", "kiln-00"}
    assert "holds 3 documents" in run("map", "--file", papers, "--format", "svg").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either a DOCUMENT_ID or --file"),
        (["N19-1423", "--file", "note.md"], "either a DOCUMENT_ID or --file"),
        (["--file", "missing.txt"], "missing.txt"),
        (["--file", "note.md", "--atlas", "nowhere"], "nowhere"),
    ],
)
def test_a_mistake_is_explained(run, note, arguments, message):
    outcome = run("map", *arguments)
    assert outcome.code in (1, 2)
    assert message in outcome.stderr
