"""A stage's version, read off its code, so that nobody has to remember to raise a number."""

import importlib.metadata
import importlib.util
import re
import sys
from functools import cache
from pathlib import Path

from conceptatlas.analyse.stages import INTERIM, module_of
from conceptatlas.store.files import digest_of, file_digest

# These move results about and cannot change them.
_PLUMBING = (
    "conceptatlas.errors",
    "conceptatlas.analyse.task",
    "conceptatlas.store.artifact",
    "conceptatlas.store.files",
)
# Libraries that are installed under another name than they are imported by.
_DISTRIBUTIONS = {"Stemmer": "pystemmer", "yaml": "pyyaml", "PIL": "pillow", "sklearn": "scikit-learn"}
_IMPORT = re.compile(r"\n *(?:from ([\w.]+) import (\([^)]*|.*)|import ([\w.]+))")


@cache
def code_version(stage: str) -> str:
    """A digest of the stage's module, all that it imports, and the weights beside those."""
    sources: dict[str, Path] = {}
    libraries = {"numpy", "pyarrow"}  # They write every artifact.
    # A key leaves out the interim results, so the code that makes them counts here.
    waiting = [module_of(each) for each in (stage, *(step for step, to in INTERIM.items() if to == stage))]
    while waiting:
        module = waiting.pop()
        package = module.partition(".")[0]
        if not package.startswith("conceptatlas"):
            libraries |= {package} - sys.stdlib_module_names
        elif module not in sources and module not in _PLUMBING:
            sources[module] = _source_of(module)
            waiting.extend(_imports_of(sources[module]))
    folders = {path.parent for module, path in sources.items() if module.startswith("conceptatlas_ml.")}
    files = [*sources.values(), *(file for folder in folders for file in _data_files(folder))]
    return digest_of([sorted(map(_digest, files)), {name: _release_of(name) for name in sorted(libraries)}])


_digest = cache(file_digest)


@cache
def _release_of(library: str) -> str:
    """Empty for an extra that is not installed. A worker's torch may be a build for its GPU: `2.6+cu126`."""
    try:
        return importlib.metadata.version(_DISTRIBUTIONS.get(library, library)).partition("+")[0]
    except importlib.metadata.PackageNotFoundError:
        return ""


def _source_of(module: str) -> Path:
    if path := _find(module):
        return path
    raise ModuleNotFoundError(f"A stage's version depends on {module}, which does not exist.", name=module)


@cache
def _find(module: str) -> Path | None:
    """Found without importing it: the process that plans a build must not pay for torch."""
    parent, _, name = module.rpartition(".")
    if not parent:
        spec = importlib.util.find_spec(name)
        return Path(spec.origin) if spec and spec.origin else None
    package = _find(parent)
    if package is None or package.name != "__init__.py":
        return None
    paths = (package.parent / name / "__init__.py", package.with_stem(name))
    return next((path for path in paths if path.is_file()), None)


@cache
def _imports_of(path: Path) -> list[str]:
    """By a pattern, since parsing the files would add half a second to a small change."""
    modules = []
    for module, names, plain in _IMPORT.findall("\n" + path.read_text(encoding="utf-8")):
        inner = re.findall(r"\w+", names) if module.startswith("conceptatlas") else []
        modules += [f"{module}.{name}" if _find(f"{module}.{name}") else module for name in inner] or [
            module or plain
        ]
    return modules


@cache
def _data_files(folder: Path) -> list[Path]:
    paths = (*folder.glob("*"), *folder.glob("weights/*"))
    return [path for path in paths if path.suffix != ".py" and path.is_file()]
