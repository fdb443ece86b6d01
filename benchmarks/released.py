"""The last release as a peer: its code, from the history of this clone."""

import compileall
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMIT = "a89d886"
PACKAGES = ("api", "platform", "ml", "graphdb")


@contextmanager
def released_files() -> Iterator[Path]:
    """A scratch folder with all of the release's files."""
    with tempfile.TemporaryDirectory(prefix="conceptatlas-release-") as folder:
        archive = ["git", "-C", str(Path(__file__).parents[1]), "archive", COMMIT]
        files = subprocess.run(archive, stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        yield Path(folder)


@contextmanager
def released_environment() -> Iterator[dict[str, str]]:
    """The variables with which a command runs the release's code: `measure("build", ..., environment=these)`."""
    with released_files() as folder:
        for package in PACKAGES:
            # As an installed copy is, or its first command would be timed with the compiling.
            compileall.compile_dir(folder / package, quiet=1)
        yield {"PYTHONPATH": os.pathsep.join(str(folder / package) for package in PACKAGES)}
