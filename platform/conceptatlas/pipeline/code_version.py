"""A stage's version, read off its code, so that nobody has to remember to raise a number."""

import importlib.util
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from conceptatlas.store.files import digest_of, file_digest

_IMPORT = re.compile(r"^\s*(?:from|import) (conceptatlas[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
# These move results about and cannot change them.
_PLUMBING = ("conceptatlas.store", "conceptatlas.pipeline", "conceptatlas.errors")


@cache
def code_version(stage: str) -> str:
    """A digest of the stage's module, all that it imports from the project, and the weights beside those."""
    sources: dict[str, Path] = {}
    waiting = [f"conceptatlas.stages.{stage}"]
    while waiting:
        module = waiting.pop()
        if module not in sources and not module.startswith(_PLUMBING) and (path := _source_of(module)):
            sources[module] = path
            waiting.extend(_imports_of(path))
    folders = {path.parent for module, path in sources.items() if module.startswith("conceptatlas_ml.")}
    files = [*sources.values(), *(file for folder in folders for file in _data_files(folder))]
    return digest_of(sorted(map(_digest, files)))


_digest = cache(file_digest)


def _source_of(module: str) -> Path | None:
    """Found without importing it: the process that plans a build must not pay for torch."""
    package, *rest = module.split(".")
    spec = importlib.util.find_spec(package)
    if not rest or spec is None or spec.origin is None:
        return None
    path = Path(spec.origin).parent.joinpath(*rest).with_suffix(".py")
    return path if path.is_file() else None


def _imports_of(path: Path) -> Iterator[str]:
    for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        yield module
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


def _data_files(folder: Path) -> Iterator[Path]:
    for path in (*folder.glob("*"), *folder.glob("weights/*")):
        if path.is_file() and path.suffix != ".py":
            yield path
