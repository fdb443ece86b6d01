"""An artifact: a folder of files that appears whole, by one rename, and never changes."""

import contextlib
import functools
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.errors import StoreError
from conceptatlas.store.files import (
    digest_of,
    file_digest,
    flush_to_disk,
    json_text,
    scratch_path,
    writing_to,
)
from conceptatlas.store.parquet import TableWriter, read_table

CHECKSUMS = "checksums.json"
_SUFFIXES = (".parquet", ".json", ".npy", ".safetensors", ".lbug", ".wal")
IO_THREADS = 4
# Reading all of a larger array would slow the first question. A build checks every file.
CHECKED_ON_READING_BYTES = 2_000_000

# File name to content. The suffix says how it is written: `.parquet` a table, `.json` a JSON value,
# `.npy` an array, `.safetensors` a dict of arrays. A function is handed the path, and writes it itself.
Outputs = Mapping[str, Any]


@dataclass(frozen=True)
class Artifact:
    """Hashable, so that `functools.lru_cache` can load a model once in each process."""

    root: Path
    place: str
    digest: str

    @property
    def folder(self) -> Path:
        return self.root / self.place

    @property
    def reference(self) -> dict[str, str]:
        return {"place": self.place, "digest": self.digest}

    @property
    def is_derived(self) -> bool:
        """All the others are the user's data."""
        return self.place.startswith("derived/")

    def has(self, file: str) -> bool:
        return (self.folder / file).exists()

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.glob("*"))

    def table(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self.reading(f"{name}.parquet") as path:
            return read_table(path, columns)

    def tables(self) -> dict[str, pa.Table]:
        files = sorted(self.json("checksums"))
        return {Path(file).stem: self.table(Path(file).stem) for file in files if file.endswith(".parquet")}

    def json(self, name: str) -> Any:
        with self.reading(f"{name}.json") as path:
            return json.loads(path.read_text(encoding="utf-8"))

    def array(self, name: str) -> NDArray[Any]:
        """Mapped from the file, so that a question pays only for the slices that it reads."""
        with self.reading(f"{name}.npy") as path:
            self._verify_if_small(path)
            return np.asarray(np.load(path, mmap_mode="r"))

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        with self.reading(f"{name}.safetensors", SafetensorError) as path:
            self._verify_if_small(path)
            return load_file(path)

    @contextlib.contextmanager
    def reading(self, file: str, *other_faults: type[Exception]) -> Iterator[Path]:
        path = self.folder / file
        faults: tuple[type[Exception], ...] = (OSError, ValueError, EOFError, *other_faults)
        try:
            yield path
        except faults as error:
            raise self._damage(path, "is damaged" if path.exists() else "is missing") from error

    def verify(self) -> None:
        for file, digest in self.json("checksums").items():
            with self.reading(file) as path:
                if file_digest(path) != digest:
                    raise self._damage(path, "is damaged")

    def _verify_if_small(self, path: Path) -> None:
        """Any bytes pass for an array, so without this a changed one would only give wrong answers."""
        status = path.stat()
        if status.st_size <= CHECKED_ON_READING_BYTES and not _matches(self, path.name, status.st_mtime_ns):
            raise self._damage(path, "is damaged")

    def _damage(self, path: Path, state: str) -> StoreError:
        if self.is_derived:
            return StoreError(f"{path} {state}. `conceptatlas build` derives it again.")
        return StoreError(
            f"{path} {state}. Restore it from a backup, or build a new atlas from your sources."
        )


@dataclass(frozen=True)
class Linked:
    """As an output: this artifact's file of the same name, which is not copied, flushed or read again."""

    artifact: Artifact


@functools.lru_cache(maxsize=1024)
def _matches(artifact: Artifact, file: str, changed_at: int) -> bool:
    return bool(file_digest(artifact.folder / file) == artifact.json("checksums").get(file))


def find_artifact(root: Path, place: str) -> Artifact | None:
    """The finished, undamaged artifact at this place, if there is one."""
    if not (root / place).exists():
        return None
    unnamed = Artifact(root, place, "")
    try:
        unnamed.verify()
        return Artifact(root, place, digest_of(unnamed.json("checksums")))
    except StoreError:
        return None


def write_artifact(root: Path, place: str | Callable[[str], str], outputs: Outputs) -> Artifact:
    """Safe to repeat and to race: the first whole copy stays. `place` may be made from the digest."""
    scratch = scratch_path(root)
    with writing_to(root):
        try:
            scratch.mkdir()
            # Arrow and hashlib let go of the interpreter, so files are written side by side.
            with ThreadPoolExecutor(IO_THREADS) as threads:
                digests = threads.map(_write_file, [scratch / file for file in outputs], outputs.values())
                checksums = dict(zip(outputs, digests, strict=True))
            _write_file(scratch / CHECKSUMS, checksums)
            flush_to_disk(scratch)
            digest = digest_of(checksums)
            return _move_in(scratch, Artifact(root, place(digest) if callable(place) else place, digest))
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def rewrite_artifact(artifact: Artifact, changed: Outputs) -> Artifact:
    """A derived artifact's copy, with other content in some of its files."""
    artifact.verify()  # The copy gets new checksums, which would hide any damage.
    same = {
        file: functools.partial(shutil.copyfile, artifact.folder / file)
        for file in artifact.json("checksums")
    }
    stage = artifact.place.rpartition("-")[0]
    return write_artifact(artifact.root, lambda digest: f"{stage}-{digest}", {**same, **changed})


def delete_artifact(folder: Path) -> None:
    """Only the files that it lists, and the list last, so that a second try can finish the work."""
    present = {path.name for path in folder.iterdir() if path.is_file()}
    if CHECKSUMS not in present:
        return
    try:
        own = present.intersection(json.loads((folder / CHECKSUMS).read_bytes()))
    except (ValueError, TypeError):
        own = {name for name in present if Path(name).suffix in _SUFFIXES or name == "file"}
    for name in (*(own - {CHECKSUMS}), CHECKSUMS):
        (folder / name).unlink()
    if not any(folder.iterdir()):
        folder.rmdir()


def _move_in(scratch: Path, artifact: Artifact) -> Artifact:
    artifact.folder.parent.mkdir(exist_ok=True)
    try:
        scratch.rename(artifact.folder)
    except OSError:
        if not artifact.folder.exists():
            raise
        if whole := find_artifact(artifact.root, artifact.place):
            return whole
        for file in list(scratch.iterdir()):  # One by one, since the user may have put a file there too.
            file.replace(artifact.folder / file.name)
    flush_to_disk(artifact.folder.parent)
    return artifact


def _write_file(path: Path, content: Any) -> str:
    if isinstance(content, Linked):
        try:
            os.link(content.artifact.folder / path.name, path)
        except OSError:  # Some file systems have no links.
            shutil.copyfile(content.artifact.folder / path.name, path)
            flush_to_disk(path)
        return str(content.artifact.json("checksums")[path.name])
    if callable(content):
        content(path)
    elif path.suffix == ".parquet":
        TableWriter(content.schema).add(content)(path)
    elif path.suffix == ".json":
        path.write_text(json_text(content), encoding="utf-8")
    elif path.suffix == ".npy":
        np.save(path, content, allow_pickle=False)
    elif path.suffix == ".safetensors":
        from safetensors.numpy import save

        path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in content.items()}))
    else:
        raise ValueError(f"no way to write {path.name}")
    flush_to_disk(path)
    return file_digest(path)
