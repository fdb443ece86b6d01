"""Every example in the last release's manual works with today's code, or CHANGELOG.md has its upgrade step.

`make check-upgrade` runs this; `make test` does not. The examples run on the example atlas, against servers of the
test's own. Lines for other programs (git, docker, pip, a search engine) are left out, and a command that does not
end is only parsed.
"""

import importlib.util
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.released import released_files
from conceptatlas import Atlas
from conceptatlas.store.folder import AtlasFolder
from tests import manual
from tests.api.servers import published, serving
from tests.corpora import invented_papers, write_papers

ROOT = Path(__file__).parents[1]
# What the changelog must say, for an example that starts so to be allowed to fail.
UPGRADE_STEPS = {
    "python -m scripts.neo4j_server": "`scripts.neo4j_server`",
    "python -m scripts.train_": "`scripts.train.",
    "python -m benchmarks.": "`benchmarks.speed.",
}
VOLUME = """<collection id="2020.pond"><volume id="1"><meta><booktitle>Ponds</booktitle><year>2020</year></meta>
<paper id="1"><title>Parsing pond logs</title></paper></volume></collection>"""


@pytest.fixture(scope="module")
def release():
    with released_files() as folder:
        yield folder


def pytest_generate_tests(metafunc):
    with released_files() as folder:
        pages = [page for page in manual.pages_in(folder) if examples_of(page)]
        metafunc.parametrize("name", [str(page.relative_to(folder)) for page in pages])


def examples_of(page):
    lines = [line for block in manual.blocks(page, "sh") for line in block.splitlines()]
    ours = [line.removeprefix(".venv/bin/") for line in lines]
    return [
        *(
            ("sh", line)
            for line in ours
            if re.match(r"conceptatlas |make |python -m |curl '?localhost", line)
        ),
        *((language, block) for language in ("python", "cypher") for block in manual.blocks(page, language)),
    ]


@pytest.fixture
def readers_folder(example_atlas, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual.write_readers_files()
    for name in ("atlas", "mine", "acl"):
        shutil.copytree(example_atlas.path, name)
    shutil.copy("library.bib", "my-papers.bib")
    write_papers(Path("papers.jsonl"), invented_papers(1))
    Path("acl-anthology/data/xml").mkdir(parents=True)
    Path("acl-anthology/data/xml/2020.pond.xml").write_text(VOLUME, encoding="utf-8")
    return tmp_path


def test_a_pages_examples_work_or_have_an_upgrade_step(
    name, release, readers_folder, run, request, monkeypatch
):
    changelog, unexplained = (ROOT / "CHANGELOG.md").read_text("utf-8"), []
    with ExitStack() as stack:
        names, neo4j = {}, None
        if name == "docs/neo4j.md":
            neo4j = request.getfixturevalue("neo4j_server")
            monkeypatch.setenv("CONCEPTATLAS_GRAPH", stack.enter_context(published("atlas", neo4j))[1])
            names["password"] = neo4j.password
        if name == "docs/http.md":
            stack.enter_context(AtlasFolder("atlas").writing())  # So that no upload is worked on.
            server = stack.enter_context(serving(readers_folder / "atlas"))
        names["atlas"] = stack.enter_context(Atlas.open("atlas"))

        def attempt(language, example):
            program, *arguments = (
                [example.split()[0], *manual.arguments_of(example)] if language == "sh" else [""]
            )
            if language == "python":
                exec(example.replace("bolt://localhost:7687", neo4j.address if neo4j else ""), dict(names))
            elif language == "cypher":
                assert names["atlas"].cypher(example), "It gives no rows."
            elif program == "curl":
                if " -F " in example and "Authorization: Bearer" in changelog:
                    example += " -H 'Authorization: Bearer $TOKEN'"
                assert not manual.request(example, server)
            elif program == "make":
                subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True, capture_output=True)
            elif program == "python":
                assert importlib.util.find_spec(arguments[1])
            elif arguments[0] in ("serve", "worker"):
                manual.parse(arguments)
            else:
                outcome = run(*(word.replace("a subject of yours", "parsing") for word in arguments))
                assert outcome.code == 0, outcome.stderr

        for language, example in examples_of(release / name):
            try:
                attempt(language, example)
            except Exception as fault:
                if not any(
                    example.startswith(start) and step in changelog for start, step in UPGRADE_STEPS.items()
                ):
                    unexplained.append(f"{example}\n-> {fault!r:.400}")
    assert not unexplained, "\n\n".join(unexplained)
