"""The manual's examples, run on the example atlas."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
RUNNABLE = ["python", "reading-lists", "concept-maps", "search", "exports", "corrections"]
# These need the reader's own files, or another program.
NEEDS_MORE = re.compile(r"\.pdf|\.jsonl|\|")


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text("utf-8"), re.DOTALL
    )


@pytest.mark.parametrize("page", RUNNABLE)
def test_a_pages_examples_run(page, own_atlas, tmp_path, monkeypatch, run):
    from conceptatlas import Atlas

    monkeypatch.chdir(tmp_path)
    own_atlas.path.rename("atlas")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [line for line in lines if line.startswith("conceptatlas ") and not NEEDS_MORE.search(line)]
    assert commands or blocks(page, "python")
    for command in commands:
        outcome = run(*shlex.split(command.partition(" > ")[0], comments=True)[1:])
        assert outcome.code == 0, f"{command}\n{outcome.stderr}"
    for block in blocks(page, "python"):
        exec(block, {"atlas": Atlas.open("atlas")})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
