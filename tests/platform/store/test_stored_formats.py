"""Atlases stored by an earlier release. Never make an archive again: add one for each new format.

`format-1-used` was built from `invented_papers()` with seed=7, topics=3, map_size=6, traces and word vectors.
It then had papers added, one changed and one removed, five edits, and a judgment.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from conceptatlas import Atlas
from conceptatlas.ask.judging.file import Answers, read_judgments
from conceptatlas.ask.judging.study import verdicts
from tests.corpora import COMMAND, assert_answers_whole, invented_papers, write_papers
from tests.services import require, write_neo4j

DYING_UPGRADE = """
import os, signal, sys
from conceptatlas import Atlas
from conceptatlas.store.folder import AtlasFolder

AtlasFolder._write_manifest = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
Atlas.open(sys.argv[1])
"""


def unpacked(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"{name}.tar.xz"), folder, filter="data")
    return folder / "atlas"


@pytest.fixture
def old(tmp_path):
    return unpacked("format-1-used", tmp_path)


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_format_1_atlas_opens_whole_and_can_be_changed_and_rebuilt(tmp_path):
    atlas = Atlas.open(unpacked("format-1", tmp_path))
    assert_answers_whole(atlas.path)
    assert atlas.info()["documents"] == 24
    assert "tidal turbine" in [
        concept.name for concept in atlas.map_text("We test a tidal turbine.").concepts
    ]
    assert all(
        entry.id.startswith("tide") for entry in atlas.reading_list("tidal turbine", size=4, depth=0).entries
    )

    assert atlas.add(write_papers(tmp_path / "more.jsonl", invented_papers(2, subjects=["kiln"]))).added == 2
    for changed in (atlas, Atlas.build(atlas.path)):
        assert changed.info()["documents"] == 26
        assert "Kept since format 1." in [each.reason for each in changed.prerequisites("rye flour")]


def test_an_upgrade_keeps_all_that_the_user_gave_and_leaves_nothing_derived_behind(old):
    before, stages = files_of(old), []
    atlas = Atlas.open(old, progress=lambda stage, done, total: stages.append(stage))
    info, after = atlas.info(), files_of(old)
    assert {"parses", "embedded_graph"} <= set(stages)
    assert (info["format"], info["documents"]) == (2, 35)
    assert [info["settings"][name] for name in ("seed", "topics", "map_size")] == [7, 3, 6]
    for path, content in before.items():
        if path.parts[0] in ("inputs", "edits.txt", "judgments.jsonl"):
            assert after[path] == content
        elif path.parts[0] in ("derived", "documents", "generations"):
            assert path not in after
    assert atlas.cypher("MATCH (:Document)-[:CITES]->(d:Document) RETURN d.id AS id, d.year AS year") == [
        {"id": "tide-00", "year": 1999}
    ]
    names = {row["name"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.name AS name")}
    assert {"vapour", "gluten network"} <= names
    assert not {"oven steam", "crust colour", "power cable"} & names
    assert "Kept since format 1." in [each.reason for each in atlas.prerequisites("rye flour")]

    tide, kiln = (
        next(topic for topic in atlas.topics() if phrase in topic.phrases)
        for phrase in ("tidal turbine", "ash glaze")
    )
    assert (tide.id, kiln.id, kiln.name) == ("t3", "t2", "Pottery")
    assert "topic_model" not in stages
    given = Answers(3, 3, 2, 1, 3)
    judged = verdicts(read_judgments(old)[0], atlas.topics())
    assert judged.answers == {("t2", "t3"): {"ada": given}}
    assert Atlas.open(old).info()["generation"] == info["generation"]


@pytest.mark.parametrize("command", [["cypher", "RETURN 1 AS one"], ["remove", "tide-03"], ["build"]])
def test_a_command_upgrades_with_progress_and_needs_no_old_derived_file(old, run, command):
    shutil.rmtree(old / "derived")
    outcome = run(*command, "--atlas", old, "--format", "json")
    assert outcome.json()
    assert outcome.stderr.count("Fitting topics") == 1
    assert run("info", "--atlas", old, "--format", "json").json()["format"] == 2


def test_a_method_that_had_no_citations_to_work_on_becomes_the_default(tmp_path, caplog):
    stored = unpacked("format-1", tmp_path) / "generations" / "000002.json"
    stored.write_text(stored.read_text().replace('_method": "default"', '_method": "citation"'))
    assert Atlas.open(tmp_path / "atlas").info()["settings"]["dependency_method"] == "default"
    assert "citation needs citations" in caplog.text


def test_a_killed_upgrade_changes_no_stored_file_and_two_may_then_open_it_at_once(old):
    before = files_of(old)
    killed = subprocess.run([sys.executable, "-c", DYING_UPGRADE, old], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert before.items() <= files_of(old).items()
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda path: Atlas.open(path).info(), [old, old])
    assert first == second
    assert first["generation"] == json.loads(before[Path("manifest.json")])["generation"] + 1


def test_an_upgrade_brings_neo4j_along_if_that_holds_the_atlas(old, tmp_path, empty_neo4j, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", empty_neo4j.password)
    with Atlas.open(shutil.copytree(old, tmp_path / "earlier"), graph=empty_neo4j.address) as earlier:
        assert write_neo4j(empty_neo4j, "MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 0}]
        earlier.remove("tide-03")
    with Atlas.open(old, graph=empty_neo4j.address) as served:
        assert write_neo4j(empty_neo4j, "MATCH (d:Document) RETURN count(d) AS papers") == [{"papers": 35}]
        assert served.info() == Atlas.open(old).info()


def test_a_read_only_server_upgrades_nothing(old, run):
    before = files_of(old)
    assert "which --read-only forbids" in run("serve", "--read-only", "--atlas", old).stderr
    assert files_of(old) == before


def test_a_read_only_atlas_says_how_to_upgrade_it(old):
    """Root may write anywhere, except from a user namespace of its own."""
    as_user = ["unshare", "--user"] if os.geteuid() == 0 else []
    refused = subprocess.run([*as_user, "true"], capture_output=True).returncode
    require("A read-only folder", ["a usable unshare"] if refused else [])
    old.chmod(0o555)
    outcome = subprocess.run([*as_user, *COMMAND, "topics", "--atlas", old], capture_output=True, text=True)
    old.chmod(0o755)
    assert outcome.returncode == 1
    assert "needs an upgrade, but it is read-only" in outcome.stderr
