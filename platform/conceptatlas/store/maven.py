"""Java programs from Maven Central, kept in the user's cache."""

import logging
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from conceptatlas.errors import ServiceError

log = logging.getLogger("conceptatlas")

_POM = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>conceptatlas</groupId><artifactId>jars</artifactId><version>1</version>
  <dependencies>{}</dependencies>
</project>
"""
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


@dataclass(frozen=True)
class MavenJars:
    """An artifact and all that it needs to run."""

    name: str
    group: str
    artifact: str
    version: str
    megabytes: int
    # Further jars of the same artifact.
    classifiers: Sequence[str] = ()
    # What to do if Maven fails.
    remedy: str = "Try again."

    @property
    def folder(self) -> Path:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return cache / "conceptatlas" / f"{self.name.lower()}-{self.version}"

    def fetched(self) -> Path:
        """The folder, which appears only when it is whole. Processes that start together wait for one download."""
        if not self.folder.is_dir():
            try:
                self.folder.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{self.folder}.lock"):
                    if not self.folder.is_dir():
                        self._download()
            except OSError as error:
                raise ServiceError(
                    f"{self.name} cannot be stored in {self.folder}: {error.strerror}."
                ) from error
        return self.folder

    def _download(self) -> None:
        title = f"{self.name} {self.version}"
        log.warning(f"Fetching {title} ({self.megabytes} MB) from Maven Central into {self.folder}.")
        command = ["mvn", "-B", "-q", _COPY_JARS, "-DoutputDirectory=lib", "-DincludeScope=runtime"]
        with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
            Path(scratch, "pom.xml").write_text(self._pom(), encoding="utf-8")
            done = subprocess.run(
                command,
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                errors="replace",
                check=False,
            )
            if done.returncode:
                said = (done.stdout + done.stderr).strip()[:1000]
                raise ServiceError(f"Maven could not fetch {title}. {self.remedy} Maven said:\n{said}")
            Path(scratch, "lib").rename(self.folder)

    def _pom(self) -> str:
        coordinates = (
            f"<groupId>{self.group}</groupId><artifactId>{self.artifact}</artifactId>"
            f"<version>{self.version}</version>"
        )
        jars = ["", *(f"<classifier>{name}</classifier>" for name in self.classifiers)]
        return _POM.format("".join(f"<dependency>{coordinates}{jar}</dependency>" for jar in jars))
