import dataclasses
import json

import pytest

from conceptatlas.show.lists.rendering import render


def test_bert_leads_through_prerequisites_to_the_paper_that_introduced_it(run, example_atlas):
    found = run("reading-list", "BERT", "--atlas", example_atlas.path, "--format", "json").json()
    (bert,) = (entry for entry in found["entries"] if entry["id"] == "N19-1423")
    assert bert["reason"].endswith("Introduced BERT.")
    assert bert["step"] == [step["kind"] for step in found["steps"]].index("subject") + 1 > 1


def test_an_acronym_gives_the_list_of_its_concept(example_atlas):
    assert (
        example_atlas.reading_list("NMT").entries
        == example_atlas.reading_list("neural machine translation").entries
    )


def test_every_option_reaches_the_list(run, example_atlas):
    options = "--size 9 --known BLEU --read P16-1162 --until 2017 --level beginner --depth 1 --format json"
    printed = run(
        "reading-list", "neural", "machine", "translation", "--atlas", example_atlas.path, *options.split()
    )
    expected = example_atlas.reading_list(
        "neural machine translation", 9, ["BLEU"], 2017, read=["P16-1162"], level="beginner", depth=1
    )
    assert printed.json() == json.loads(json.dumps(dataclasses.asdict(expected)))


@pytest.mark.parametrize("name", ["markdown", "csv", "bibtex", "ris", "svg", "mermaid"])
def test_each_format_is_printed_as_it_is_rendered(run, example_atlas, name):
    printed = run("reading-list", "BERT", "--size", 5, "--atlas", example_atlas.path, "--format", name)
    assert printed.stdout == render(example_atlas.reading_list("BERT", 5), name)


def test_a_note_that_a_file_has_no_place_for_goes_to_standard_error(run, example_atlas):
    printed = run(
        "reading-list", "BERT", "--until", 1990, "--atlas", example_atlas.path, "--format", "bibtex"
    )
    assert (printed.stdout, printed.stderr) == (
        "",
        "Note: This atlas has no paper on the subject up to 1990.\n",
    )


def test_path_prints_its_steps(run, example_atlas):
    printed = run("path", "machine translation", "NMT", "--atlas", example_atlas.path)
    assert printed.stdout.startswith("Reading list: from machine translation to neural machine translation\n")
    assert "Step 1: machine translation\n  You know this." in printed.stdout


def test_an_uncovered_query_is_an_error_with_nothing_on_standard_output(run, example_atlas):
    printed = run("reading-list", "zeppelin hangars", "--atlas", example_atlas.path)
    assert (printed.code, printed.stdout) == (1, "")
    assert "does not cover 'zeppelin hangars'" in printed.stderr
