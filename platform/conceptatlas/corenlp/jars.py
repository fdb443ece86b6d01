"""CoreNLP's code and English models: from CORENLP_HOME, or else from Maven Central."""

import logging
import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from conceptatlas.errors import ServiceError

log = logging.getLogger("conceptatlas")

VERSION = "4.5.10"
_ARTIFACT = "<groupId>edu.stanford.nlp</groupId><artifactId>stanford-corenlp</artifactId>"
_COORDINATES = f"{_ARTIFACT}<version>{VERSION}</version>"
_POM = f"""\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>conceptatlas</groupId><artifactId>corenlp-jars</artifactId><version>1</version>
  <dependencies>
    <dependency>{_COORDINATES}</dependency>
    <dependency>{_COORDINATES}<classifier>models</classifier></dependency>
    <dependency>{_COORDINATES}<classifier>models-english</classifier></dependency>
  </dependencies>
</project>
"""
# The last holds the shift-reduce parser. The other jar's PCFG takes several seconds for an abstract.
_JARS = ("stanford-corenlp-*[0-9].jar", "stanford-corenlp-*-models.jar", "stanford-*models-english.jar")
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
_REMEDIES = {
    "stanza": "Install Stanza: pip install stanza.",
    "java": "Put Java 17 or later on the PATH.",
    "mvn": f"Put Maven on the PATH, or set CORENLP_HOME to a folder with the jars of CoreNLP {VERSION}.",
}


def missing_parts() -> list[str]:
    has_jars = os.environ.get("CORENLP_HOME") or _cache_folder().is_dir()
    present = {
        "stanza": find_spec("stanza"),
        "java": shutil.which("java"),
        "mvn": has_jars or shutil.which("mvn"),
    }
    return [part for part, found in present.items() if not found]


def jar_folder() -> Path:
    """Checks all that CoreNLP needs, and fetches the jars the first time."""
    if missing := missing_parts():
        remedies = " ".join(_REMEDIES[part] for part in missing)
        raise ServiceError(f"The parser 'corenlp' needs {' and '.join(missing)}. {remedies}")
    if home := os.environ.get("CORENLP_HOME"):
        return _checked(Path(home), f"Put that jar of CoreNLP {VERSION} there, or unset CORENLP_HOME.")
    jars = _cache_folder()
    if not jars.is_dir():
        try:
            _fetch(jars)
        except OSError as error:
            raise ServiceError(f"CoreNLP cannot be stored in {jars}: {error.strerror}.") from error
    return _checked(jars, "Delete that folder, and the jars are fetched again.")


def _cache_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "conceptatlas" / f"corenlp-{VERSION}"


def _checked(folder: Path, remedy: str) -> Path:
    for pattern in _JARS:
        if not any(folder.glob(pattern)):
            raise ServiceError(f"{folder} holds no {pattern.replace('[0-9]', '')}. {remedy}")
    return folder.resolve()


def _fetch(jars: Path) -> None:
    """The folder appears only when it is whole. Workers that start together wait for one download."""
    jars.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{jars}.lock"), tempfile.TemporaryDirectory(dir=jars.parent) as folder:
        if jars.is_dir():
            return
        log.warning(f"Fetching CoreNLP {VERSION} (940 MB) from Maven Central into {jars}.")
        Path(folder, "pom.xml").write_text(_POM, encoding="utf-8")
        command = ["mvn", "-B", "-q", _COPY_JARS, "-DoutputDirectory=lib", "-DincludeScope=runtime"]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
        )
        if done.returncode:
            raise ServiceError(
                f"Maven could not fetch CoreNLP {VERSION}. Try again, or set CORENLP_HOME to a folder with its "
                f"jars. Maven said:\n{(done.stdout + done.stderr).strip()[:1000]}"
            )
        Path(folder, "lib").rename(jars)
