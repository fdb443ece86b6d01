import csv
import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conceptatlas import Atlas
from conceptatlas_api.cli.main import MODULES
from tests import manual
from tests.corpora import COMMAND, build, invented_papers, write_papers

HEAVY = {"torch", "torch_geometric", "gensim", "tomotopy", "celery", "neo4j", "pandas", "sklearn"}


def modules_loaded_by(*arguments):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    script += "from conceptatlas_api.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def test_help_lists_every_command_and_loads_no_numerical_library(run):
    assert not modules_loaded_by("--help") & (HEAVY | {"numpy", "pyarrow", "flask"})
    assert all(f"  {name} " in run("--help").stdout for name in MODULES)


@pytest.mark.parametrize(
    "question", [["reading-list", "BERT"], ["search", "parsing"], ["cypher", "RETURN 1"], ["map", "N19-1423"]]
)
def test_a_question_loads_no_model_library(example_atlas, question):
    assert not modules_loaded_by(*question, "--atlas", example_atlas.path) & HEAVY


@pytest.mark.parametrize("name", sorted(MODULES.keys() - {"edit", "neo4j", "fetch"}))
def test_every_command_takes_an_atlas(run, name):
    assert run(name, "--atlas", "somewhere", "--help").code == 0


@pytest.fixture(scope="module")
def demo(run_process, tmp_path_factory):
    """A newcomer's first command: the folder that it makes, and what it prints."""
    folder = tmp_path_factory.mktemp("demo")
    outcome = run_process("demo", cwd=folder)
    assert outcome.code == 0, outcome.stderr
    return folder / "atlas", outcome.stdout


def test_the_readme_shows_the_list_that_the_demo_prints(demo):
    """It is the block that starts as the list does. A line of `...` stands for lines left out."""
    printed, readme = demo[1], Path(__file__).parents[3] / "README.md"
    assert "Jointly Learning to Align and Translate" in printed
    [shown] = [
        text
        for kind in ("", "text")
        for text in manual.blocks(readme, kind)
        if text.startswith("Reading list:")
    ]
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(True)
    )
    assert re.fullmatch(pattern, printed), f"The demo prints:\n{printed}"


def test_the_demo_gives_way_to_ones_own_papers_and_then_spares_them(run, demo, tmp_path):
    own_atlas = Atlas.open(shutil.copytree(demo[0], tmp_path / "atlas"))
    place = ["--atlas", own_atlas.path]
    examples = own_atlas.info()["documents"]
    assert run("build", *place, "--format", "json").json()["documents"] == examples

    own_atlas.add(
        write_papers(tmp_path / "added.jsonl", [*invented_papers(2)[:3], {"id": "N19-1423", "label": "mine"}])
    )
    built = run(
        "build", write_papers(tmp_path / "mine.jsonl", invented_papers(2)), *place, "--format", "json"
    )
    assert (built.json()["documents"], built.json()["removed"]) == (7, examples - 1)
    assert "example papers give way" in built.stderr
    assert own_atlas.info()["settings"]["text_vectors"] is None

    refused = run("demo", *place)
    assert refused.code == 1
    assert "your own papers" in refused.stderr


@pytest.mark.parametrize("name", ["add", "inspect"])
def test_a_command_that_reads_files_needs_one(run, name):
    outcome = run(name)
    assert outcome.code == 2
    assert "Name the files or folders" in outcome.stderr


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "Bad file descriptor")]
)
@pytest.mark.parametrize("question", [["--help"], ["topics"]])
def test_a_full_or_closed_standard_output_is_one_line_of_error(example_atlas, question, redirection, cause):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, *question, "--atlas", example_atlas.path]
    outcome = subprocess.run(
        command[:-2] if question == ["--help"] else command, capture_output=True, text=True
    )
    assert outcome.returncode == 1
    assert outcome.stderr.startswith(f"Error: cannot write to standard output: {cause}")
    assert outcome.stderr.count("\n") == 1


