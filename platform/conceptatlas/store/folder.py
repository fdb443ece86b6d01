"""The atlas folder: its manifest, its one writer, and the switch from one generation to the next."""

import contextlib
import json
import re
import shutil
import uuid
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from conceptatlas.errors import BusyError, StoreError
from conceptatlas.store.artifact import delete_artifact
from conceptatlas.store.files import SCRATCH_NAME, json_text, replace_text, writing_to
from conceptatlas.store.generation import FORMAT_VERSION, Generation

MANIFEST = "manifest.json"
LOCK = "writer.lock"
GRAPH_LOCK = "graph.lock"
# How the atlas names what it writes in each folder. Anything else there is the user's.
_OWN_NAMES = {
    "generations": re.compile(r"[0-9]{6,}\.json"),
    "documents": re.compile(r"[0-9a-f]{24}"),
    "inputs": re.compile(r"[0-9a-f]{24}"),
    "derived": re.compile(r"[a-z0-9_]+-[0-9a-f]{24}"),
    ".": SCRATCH_NAME,
}
# The one before the current stays, for readers in the middle of a question and for Neo4j's difference.
GENERATIONS_KEPT = 2


@dataclass(frozen=True)
class Manifest:
    id: str
    generation: int  # 0 until a build has finished
    format: int = FORMAT_VERSION


class AtlasFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()

    def exists(self) -> bool:
        return (self.path / MANIFEST).exists()

    def manifest(self) -> Manifest:
        if not self.exists():
            state = f"is not an atlas: it has no {MANIFEST}" if self.path.exists() else "does not exist"
            raise StoreError(
                f"{self.path} {state}. Make one with `conceptatlas build SOURCE...`, or name yours with --atlas."
            )
        path = self.path / MANIFEST
        with _parsing(path, "is damaged, or is not an atlas's manifest"):
            stored = json.loads(path.read_text(encoding="utf-8"))
            if stored["format"] > FORMAT_VERSION:
                raise StoreError(
                    f"{self.path} has format version {stored['format']}, and this release reads up to "
                    f"{FORMAT_VERSION}. Upgrade conceptatlas to open it."
                )
            return Manifest(stored["id"], int(stored["generation"]), stored["format"])

    def is_built(self) -> bool:
        return self.exists() and self.manifest().generation > 0

    def is_outdated(self) -> bool:
        """Whether an earlier release wrote it. `Writer.upgrade` must then come before any question."""
        if not self.exists():
            return False
        manifest = self.manifest()
        return bool(manifest.generation) and manifest.format < FORMAT_VERSION

    def latest(self) -> Generation | None:
        """In any format. Of an earlier one, only the user's data may be read."""
        number = self.manifest().generation if self.exists() else 0
        return self.generation(number) if number else None

    def current(self) -> Generation:
        number = self.manifest().generation
        if not number:
            raise StoreError(
                f"{self.path} holds no finished build. Run the same `conceptatlas build` again: it resumes."
            )
        generation = self.generation(number)
        if generation.format < FORMAT_VERSION:
            raise StoreError(f"{self.path} was made by an earlier release. Open it again, which upgrades it.")
        return generation

    def generation(self, number: int) -> Generation:
        path = self._generation_path(number)
        with _parsing(path, "is missing or damaged"):
            return Generation.from_json(self.path, number, json.loads(path.read_text(encoding="utf-8")))

    def kept_generations(self) -> list[Generation]:
        """Newest first. An earlier one that is damaged or outdated is left out, since nothing depends on it."""
        newest = self.manifest().generation
        kept = [self.generation(newest)] if newest else []
        for number in range(newest - 1, max(newest - GENERATIONS_KEPT, 0), -1):
            with contextlib.suppress(StoreError):
                if (earlier := self.generation(number)).format == FORMAT_VERSION:
                    kept.append(earlier)
        return kept

    def check_usable(self) -> None:
        """Refuse to build into a folder that holds something else."""
        if self.exists():
            self.manifest()
        elif self.path.exists() and (not self.path.is_dir() or any(map(_is_foreign, self.path.iterdir()))):
            raise StoreError(
                f"{self.path} is not an atlas and is not an empty folder. Name another with --atlas."
            )

    @contextlib.contextmanager
    def writing(self, wait: bool = False) -> Iterator[None]:
        """Hold the writer's lock, which the system frees if this process dies. Makes the folder if need be."""
        from filelock import FileLock, Timeout

        self.check_usable()
        lock = FileLock(self.path / LOCK)
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=-1 if wait else 0)
            except Timeout:
                raise BusyError(
                    f"{self.path}: another command is writing this atlas. Wait for it to end."
                ) from None
        try:
            if not self.exists():
                self._write_manifest(Manifest(uuid.uuid4().hex, 0))
            yield
        finally:
            lock.release()

    @contextlib.contextmanager
    def holding(self, name: str, wait: bool = True) -> Iterator[bool]:
        """Hold another of the folder's locks. Without `wait`, it gives False if someone else does."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / name, timeout=-1 if wait else 0)
        with contextlib.ExitStack() as stack:
            with writing_to(self.path), contextlib.suppress(Timeout):
                stack.enter_context(lock)
            yield lock.is_locked

    def is_held(self, name: str) -> bool:
        if (self.path / name).exists():
            with contextlib.suppress(StoreError), self.holding(name, wait=False) as is_free:
                return not is_free
        return False

    def commit(self, generation: Generation) -> Generation:
        """Make this generation the current one. Needs the writer's lock."""
        latest = self.latest()
        if latest is not None and latest == generation:
            return latest
        manifest = self.manifest()
        number = manifest.generation + 1
        path = self._generation_path(number)
        with writing_to(path):
            path.parent.mkdir(exist_ok=True)
        replace_text(path, json_text(generation.to_json()))
        self._write_manifest(Manifest(manifest.id, number))
        return replace(generation, number=number)

    def tidy(self, *, erasing: bool = False) -> None:
        """Delete what the atlas wrote and no kept generation names. Needs the writer's lock.

        When `erasing`, the earlier generation goes too, and a file that cannot be deleted is an error.
        """
        # A question may be writing the embedded graph. The next change then tidies for both.
        with self.holding(GRAPH_LOCK, wait=erasing) as is_free:
            if is_free:
                self._tidy(erasing)

    def _tidy(self, erasing: bool) -> None:
        kept = self.kept_generations()[: 1 if erasing else None]
        needed = {artifact.folder for generation in kept for artifact in generation.every_artifact()}
        needed |= {self._generation_path(generation.number) for generation in kept}
        needed |= {self.path / each.spare_graph for each in kept if "embedded_graph" not in each.artifacts}
        for folder, name in _OWN_NAMES.items():
            for path in sorted(set((self.path / folder).glob("*")) - needed):
                if name.fullmatch(path.name) and not path.is_symlink():
                    with writing_to(path) if erasing else contextlib.suppress(OSError):
                        _delete(path)

    def _generation_path(self, number: int) -> Path:
        return self.path / "generations" / f"{number:06}.json"

    def _write_manifest(self, manifest: Manifest) -> None:
        replace_text(self.path / MANIFEST, json_text(asdict(manifest)))


def _delete(path: Path) -> None:
    if SCRATCH_NAME.fullmatch(path.name) and path.is_dir():
        shutil.rmtree(path)
    elif path.is_dir():
        delete_artifact(path)
    elif path.suffix == ".json" or SCRATCH_NAME.fullmatch(path.name):
        path.unlink()


def _is_foreign(path: Path) -> bool:
    return path.name not in (LOCK, "lost+found", ".DS_Store") and not SCRATCH_NAME.fullmatch(path.name)


@contextlib.contextmanager
def _parsing(path: Path, fault: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise StoreError(f"{path}: cannot read: {error.strerror}.") from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StoreError(f"{path} {fault}. Restore it from a backup, or build a new atlas.") from error
