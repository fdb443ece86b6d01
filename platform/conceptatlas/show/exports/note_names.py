"""File names for notes: legal on every system, safe inside a wiki link, and distinct whatever their case."""

import re
import unicodedata
from collections import Counter

_MAX_BYTES = 100
_COLON = re.compile(r":\s")
_UNSAFE = re.compile(r'[\\/:*?"<>|#^\[\]`$%=~_&]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\s*\.|$)", re.IGNORECASE)
# Obsidian would take a link to "notes.md" for one to the note "notes".
_NOTE_SUFFIX = re.compile(r"\.(?=md$)", re.IGNORECASE)


class NoteNames:
    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._clashes: Counter[str] = Counter()

    def claim(self, title: str, qualifier: str) -> str:
        """A name that no other note has. The qualifier is added only where the title is taken."""
        name = stem = _legal(title) or _legal(qualifier) or "untitled"
        while _folded(name) in self._taken:
            qualified = f"{stem} ({_legal(qualifier)})"
            self._clashes[_folded(qualified)] += 1
            clashes = self._clashes[_folded(qualified)]
            name = qualified if clashes == 1 else f"{qualified} {clashes}"
        self._taken.add(_folded(name))
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _legal(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    words = _UNSAFE.sub(" ", _COLON.sub(" - ", unicodedata.normalize("NFC", printable))).split()
    short = " ".join(words).encode()[:_MAX_BYTES].decode(errors="ignore").strip(". ")
    short = _NOTE_SUFFIX.sub(" ", short)
    return f"the {short}" if _DEVICE.match(short) else short
