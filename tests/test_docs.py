"""The manual's examples. Each command must be one that exists, and those that need no more than an atlas are run."""

import importlib.util
import re
import shlex
import shutil
from pathlib import Path

import pytest

from conceptatlas import Atlas
from conceptatlas.store.folder import AtlasFolder
from tests import manual
from tests.api.servers import serving
from tests.processes import children_with, kill_all
from tests.services import require

ROOT = Path(__file__).parents[1]
PAGES = [*manual.pages_in(ROOT), ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"]
RUNNABLE = ["papers", "reading-lists", "search", "graph", "python"]
# A command with one of these needs a book or a server, so it is only parsed.
NEEDS_MORE = {"--book", "neo4j", "publish", "--graph"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def commands(page):
    return [manual.arguments_of(line) for line in manual.lines_of(page, "conceptatlas")]


@pytest.fixture
def readers_folder(own_atlas, tmp_path, monkeypatch):
    """The working folder, with an atlas and with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    own_atlas.path.rename("atlas")
    manual.write_readers_files()
    return tmp_path


@pytest.mark.parametrize("name", RUNNABLE)
def test_a_pages_examples_run(name, readers_folder, run):
    page = ROOT / "docs" / f"{name}.md"
    assert commands(page) or manual.blocks(page, "python")
    for arguments in filter(NEEDS_MORE.isdisjoint, commands(page)):
        outcome = run(*arguments)
        assert outcome.code == 0, f"{shlex.join(arguments)}\n{outcome.stderr}"
    for block in manual.blocks(page, "python"):
        if "bolt://" not in block:
            exec(block, {"atlas": Atlas.open("atlas")})


def test_the_requests_in_the_manual_are_answered(readers_folder):
    require("curl", [] if shutil.which("curl") else ["curl"])
    requests = manual.lines_of(ROOT / "docs" / "server.md", "curl")
    assert requests
    # With the lock held, an upload is accepted and costs no time.
    with AtlasFolder("atlas").writing(), serving(readers_folder / "atlas") as server:
        try:
            for request in requests:
                assert manual.request(request, server) == "", request
        finally:
            kill_all(children_with("conceptatlas.analyse.jobs.running", server.process.pid))


@each_page
def test_a_pages_commands_and_flags_exist(page):
    for arguments in commands(page):
        manual.parse(arguments)
    for module in re.findall(
        r"python -m ((?:benchmarks|scripts)\.[a-z_0-9.]*[a-z])\b", page.read_text("utf-8")
    ):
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
