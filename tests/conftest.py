import json
import shutil
import subprocess
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from conceptatlas import Atlas
from conceptatlas.analyse.runners.local_runner import available_cores
from conceptatlas.example import EXAMPLE_PAPERS
from tests.corpora import COMMAND, built_once

pytest_plugins = ["tests.services"]

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis mixes in constants from whatever modules are loaded. With those, a test would meet other examples
# in the whole suite than alone, and again after an edit to an unrelated file.
assert hasattr(providers, "_get_local_constants")
providers._get_local_constants = lambda: providers._local_constants

# Tests here start servers and other processes. They go first, so that only quick ones are left to even out the end.
SLOWEST_FIRST = (
    "tests/platform/analyse/test_local_neo4j.py",
    "tests/api/web/",
    "tests/platform/analyse/runners/",
    "tests/graphdb/",
    "tests/api/",
    "tests/test_docs.py",
    "tests/platform/store/",
    "tests/platform/analyse/",
    "tests/platform/",
    "",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [item.nodeid.startswith(start) for start in SLOWEST_FIRST].index(True))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test often waits for a server, a browser or a time limit."""
    return available_cores() + 1


@pytest.fixture(scope="session", autouse=True)
def no_settings_of_the_user():
    """A developer's own atlas, graph or broker must never be what a test writes to."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ATLAS", "GRAPH", "BROKER", "TOKEN"):
            patch.delenv(f"CONCEPTATLAS_{name}", raising=False)
        # Nor may a test reach a live service: these are refused unless it names its own server.
        for name in ("OPENALEX", "SEMANTICSCHOLAR"):
            patch.setenv(f"CONCEPTATLAS_{name}_URL", "none")
        for name in ("OPENALEX", "SEMANTIC_SCHOLAR"):
            patch.delenv(f"{name}_API_KEY", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def another_order_of_sets_in_child_processes():
    """So that a result which depends on that order differs from this process's, and does so in every run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", "1")
        yield


@pytest.fixture(scope="session")
def example_atlas(tmp_path_factory):
    """The demo's atlas. Only read it: `own_atlas` is a copy to change."""
    path = built_once(tmp_path_factory, "example", EXAMPLE_PAPERS, text_vectors=False)
    with Atlas.open(path) as atlas:
        yield atlas


@pytest.fixture(scope="session")
def example_snapshot(example_atlas):
    return example_atlas._now()


@pytest.fixture
def own_atlas(example_atlas, tmp_path):
    with Atlas.open(shutil.copytree(example_atlas.path, tmp_path / "own-atlas")) as atlas:
        yield atlas


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    def json(self):
        assert self.code == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def run(capsys):
    """Runs `conceptatlas ARGUMENT...` in this process."""
    import logging

    from conceptatlas_api.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        log = logging.getLogger("conceptatlas")
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
            for name in ("handlers", "propagate", "level"):
                patch.setattr(log, name, getattr(log, name))
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def run_process():
    """Runs `conceptatlas ARGUMENT...` as a process of its own."""

    def run_process(*arguments, **options):
        done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run_process


@pytest.fixture
def patching(monkeypatch):
    """A small atlas takes changes as a large one does: as a patch, with no refresh."""
    monkeypatch.setattr("conceptatlas.analyse.drift.ALWAYS_REFRESHED", 0)
    monkeypatch.setattr("conceptatlas.analyse.drift.MOST_RECENT_SHARE", 1)
