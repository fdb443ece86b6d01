"""The manual's examples. Each command must be one that exists, and those that need no more than an atlas are run."""

import importlib.util
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import click
import openpyxl
import pytest

from conceptatlas import Atlas
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_api.cli.main import cli
from tests.api.servers import serving
from tests.corpora import invented_papers, write_papers
from tests.platform.read import samples
from tests.processes import children_with, kill_all
from tests.services import require

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
RUNNABLE = [
    "python",
    "overview",
    "reading-lists",
    "concept-maps",
    "search",
    "exports",
    "citations",
    "corrections",
    "cypher",
    "your-papers",
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def lines_of(page, program):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if line.startswith(f"{program} ")]


def commands(page):
    """The arguments of each `conceptatlas` command, up to a pipe or a redirection."""
    return [
        shlex.split(re.split(r" [>|] ", line)[0], comments=True)[1:]
        for line in lines_of(page, "conceptatlas")
    ]


@pytest.fixture
def readers_folder(own_atlas, tmp_path, monkeypatch):
    """The working folder, with an atlas and with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    own_atlas.path.rename("atlas")
    Path("pdfs").mkdir()
    for name in ("paper.pdf", "pdfs/paper.pdf"):
        Path(name).write_bytes(
            samples.pdf([(72, 72, 18, "Parsing pond logs"), (72, 120, 10, samples.ABSTRACTS[0])])
        )
    for name, text in {
        "library.bib": samples.BIBTEX,
        "My Library.bib": samples.BIBTEX,
        "scopus.csv": samples.CSV,
        "qrels.tsv": "query-id\tcorpus-id\tscore\nq1\tN19-1423\t1\n",
    }.items():
        Path(name).write_text(text, encoding="utf-8")
    write_papers(Path("queries.jsonl"), [{"_id": "q1", "text": "bidirectional transformers"}])
    workbook = openpyxl.Workbook()
    for row in [("Überschrift", "Wann"), *((paper["title"], paper["year"]) for paper in invented_papers(1))]:
        workbook.active.append(row)
    workbook.save("table.xlsx")
    return tmp_path


@pytest.mark.parametrize("name", RUNNABLE)
def test_a_pages_examples_run(name, readers_folder, run):
    page = ROOT / "docs" / f"{name}.md"
    assert commands(page) or blocks(page, "python")
    for arguments in commands(page):
        outcome = run(*arguments)
        assert outcome.code == 0, f"{shlex.join(arguments)}\n{outcome.stderr}"
    for block in blocks(page, "python"):
        exec(block, {"atlas": Atlas.open("atlas")})


def test_the_requests_in_the_manual_are_answered(readers_folder):
    require("curl", [] if shutil.which("curl") else ["curl"])
    requests = lines_of(ROOT / "docs" / "http.md", "curl")
    assert requests
    # With the lock held, an upload is accepted and costs no time.
    with AtlasFolder("atlas").writing(), serving(readers_folder / "atlas") as server:
        try:
            for request in requests:
                words = shlex.split(
                    request.replace("localhost:8000", server.address).replace("$TOKEN", server.token)
                )
                done = subprocess.run(
                    [*words, "--fail-with-body", "--noproxy", "*"], capture_output=True, text=True
                )
                assert done.returncode == 0, f"{request}\n{done.stdout}"
        finally:
            kill_all(children_with("conceptatlas.analyse.jobs.running", server.process.pid))


@each_page
def test_a_pages_commands_and_flags_exist(page):
    for arguments in commands(page):
        command = cli
        while isinstance(command, click.Group):
            command = command.get_command(None, arguments.pop(0))
        assert command is not None
        command.make_parser(click.Context(command)).parse_args(arguments)
    for module in re.findall(r"python -m ((?:benchmarks|scripts)\.[a-z_0-9]+)\b", page.read_text("utf-8")):
        assert importlib.util.find_spec(module), module


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_a_pages_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
