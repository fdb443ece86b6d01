"""A stage's version, read off its code, so that nobody has to remember to raise a number."""

import ast
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from conceptatlas.analyse.stages import module_of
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


@cache
def code_version(stage: str) -> str:
    """A digest of the stage's module, all that it imports, and the weights beside those."""
    sources: dict[str, Path] = {}
    libraries = {"numpy", "pyarrow"}  # They write every artifact.
    waiting = [module_of(stage)]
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


def _find(module: str) -> Path | None:
    """Found without importing it: the process that plans a build must not pay for torch."""
    package, *rest = module.split(".")
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        return None
    place = Path(spec.origin).parent.joinpath(*rest)
    return next((path for path in (place / "__init__.py", place.with_suffix(".py")) if path.is_file()), None)


@cache
def _imports_of(path: Path) -> list[str]:
    modules = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            is_ours = node.module.startswith("conceptatlas")
            modules += [name if is_ours and _find(name) else node.module for name in names]
    return modules


def _data_files(folder: Path) -> Iterator[Path]:
    for path in (*folder.glob("*"), *folder.glob("weights/*")):
        if path.is_file() and path.suffix != ".py":
            yield path
