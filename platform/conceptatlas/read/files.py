"""Find the files behind the paths that a user names, and open gzip and zip files in memory."""

import contextlib
import difflib
import gzip
import io
import lzma
import os
import posixpath
import re
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.own_exports import opens_as_an_export, recorded_exports
from conceptatlas.read.records import Problem
from conceptatlas.store.text_files import decode

# Zip files raise RuntimeError for a password and NotImplementedError (one of those) for a method.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_CLUTTER = re.compile(r"\.|~\$|(__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|schema\.rn[cg])$")
_ATLAS_MARK = "manifest.json"
_ANTHOLOGY_SIDE_FILE = re.compile(
    r"(.*/|)(yaml/(venues/|name_variants\.|people\.)|json/(people|venues)\.json)"
)


@dataclass(frozen=True)
class Tree:
    """The disk or an archive. `read` takes a path in it, and raises FileNotFoundError."""

    read: Callable[[str], bytes]
    # What is cached of a tree holds for one run, and for the tree's copies in the workers.
    run: uuid.UUID = field(default_factory=uuid.uuid4)


@dataclass(frozen=True)
class Entry:
    """A file that is yet to be opened. `name` is for messages, `path` is its place in the tree."""

    name: str
    path: str
    tree: Tree
    named_by_user: bool = False


@dataclass
class SourceFile:
    entry: Entry
    data: bytes
    encoding: str | None = None

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def plain_name(self) -> PurePosixPath:
        return PurePosixPath(re.sub(r"(?i)\.gz$", "", posixpath.basename(self.entry.path)))

    @cached_property
    def decoded(self) -> tuple[str, str]:
        return decode(self.data, self.encoding)

    @property
    def text(self) -> str:
        return self.decoded[0]


def find_files(sources: Iterable[str | Path]) -> list[Entry | Problem]:
    disk = Tree(_read_from_disk)
    found: dict[str, Entry | Problem] = {}
    for source in sources:
        path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on an unknown user
        try:
            if not str(source) or not path.exists():
                raise _missing(path if str(source) else Path("''"))
            if path.is_dir():
                for item in _walk(path, disk):
                    found.setdefault(item.path if isinstance(item, Entry) else item.file, item)
            else:
                limits.check_file_size(str(path), path.stat().st_size)
                found[_real_place(path)] = Entry(str(path), _real_place(path), disk, named_by_user=True)
        except OSError as error:
            raise limits.refusal(str(path), f"it cannot be opened ({error.strerror}).") from error
    return list(found.values())


def size_of(entry: Entry) -> int | None:
    """None for a pipe or the standard input, which no other process could read."""
    path = Path(entry.path)
    with contextlib.suppress(OSError):  # The reader reports it.
        is_own = not path.is_file() or entry.path.startswith(("/dev/std", "/dev/fd/"))
        return None if is_own else path.stat().st_size
    return 0


def open_entry(entry: Entry, encoding: str | None = None) -> SourceFile:
    try:
        return SourceFile(entry, gunzip(entry.name, entry.tree.read(entry.path)), encoding)
    except OSError as error:
        raise UnreadableError(f"it cannot be opened ({error.strerror}).") from error


def gunzip(name: str, data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    unpacked = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while chunk := stream.read(4 * limits.MEGABYTE):
                unpacked.write(chunk)
                packed = stream.fileobj.tell() if isinstance(stream.fileobj, io.BytesIO) else len(data)
                limits.check_unpacked_size(name, packed, unpacked.tell(), limits.FILE_BYTES)
                _check_stated_size(name, data, packed, unpacked.tell())
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"the gzip file is damaged or cut short ({error}). Get it again.") from error
    return unpacked.getvalue()


def _check_stated_size(name: str, data: bytes, packed: int, unpacked: int) -> None:
    """Refuse early where the packing so far and the trailer, which is noise in a cut file, both say too big."""
    projected = len(data) * unpacked // packed
    stated = int.from_bytes(data[-4:], "little")
    if projected > 4 * limits.FILE_BYTES or min(projected, stated) > limits.FILE_BYTES:
        limits.check_unpacked_size(name, len(data), projected, limits.FILE_BYTES)


def open_zip(source: SourceFile) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except ZIP_ERRORS as error:
        raise UnreadableError(f"the zip file is damaged or cut short ({error}). Get it again.") from error
    members = archive.infolist()
    limits.check_file_count(source.name, len(members))
    total = sum(member.file_size for member in members)
    limits.check_unpacked_size(source.name, len(source.data), total, limits.ARCHIVE_BYTES)
    for member in members:
        limits.check_file_size(f"{source.name}/{member.filename}", member.file_size)
    return archive


