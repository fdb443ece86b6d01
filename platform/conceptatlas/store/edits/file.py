"""`edits.txt`: one correction a line, in the words of `conceptatlas edit`. People may edit it by hand."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from conceptatlas.errors import InputError

FILE_NAME = "edits.txt"
# Each action's arguments. One in brackets may be left out.
ACTIONS = {
    "require": ("CONCEPT", "PREREQUISITE", "[REASON]"),
    "forbid": ("CONCEPT", "PREREQUISITE"),
    "rename": ("CONCEPT", "NAME"),
    "merge": ("CONCEPT", "INTO"),
    "hide": ("CONCEPT",),
    "name-topic": ("PHRASES", "NAME"),
}
LONGEST_ARGUMENT = 2_000
LARGEST_FILE = 10_000_000
HEADER = (
    "# Corrections to this atlas. They survive every rebuild, and a later line overrules an earlier one.",
    "# After changing this file by hand, run `conceptatlas edit apply`.",
    *(f"#   {action} {' '.join(arguments)}" for action, arguments in ACTIONS.items()),
)


@dataclass(frozen=True)
class Edit:
    action: str
    arguments: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.action not in ACTIONS:
            near = get_close_matches(self.action, ACTIONS, 1) or list(ACTIONS)
            raise InputError(f"{self.action!r} is not an edit. Use {', '.join(near)}.")
        expected = ACTIONS[self.action]
        required = sum(not name.startswith("[") for name in expected)
        if not required <= len(self.arguments) <= len(expected):
            raise InputError(
                f"Write `{self.action} {' '.join(expected)}`, with quotes around a name of several words."
            )
        for name, argument in zip(expected, self.arguments, strict=False):
            if (
                not argument.strip()
                or len(argument) > LONGEST_ARGUMENT
                or re.search(r"[^\S ]|[\0-\x1f]", argument)
            ):
                raise InputError(
                    f"{name.strip('[]')} must be one line of 1 to {LONGEST_ARGUMENT:,} characters."
                )

    def __str__(self) -> str:
        return " ".join([self.action, *map(_quoted, self.arguments)])


@dataclass(frozen=True)
class Edits:
    """The file's lines, so that comments and order outlive a change."""

    lines: tuple[Edit | str, ...] = HEADER

    @property
    def edits(self) -> list[Edit]:
        return [line for line in self.lines if isinstance(line, Edit)]

    def adding(self, edit: Edit) -> "Edits":
        return self if self.edits[-1:] == [edit] else Edits((*self.lines, edit))

    def without(self, number: int) -> "Edits":
        places = [place for place, line in enumerate(self.lines) if isinstance(line, Edit)]
        if not 1 <= number <= len(places):
            raise InputError(
                f"There is no edit {number}: the atlas has {len(places)}. See `conceptatlas edit list`."
            )
        return Edits(tuple(line for place, line in enumerate(self.lines) if place != places[number - 1]))

    def of_concepts(self) -> dict[str, Any]:
        chosen = [edit for edit in self.edits if edit.action in ("rename", "merge", "hide")]
        return {"concept_edits": [[edit.action, *edit.arguments] for edit in chosen]}

    def of_topics(self) -> dict[str, Any]:
        chosen = [edit.arguments for edit in self.edits if edit.action == "name-topic"]
        return {"names": [[phrases.split(), name] for phrases, name in chosen]}


def read_edits(folder: Path) -> Edits:
    from conceptatlas.errors import UnreadableError
    from conceptatlas.store.text_files import decode

    path = folder / FILE_NAME
    if not path.exists():
        return Edits()
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is past the limit of {LARGEST_FILE // 10**6} MB.")
    try:
        text, _ = decode(path.read_bytes())
    except (UnreadableError, OSError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    return parse_edits(text, str(path))


def parse_edits(text: str, file: str) -> Edits:
    lines: list[Edit | str] = []
    for number, line in enumerate(text.rstrip().split("\n"), start=1):
        try:
            words = _words(line)
            lines.append(Edit(words[0].lower(), tuple(words[1:])) if words else line)
        except ValueError as error:
            raise InputError(f"{file}, line {number}: {error}") from None
    return Edits(tuple(lines))


def write_edits(folder: Path, edits: Edits) -> None:
    from conceptatlas.store.files import replace_text

    replace_text(folder / FILE_NAME, "".join(f"{line}\n" for line in edits.lines))


def _words(line: str) -> Sequence[str]:
    if line.lstrip().startswith("#"):
        return ()
    if '"' not in line:  # A word processor curls quotes.
        line = re.sub("[“”]", '"', line)
    words = shlex.shlex(re.sub(r"\s", " ", line), posix=True)
    words.whitespace_split, words.quotes, words.commenters = True, '"', ""  # as in Zipf's law, and C#
    return list(words)


def _quoted(argument: str) -> str:
    if re.fullmatch(r"[\w-]+", argument):
        return argument
    return '"' + re.sub(r'["\\]', r"\\\g<0>", argument) + '"'
