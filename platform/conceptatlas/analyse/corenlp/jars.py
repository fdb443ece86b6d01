"""CoreNLP's code and English models: from CORENLP_HOME, or else from Maven Central."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

from conceptatlas.errors import ServiceError
from conceptatlas.store.maven import MavenJars

VERSION = "4.5.10"
_MAVEN = MavenJars(
    "CoreNLP",
    "edu.stanford.nlp",
    "stanford-corenlp",
    VERSION,
    megabytes=940,
    classifiers=("models", "models-english"),
    remedy="Try again, or set CORENLP_HOME to a folder with its jars.",
)
# The last holds the shift-reduce parser. The other jar's PCFG takes several seconds for an abstract.
_JARS = ("stanford-corenlp-*[0-9].jar", "stanford-corenlp-*-models.jar", "stanford-*models-english.jar")
_REMEDIES = {
    "stanza": "Install Stanza: pip install stanza.",
    "java": "Put Java 17 or later on the PATH.",
    "mvn": f"Put Maven on the PATH, or set CORENLP_HOME to a folder with the jars of CoreNLP {VERSION}.",
}


def missing_parts() -> list[str]:
    has_jars = os.environ.get("CORENLP_HOME") or _MAVEN.folder.is_dir()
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
    return _checked(_MAVEN.fetched(), "Delete that folder, and the jars are fetched again.")


def _checked(folder: Path, remedy: str) -> Path:
    for pattern in _JARS:
        if not any(folder.glob(pattern)):
            raise ServiceError(f"{folder} holds no {pattern.replace('[0-9]', '')}. {remedy}")
    return folder.resolve()