def test_a_closed_standard_error_stops_nothing(example_atlas):
    command = [*COMMAND, "cypher", "RETURN 1 AS one", "--atlas", example_atlas.path]
    outcome = subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *command], capture_output=True, text=True)
    assert (outcome.returncode, outcome.stdout.split()) == (0, ["one", "1"])


def test_build_prints_data_on_standard_output_and_progress_on_standard_error(run, tmp_path, monkeypatch):
    source = write_papers(tmp_path / "papers.jsonl", invented_papers(2))
    source.write_text(source.read_text() + "{broken\n")
    monkeypatch.setenv("CONCEPTATLAS_ATLAS", str(tmp_path / "atlas"))
    strict = run("build", source, "--strict")
    assert (strict.code, (tmp_path / "atlas").exists()) == (1, False)
    outcome = run("build", source, "--no-text-vectors", "--format", "json")
    assert (outcome.json()["documents"], outcome.json()["skipped"]) == (6, 1)
    assert "Fitting topics" in outcome.stderr
    assert "papers.jsonl, line 7" in outcome.stderr
    assert run("info", "--format", "json").json()["documents"] == 6
    assert run("inspect", source, "--format", "json").json()[0]["id"] == "tide-00"


def test_cypher_reads_parameters_as_json_or_text_and_prints_three_formats(run, example_atlas):
    query = "MATCH (d:Document {id: $id}) WHERE d.year = $year RETURN d.id AS id, $word AS word"
    arguments = ["cypher", query, "--param", "id=N19-1423", "--param", "year=2019", "--param", "word==1+1"]
    arguments += ["--atlas", example_atlas.path]
    assert run(*arguments, "--format", "json").json() == [{"id": "N19-1423", "word": "=1+1"}]
    assert list(csv.reader(io.StringIO(run(*arguments, "--format", "csv").stdout)))[1] == [
        "N19-1423",
        "'=1+1",
    ]
    assert run(*arguments).stdout.split() == ["id", "word", "N19-1423", "=1+1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "no-such-folder"], "no-such-folder"),
        (["cypher", "MATCH (d:Document RETURN d"], "line 1"),
        (["cypher", "MATCH (d:Documnet) RETURN d"], "Document"),
        (["cypher", "MATCH (d:Document) DELETE d"], "read"),
        (["cypher", "RETURN $x", "--param", "x"], "NAME=VALUE"),
        (["prerequisites", "machine translaton"], "Did you mean: machine translation"),
        (["map", "N19-142"], "N19-1423"),
        (["reading-list", "BERT", "--size", "0"], "size"),
        (["publish"], "--graph"),
        (["worker"], "--broker"),
        (["serach"], "Did you mean 'search'"),
        (["search", "\udcff"], "not UTF-8"),
    ],
)
def test_a_mistake_gets_a_message_that_names_the_cause(run, example_atlas, arguments, cause):
    outcome = run(*arguments, "--atlas", example_atlas.path)
    assert outcome.code in (1, 2)
    assert cause in outcome.stderr
    assert outcome.stdout == ""


def test_escape_codes_and_markup_in_a_title_stay_text(run, tmp_path):
    title = "[red]Tidal turbine[/red] :smile: \x1b[2J\x9b"
    atlas = build(tmp_path / "atlas", [*invented_papers(3), {"id": "odd", "title": title}])
    for arguments in (
        ["inspect", tmp_path / "atlas.jsonl"],
        ["search", "tidal turbine"],
        ["map", "odd"],
        ["cypher", "MATCH (d:Document) RETURN d.title"],
    ):
        for output_format in ("text", "json"):
            printed = run(*arguments, "--atlas", atlas.path, "--format", output_format).stdout
            assert "[red]Tidal turbine[/red] :smile:" in printed
            assert not {"\x1b", "\x9b"} & set(printed)
