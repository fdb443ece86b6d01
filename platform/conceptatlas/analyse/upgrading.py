"""What an upgrade needs, and the one derived thing that it keeps. `Writer.upgrade` carries it out."""

import contextlib
import os
from pathlib import Path

from conceptatlas.errors import StoreError
from conceptatlas.store.artifact import Artifact, rewrite_artifact
from conceptatlas.store.edits.file import read_edits
from conceptatlas.store.generation import Generation


def check_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK):
        raise StoreError(
            f"{folder} was made by an earlier release and needs an upgrade, but it is read-only. "
            "Run `conceptatlas info` on it once where it can be written, or on a copy."
        )


def topics_in_use(folder: Path, old: Generation) -> dict[str, Artifact]:
    """The topic model, if the user's names or judgments are about it: a new fit would find other topics."""
    is_named = any(edit.action == "name-topic" for edit in read_edits(folder).edits)
    if is_named or (folder / "judgments.jsonl").exists():
        with contextlib.suppress(StoreError):  # If it is damaged, their phrases must find them again.
            # Format 1 had no lessons.
            added = {"has_lessons.json": False} if old.format == 1 else {}
            return {"topic_model": rewrite_artifact(old.artifacts["topic_model"], added)}
    return {}
