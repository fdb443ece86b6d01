"""Word vectors and traces: a user's files that a build copies into the atlas, for workers and later builds."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact, write_artifact
from conceptatlas.store.generation import Generation

FILES = ("word_vectors", "traces")
# By the plan's name for each. None keeps the file of an earlier build, and "" drops it.
Files = Mapping[str, str | Path | None]


def check_files(files: Files) -> None:
    """Before any work, and while an error can still give the user's own name for the file."""
    from conceptatlas.analyse.corpus.traces import read_traces
    from conceptatlas.analyse.models.vector_files import read_word_vectors

    for name, path in files.items():
        if not path:
            continue
        if not Path(path).is_file():
            raise InputError(f"{path}: no such file.")
        if name == "traces_file":
            read_traces(Path(path), str(path))
        else:
            read_word_vectors(Path(path), str(path), most_words=1000)


def kept_files(root: Path, latest: Generation | None, files: Files) -> dict[str, Artifact]:
    kept = {}
    for name in (f"{each}_file" for each in FILES):
        if path := files.get(name):
            kept[name] = write_artifact(
                root, lambda digest: f"inputs/{digest}", {"file": partial(shutil.copyfile, path)}
            )
        elif path is None and latest and name in latest.artifacts:
            kept[name] = latest.artifacts[name]
            kept[name].verify()
    return kept
