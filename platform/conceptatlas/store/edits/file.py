"""`edits.txt`: one correction a line, in the words of `conceptatlas edit`. People may edit it by hand."""

import contextlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from conceptatlas.errors import InputError, NotFoundError

FILE_NAME = "edits.txt"
# The highest number ever given. It is kept apart, so that no change by hand can give a number twice.
COUNT_FILE = "edits.count"
# Each action's arguments. One in brackets may be left out.
ACTIONS = {
    "require": ("CONCEPT", "PREREQUISITE", "[REASON]"),
    "forbid": ("CONCEPT", "PREREQUISITE"),
    "rename": ("CONCEPT", "NAME"),
    "merge": ("CONCEPT", "INTO"),
    "hide": ("CONCEPT",),
    "name-topic": ("PHRASES", "NAME"),
    "pin": ("CONCEPT", "DOCUMENT_ID"),
    "ban": ("CONCEPT", "DOCUMENT_ID"),
}
LONGEST_ARGUMENT = 2_000
LARGEST_FILE = 10_000_000
HEADER = (
    "# Corrections to this atlas. They survive every rebuild, and a later line overrules an earlier one.",
    "# After changing this file by hand, run `conceptatlas edit apply`, which numbers the new lines.",
    *(f"#   {action} {' '.join(arguments)}" for action, arguments in ACTIONS.items()),
)


@dataclass(frozen=True)
class Edit:
    action: str
    arguments: tuple[str, ...]
    # It lasts, and is never given again. 0 until the edit is in `Edits`.
    number: int = field(default=0, compare=False)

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

    @property
    def is_choice(self) -> bool:
        """Reading lists look these up for each question, so nothing is derived from them."""
        return self.action in ("pin", "ban")

    def __str__(self) -> str:
        return " ".join([self.action, *map(_quoted, self.arguments)])


@dataclass(frozen=True)
class Edits:
    """The file's lines, so that comments and order outlive a change."""

    lines: tuple[Edit | str, ...] = HEADER
    last_number: int = 0

    @property
    def edits(self) -> list[Edit]:
        return [line for line in self.lines if isinstance(line, Edit)]

    @property
    def derived(self) -> list[Edit]:
        """Those that change the graph."""
        return [edit for edit in self.edits if not edit.is_choice]

    def adding(self, edit: Edit) -> "Edits":
        return self if self.edits[-1:] == [edit] else _numbered([*self.lines, edit], self.last_number)

    def find(self, number: int) -> Edit:
        for edit in self.edits:
            if edit.number == number:
                return edit
        undone = ": it has been undone" if 0 < number <= self.last_number else ""
        raise NotFoundError(f"There is no edit {number}{undone}. See `conceptatlas edit list`.")

    def without(self, number: int) -> "Edits":
        edit = self.find(number)
        return replace(self, lines=tuple(line for line in self.lines if line is not edit))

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
        return Edits(last_number=_last_number(folder))
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path} is past the limit of {LARGEST_FILE // 10**6} MB.")
    try:
        text, _ = decode(path.read_bytes())
    except (UnreadableError, OSError) as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    return parse_edits(text, str(path), _last_number(folder))


def parse_edits(text: str, file: str, last_number: int = 0) -> Edits:
    lines: list[Edit | str] = []
    for number, line in enumerate(text.rstrip().split("\n"), start=1):
        try:
            lines.append(_edit(line) or line)
        except ValueError as error:
            raise InputError(f"{file}, line {number}: {error}") from None
    return _numbered(lines, last_number)


def write_edits(folder: Path, edits: Edits) -> None:
    from conceptatlas.store.files import replace_text

    lines = (f"{line.number}: {line}" if isinstance(line, Edit) else line for line in edits.lines)
    replace_text(folder / FILE_NAME, "".join(f"{line}\n" for line in lines))
    replace_text(folder / COUNT_FILE, f"{edits.last_number}\n")


def _last_number(folder: Path) -> int:
    with contextlib.suppress(FileNotFoundError, ValueError):
        return int((folder / COUNT_FILE).read_bytes())
    return 0


def _edit(line: str) -> Edit | None:
    numbered = re.match(r"\s*([0-9]{1,9}):", line)
    words = _words(line[numbered.end() :] if numbered else line)
    return Edit(words[0].lower(), tuple(words[1:]), int(numbered[1]) if numbered else 0) if words else None


def _numbered(lines: Sequence[Edit | str], last_number: int) -> Edits:
    """A line with no number, or with that of a line above it, takes the next one."""
    last_number = max([last_number, *(line.number for line in lines if isinstance(line, Edit))])
    numbered, taken = list(lines), {0}
    for place, line in enumerate(lines):
        if isinstance(line, Edit):
            if line.number in taken:
                last_number += 1
                numbered[place] = replace(line, number=last_number)
            taken.add(line.number)
    return Edits(tuple(numbered), last_number)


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
