"""Where an export goes: it appears whole or not at all, and never over what someone else wrote."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from conceptatlas.errors import InputError
from conceptatlas.store.files import file_digest, flush_to_disk, json_text, scratch_path, writing_to

# Lists a folder's exported files with their digests, so that a later export knows which are still its own.
RECORD = ".conceptatlas-export.json"


def check_outside(atlas: Path, path: str | Path) -> Path:
    """The path with its links followed, unless that lies in the atlas's folder."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 - Path's raises on an unknown user
    if target.is_relative_to(atlas.resolve()):
        raise InputError(f"{path} is inside the atlas's own folder. Choose a place outside it.")
    return target


@contextlib.contextmanager
def new_file(path: Path, overwrite: bool) -> Iterator[Path]:
    """A scratch file, which takes the path's place when the block ends well."""
    with writing_to(path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file. This format is one file, so give a file's name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Choose another name, or replace it with --overwrite.")
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = scratch_path(path.parent)
        try:
            yield scratch
            flush_to_disk(scratch)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


@contextlib.contextmanager
def new_folder(path: Path, overwrite: bool) -> Iterator[Path]:
    """A scratch folder, whose files go to the path when the block ends well."""
    with writing_to(path):
        existed = path.exists()
        earlier = _earlier_export(path, overwrite) if existed else set()
        path.parent.mkdir(parents=True, exist_ok=True)
        # An existing folder may be a mount point or a shell's working folder, so it is filled, not replaced.
        scratch = scratch_path(path if existed else path.parent)
        scratch.mkdir()
        try:
            yield scratch
            (scratch / RECORD).write_text(json_text(_digests(scratch, scratch)), encoding="utf-8")
            if existed:
                _swap_entries(scratch, path, earlier)
            else:
                scratch.rename(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _digests(entry: Path, root: Path) -> dict[str, str]:
    files = (path for path in (entry, *entry.rglob("*")) if path.is_file() or path.is_symlink())
    return {
        path.relative_to(root).as_posix(): "a link" if path.is_symlink() else file_digest(path)
        for path in files
        if path.name != ".DS_Store"
    }


def _earlier_export(folder: Path, overwrite: bool) -> set[str]:
    """The folder's entries that an export wrote, and that may be replaced."""
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. This format is a folder of files, so give a folder's name.")
    present = {entry.name for entry in folder.iterdir()}
    if RECORD not in present:
        if others := sorted(name for name in present if not name.startswith(".")):
            raise InputError(f"{folder} holds other files, such as {others[0]}. Name a new or empty folder.")
        return set()
    if not overwrite:
        raise InputError(f"{folder} holds an export. Choose another name, or replace it with --overwrite.")
    try:
        recorded = dict(json.loads((folder / RECORD).read_text(encoding="utf-8")))
        entries = present & {name.partition("/")[0] for name in recorded}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / RECORD} is damaged. Name a new or empty folder.") from error
    for entry in sorted(entries):
        for name, digest in sorted(_digests(folder / entry, folder).items()):
            if recorded.get(name) != digest:
                raise InputError(
                    f"{folder / name} was {'changed' if name in recorded else 'added'} after the export, "
                    "and would be lost. Move it, or export to a new folder."
                )
    return entries | {RECORD}


def _swap_entries(scratch: Path, folder: Path, earlier: set[str]) -> None:
    arriving = sorted(entry.name for entry in scratch.iterdir())
    for name in arriving:
        if name not in earlier and os.path.lexists(folder / name):
            raise InputError(f"{folder / name} is in the way. Move it, or export to a new folder.")
    retired = scratch_path(scratch)
    retired.mkdir()
    moves = [(folder / name, retired / name) for name in sorted(earlier)]
    moves += [(scratch / name, folder / name) for name in arriving]
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
