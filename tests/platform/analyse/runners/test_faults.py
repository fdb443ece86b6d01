"""Real processes, really killed, on a disk that is really full."""

import os
import resource
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from conceptatlas import Atlas, StoreError
from conceptatlas.analyse.stages import GRAPH, LEARN, REFRESH
from tests.corpora import COMMAND, assert_answers_whole, build, example_papers, graph_of, write_papers
from tests.services import require

# For each stage that it is told, a build that kills itself with the stage's files written but not yet in place,
# or just before the manifest changes. Each is a fork, so that the libraries are imported once.
DYING_BUILDS = """
import importlib, os, signal, sys
from conceptatlas import Atlas
from conceptatlas.analyse import code_version, stages, task, writer
from conceptatlas.store.folder import AtlasFolder

for name in (name for step in (*stages.LEARN, *stages.REFRESH, *stages.GRAPH) for name in step):
    importlib.import_module(stages.module_of(name))
    code_version.code_version(name)
die = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
write = task.write_artifact
task.write_artifact = lambda root, place, outputs: write(
    root, place, {**outputs, "last": die} if place.startswith(f"derived/{stage}-") else outputs
)
AtlasFolder._write_manifest = die
for stage in map(str.strip, sys.stdin):
    if not os.fork():
        Atlas.build(*sys.argv[1:])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""
# Stops itself when it is about to fit topics.
PAUSING_COMMAND = """
import signal
from conceptatlas_api.cli import main, progress

pending = ["topic_model"]
def report(self, stage, done, total):
    if stage in pending:
        pending.clear()
        signal.raise_signal(signal.SIGSTOP)
progress._Log.report = report
main.main()
"""


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    """An atlas, more papers for it, and what an undisturbed build with them gives."""
    folder = tmp_path_factory.mktemp("faults")
    build(folder / "before", example_papers()[:30])
    more = write_papers(folder / "more.jsonl", example_papers()[30:60])
    Atlas.build(shutil.copytree(folder / "before", folder / "after"), more)
    return folder / "before", more, graph_of(folder / "after")


@pytest.fixture
def atlas(scene, tmp_path):
    return shutil.copytree(scene[0], tmp_path / "atlas")


def test_a_build_killed_in_each_stage_leaves_the_last_atlas_whole_and_then_resumes(scene, atlas):
    before, more, undisturbed = scene
    stages = [stage for step in (*LEARN, *REFRESH, *GRAPH) for stage in step]
    command, whole = [sys.executable, "-c", DYING_BUILDS, atlas, more], graph_of(before)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as builds:
        for stage in (*stages, "the switch of generations"):
            print(stage, file=builds.stdin, flush=True)
            assert int(builds.stdout.readline()) == -signal.SIGKILL, stage
            assert (atlas / "generations" / "000002.json").exists() == (stage not in stages), stage
            assert_answers_whole(atlas)
            assert graph_of(atlas) == whole
    reports = []
    Atlas.build(atlas, more, progress=lambda stage, done, total: reports.append(done == total))
    assert all(reports)
    assert graph_of(atlas) == undisturbed
    assert not list(atlas.glob(".partial-*"))


def paused_build(atlas, source):
    """The command, stopped in the middle of its work until it is resumed, and its workers."""
    arguments = ["build", source, "--atlas", atlas, "--workers", "2", "--no-text-vectors"]
    process = psutil.Popen(
        [sys.executable, "-c", PAUSING_COMMAND, *arguments], stderr=subprocess.PIPE, text=True
    )
    change = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    assert change.si_code == os.CLD_STOPPED, process.communicate()
    return process, process.children()


def test_a_killed_first_build_says_how_to_go_on_and_leaves_no_worker_behind(scene, tmp_path):
    process, workers = paused_build(tmp_path / "atlas", scene[1])
    process.kill()
    process.communicate()  # The workers hold its standard error until they end.
    assert len(workers) == 2
    with pytest.raises(StoreError, match="no finished build"):
        Atlas.open(tmp_path / "atlas")
    assert Atlas.build(tmp_path / "atlas", scene[1], text_vectors=False).info()["documents"] == 30


def test_a_killed_local_worker_ends_the_build_with_advice(scene, atlas):
    process, workers = paused_build(atlas, scene[1])
    for worker in workers:
        worker.kill()
    process.resume()
    _, errors = process.communicate()
    assert process.returncode == 1
    assert "it resumes" in errors
    assert "Traceback" not in errors
    assert graph_of(Atlas.build(atlas, scene[1]).path) == scene[2]


def test_of_two_writers_at_once_one_finishes_and_one_is_told_to_wait(scene, atlas, run_process):
    first, _ = paused_build(atlas, scene[1])
    second = run_process("add", scene[1], "--atlas", atlas)
    first.resume()
    first.communicate()
    assert (first.returncode, second.code) == (0, 1)
    assert "another command is writing" in second.stderr
    assert graph_of(atlas) == scene[2]


@pytest.mark.parametrize("largest_file", [2_000, 300_000])
def test_a_write_that_fails_half_way_is_reported_and_loses_nothing(scene, atlas, run_process, largest_file):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    outcome = run_process("build", scene[1], "--atlas", atlas, preexec_fn=limit)
    assert outcome.code == 1, outcome.stderr
    assert "File too large" in outcome.stderr
    assert "Traceback" not in outcome.stderr
    assert graph_of(atlas) == graph_of(scene[0])
    assert graph_of(Atlas.build(atlas, scene[1]).path) == scene[2]


@pytest.mark.parametrize("spare_kb", [100, 2_500])
def test_a_full_disk_is_reported_and_loses_nothing(scene, tmp_path, spare_kb):
    """The disk is a small tmpfs in a mount namespace of the test's own, which needs no root."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    works = shutil.which("unshare") and not subprocess.run([*unshare, "true"], capture_output=True).returncode
    require("A small disk", [] if works else ["a usable unshare"])
    script = f"""
        mkdir disk && mount -t tmpfs none disk && cp -r "$0" disk/atlas
        mount -o remount,size=$(( $(du -sk disk | cut -f1) + {spare_kb} ))k disk
        "$@"; echo "status $?"; cp -r disk/atlas rescued
    """
    command = [*unshare, "sh", "-c", script, scene[0], *COMMAND, "build", scene[1], "--atlas", "disk/atlas"]
    outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "status 1" in outcome.stdout, outcome.stderr
    assert "No space left on device" in outcome.stderr
    assert "Traceback" not in outcome.stderr
    assert_answers_whole(tmp_path / "rescued")
    assert graph_of(Atlas.build(tmp_path / "rescued", scene[1]).path) == scene[2]
