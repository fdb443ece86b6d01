"""Writes that a kill or a full disk cannot leave half done."""

import contextlib
import hashlib
import json
import os
import re
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conceptatlas.errors import StoreError

SCRATCH_NAME = re.compile(r"\.partial-[0-9a-f]{32}")


def scratch_path(folder: Path) -> Path:
    return folder / f".partial-{uuid.uuid4().hex}"


def flush_to_disk(path: Path) -> None:
    is_windows = os.name == "nt"  # It flushes no folder, and only a file that is open for writing.
    if is_windows and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def writing_to(place: Path) -> Iterator[None]:
    """Report a full disk or a missing permission as something that the user can mend."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise StoreError(
            f"{place}: cannot write: {cause}. Nothing stored was lost; mend this and run the command again."
        ) from error


def replace_text(path: Path, text: str) -> None:
    scratch = scratch_path(path.parent)
    with writing_to(path):
        try:
            scratch.write_text(text, encoding="utf-8")
            flush_to_disk(scratch)
            scratch.replace(path)
            flush_to_disk(path.parent)
        finally:
            scratch.unlink(missing_ok=True)


def json_text(value: Any) -> str:
    return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def digest_of(value: Any) -> str:
    """A name for a JSON value that does not depend on the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]