def archive_entries(name: str, archive: zipfile.ZipFile) -> Iterator[Entry | Problem]:
    """Members are only ever read into memory, so a name like ../x leads nowhere."""
    members: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        if not path or path.endswith("/") or _has_clutter(path):
            continue
        while path in members:
            path = "./" + path
        members[path] = member
    tree = Tree(partial(_read_member, archive, members))
    yield from _without_side_files([Entry(f"{name}/{path}", path, tree) for path in sorted(members)])


def _has_clutter(path: str) -> bool:
    return any(_CLUTTER.match(part) for part in path.split("/") if part not in (".", ".."))


def _read_member(archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo], path: str) -> bytes:
    if path not in members:
        raise FileNotFoundError(path)
    member = members[path]
    if member.flag_bits & 1:
        raise UnreadableError("it is locked with a password. Unpack the archive first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory, whatever size the header states.
        raise UnreadableError("it is packed by a method other than deflate. Unpack the archive first.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise UnreadableError(f"it cannot be unpacked ({error}).") from error


def _read_from_disk(path: str) -> bytes:
    with Path(path).open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        limits.check_file_size(path, size)
        # A pipe has no size.
        data = stream.read() if size else stream.read(limits.FILE_BYTES + 1)
    limits.check_file_size(path, len(data))
    return data


def _real_place(path: Path) -> str:
    return (path.parent.resolve() / path.name).as_posix()


def _walk(root: Path, disk: Tree) -> Iterator[Entry | Problem]:
    entries: list[Entry] = []
    seen: set[Path] = set()
    folders = [root]
    exported: set[Path] = set()
    left_out = 0
    while folders:
        folder = folders.pop()
        real = folder.resolve()
        if real in seen:
            continue
        seen.add(real)
        try:
            if _is_atlas(folder):
                yield Problem(str(folder), "", "it is an atlas, so it is not read as papers.", skipped=False)
                continue
            children = sorted(child for child in folder.iterdir() if not _CLUTTER.match(child.name))
            folders.extend(child for child in reversed(children) if child.is_dir())
            exported |= recorded_exports(folder)
            for child in children:
                if child.is_file() and (child in exported or opens_as_an_export(child)):
                    left_out += 1
                elif child.is_file():
                    limits.check_file_size(str(child), child.stat().st_size)
                    entries.append(Entry(str(child), (real / child.name).as_posix(), disk))
                elif not child.is_dir():
                    yield Problem(str(child), "", "it is a broken link, or not an ordinary file.")
        except OSError as error:
            yield Problem(str(folder), "", f"the folder cannot be opened ({error.strerror}).")
    if left_out:
        cause = f"what `conceptatlas export` wrote there is not read as papers (files: {left_out:,})."
        yield Problem(str(root), "", cause, skipped=False)
    yield from _without_side_files(entries)


def _is_atlas(folder: Path) -> bool:
    return (folder / _ATLAS_MARK).is_file() and (folder / "generations").is_dir()


def _without_side_files(entries: list[Entry]) -> Iterator[Entry | Problem]:
    """Of the Anthology's repository only data/xml holds papers: its indexes and programs are no documents."""
    data_folders = {match[1] for entry in entries if (match := _ANTHOLOGY_SIDE_FILE.match(entry.path))}
    paths = [entry.path for entry in entries]
    for data in sorted(data_folders):
        if not any(path.startswith(f"{data}xml/") for path in paths):
            continue
        entries = [entry for entry in entries if not entry.path.startswith((f"{data}yaml/", f"{data}json/"))]
        root = data.removesuffix("data/")
        others = {path for path in paths if path.startswith(root) and not path.startswith(data)}
        is_repository = any(
            path.startswith((f"{root}bin/", f"{root}hugo/", f"{root}README")) for path in others
        )
        if is_repository:
            entries = [entry for entry in entries if entry.path not in others]
            cause = (
                f"of the Anthology's repository only data/xml is read, not the {len(others):,} other files."
            )
            yield Problem(root or ".", "", cause, skipped=False)
    yield from entries


def _missing(path: Path) -> InputError:
    absent = path
    while not absent.parent.exists():
        absent = absent.parent
    try:
        names = sorted(child.name for child in absent.parent.iterdir())
    except OSError:
        names = []
    near = [str(absent.parent / name) for name in difflib.get_close_matches(absent.name, names)]
    hint = f" Did you mean: {'; '.join(near)}?" if near else ""
    if re.match(r"https?:/", str(path)):
        hint = " Addresses are not fetched: download the file first."
    return limits.refusal(str(path), f"no such file or folder.{hint}")
