"""`judgments.jsonl`: one judge's answers on one pair of topics to a line. Lines are only ever added."""

import json
import os
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from conceptatlas.errors import InputError, StoreError, UnreadableError
from conceptatlas.store.controls import json_safe
from conceptatlas.store.files import writing_to
from conceptatlas.store.text_files import decode

FILE_NAME = "judgments.jsonl"
LARGEST_FILE = 100_000_000
_WARNINGS_SHOWN = 10
# 1 is "not at all", 2 "somewhat", 3 "very much", and None "I don't know".
Answer = Literal[1, 2, 3] | None


@dataclass(frozen=True)
class Answers:
    first_coherent: Answer = None
    second_coherent: Answer = None
    related: Answer = None
    first_helps_second: Answer = None
    second_helps_first: Answer = None

    def __post_init__(self) -> None:
        for field, answer in zip(fields(self), astuple(self), strict=True):
            if answer is not None and (type(answer) is not int or not 1 <= answer <= 3):
                raise InputError(f"`{field.name}` must be 1, 2, 3 or null, and not {answer!r}.")

    def mirrored(self) -> "Answers":
        """The same answers, had the topics been shown the other way round."""
        return Answers(
            self.second_coherent,
            self.first_coherent,
            self.related,
            self.second_helps_first,
            self.first_helps_second,
        )


@dataclass(frozen=True)
class JudgedTopic:
    """If no topic has the id any longer, the phrases say which one carries it on."""

    name: str
    phrases: tuple[str, ...]
    id: str = ""


@dataclass(frozen=True)
class Judgment:
    judge: str
    time: str
    answers: Answers
    first: JudgedTopic
    second: JudgedTopic


def append_judgment(folder: Path, judgment: Judgment) -> None:
    path = folder / FILE_NAME
    line = json_safe(json.dumps(asdict(judgment), ensure_ascii=False)) + "\n"
    with writing_to(path), FileLock(folder / "judgments.lock"), path.open("ab+") as file:
        size = file.tell()
        if size > LARGEST_FILE:
            raise StoreError(f"{path} is past the limit of {LARGEST_FILE // 10**6} MB.")
        file.seek(0)
        if b"\0" in file.read(4):
            raise StoreError(f"{path} was saved as UTF-16. Save it as UTF-8, so that lines can be added.")
        file.seek(max(size - 1, 0))
        # An editor, or a write that was cut off, may have left the last line open.
        opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(opening + line.encode())
        file.flush()
        os.fsync(file.fileno())


def read_judgments(folder: Path) -> tuple[list[Judgment], list[str]]:
    """Oldest first, with a warning for each line that had to be left out."""
    path = folder / FILE_NAME
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise StoreError(f"{path} is past the limit of {LARGEST_FILE // 10**6} MB.")
        text, _ = decode(path.read_bytes())
    except FileNotFoundError:
        return [], []
    except (UnreadableError, OSError) as error:
        raise StoreError(f"{path}: cannot be read: {error}") from None
    judgments, warnings = [], []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip():
                judgments.append(_judgment(json.loads(line)))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            warnings.append(f"{FILE_NAME}, line {number} is left out: {_cause(error)}.")
    if len(warnings) > _WARNINGS_SHOWN:
        warnings[_WARNINGS_SHOWN:] = [f"{len(warnings) - _WARNINGS_SHOWN:,} more lines are left out."]
    return judgments, warnings


def _cause(error: Exception) -> str:
    match error:
        case json.JSONDecodeError():
            return f"it is not one JSON object (see column {error.colno})"
        case KeyError():
            return f"it has no {error}"
        case ValueError():
            return str(error)[:200].rstrip(".")
    return "it does not have the fields of a judgment"


def _judgment(stored: Any) -> Judgment:
    first, second = (_topic(stored[side]) for side in ("first", "second"))
    return Judgment(
        _text(stored["judge"]), _text(stored["time"]), Answers(**stored["answers"]), first, second
    )


def _topic(stored: Any) -> JudgedTopic:
    if not isinstance(stored["phrases"], list):
        raise ValueError("`phrases` must be a list")
    return JudgedTopic(
        _text(stored["name"]), tuple(map(_text, stored["phrases"])), _text(stored.get("id", ""))
    )


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} must be text")
    return value.encode(errors="replace").decode()
