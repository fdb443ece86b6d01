"""BibTeX's grammar: entries, @string macros and # joins. A broken entry costs only itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from conceptatlas.read import limits
from conceptatlas.read.records import Problem

ENTRY_AT_LINE_START = re.compile(r"^[ \t]*@[ \t]*[A-Za-z]{2,30}[ \t]*[{(]", re.MULTILINE)
_OPENING = re.compile(
    r"%[^\n]*|(?<![\w.])@[ \t]*([A-Za-z]{2,30})\s{0,20}([{(])|^[ \t]*@[A-Za-z]{2,30}\b", re.MULTILINE
)
_NEXT_ENTRY = re.compile(r"\n[ \t]*@[ \t]*[A-Za-z]{2,30}[ \t]*[{(][^\n=,{}]{0,200}[,=]")
_KEY = re.compile(r"([^,={}]{0,500})(?:,|(?=\}))")
_GAP = r"(?:[\s,]++|%[^\n]*+)*+"
_FIELD_OR_END = re.compile(rf"{_GAP}(?:([^\s=,{{}}\"#@()][^\n=,{{}}\"#@]{{0,100}}+)\s*+=\s*+|([}})]))?")
_BARE_VALUE = re.compile(r"[^\s,#{}()\"=]+")
_JOIN = re.compile(r"\s*+#\s*+")
_DELIMITER = re.compile(r"\\[\\{}\"]|[{}\"]")
_ANY_BRACE = re.compile(r"[{}\"]")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass(slots=True)
class Entry:
    line: int
    key: str = ""
    values: dict[str, str] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)  # field: macro


class _BrokenEntryError(Exception):
    def __init__(self, cause: str, position: int) -> None:
        self.cause = cause
        self.position = position


class Parser:
    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self._text = text
        self._macros = {month: month for month in _MONTHS}
        self._expanded = 0
        self._position = 0
        # No value runs past the next entry, so a missing brace cannot swallow the rest of the file.
        self._end = 0
        self._delimiters = _DELIMITER

    def entries(self) -> Iterator[Entry | Problem]:
        text = self._text
        line, counted = 1, 0
        while opening := _OPENING.search(text, self._position):
            self._position = opening.end()
            if opening[0].startswith("%"):
                continue
            line += text.count("\n", counted, opening.start())
            counted = opening.start()
            if not opening[1]:
                if opening[0].strip().lower() != "@comment":
                    yield Problem(self._file, f"line {line}", f"{opening[0].strip()} is not followed by {{.")
                continue
            if self._end <= self._position:
                following = _NEXT_ENTRY.search(text, self._position)
                self._end = following.start() if following else len(text)
            try:
                if entry := self._block(opening[1].lower(), opening[2], line):
                    yield entry
            except _BrokenEntryError as error:
                limits.check_record_size(self._file, f"line {line}", self._end - counted)
                at = line + text.count("\n", counted, error.position)
                name = text[counted : counted + 80].partition("\n")[0].partition(",")[0]
                yield Problem(
                    self._file, f"line {line}", f"the entry {name} is broken: {error.cause} (line {at})."
                )
                self._position = self._end

    def _block(self, kind: str, bracket: str, line: int) -> Entry | None:
        if kind in ("comment", "preamble"):
            if bracket == "{":
                self._skip_comment()
            return None
        start = self._position
        try:
            entry = self._entry(kind, line, _DELIMITER)
        except _BrokenEntryError:
            # BibTeX itself counts \{ and \} as braces, which matters for a value that ends in a backslash.
            self._position = start
            entry = self._entry(kind, line, _ANY_BRACE)
        if kind != "string":
            return entry
        self._macros |= entry.values
        return None

    def _skip_comment(self) -> None:
        """Entries inside @comment{...} are commented out, so this alone may run past the next entry."""
        depth = 1
        for brace in _ANY_BRACE.finditer(self._text, self._position, self._position + 100_000):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                self._position = brace.end()
                return
        self._position = self._end

    def _entry(self, kind: str, line: int, delimiters: re.Pattern[str]) -> Entry:
        self._delimiters = delimiters
        entry = Entry(line)
        if kind != "string" and (key := _KEY.match(self._text, self._position, self._end)):
            entry.key, self._position = key[1].strip(), key.end()
        while True:
            match = _FIELD_OR_END.match(self._text, self._position, self._end)
            assert match  # every part of the pattern is optional
            self._position = match.end()
            if match[2]:
                self._check_nothing_follows()
                return entry
            if not match[1]:
                ended = self._position >= self._end
                raise _BrokenEntryError(
                    "a closing } is missing" if ended else "expected name = value", self._position
                )
            name = match[1].strip().lower()
            value = self._value(entry, name)
            if name in entry.values and name in ("keywords", "keyword", "author"):
                value = entry.values[name] + (" and " if name == "author" else "; ") + value
            elif entry.values.get(name):
                continue
            entry.values[name] = value

    def _check_nothing_follows(self) -> None:
        if self._text.startswith(",", self._position):
            more = _FIELD_OR_END.match(self._text, self._position, self._end)
            if more and more[1]:
                raise _BrokenEntryError("there is one } too many", self._position)

    def _value(self, entry: Entry, name: str) -> str:
        parts = []
        while True:
            opening = self._text[self._position : self._position + 1]
            if opening in ("{", '"'):
                parts.append(self._delimited(opening, name))
            elif bare := _BARE_VALUE.match(self._text, self._position, self._end):
                self._position = bare.end()
                parts.append(self._expand(bare[0], entry, name))
            if not (join := _JOIN.match(self._text, self._position, self._end)):
                return "".join(parts)
            self._position = join.end()

    def _expand(self, word: str, entry: Entry, name: str) -> str:
        if word[0].isdigit():
            return word
        if word.lower() not in self._macros:
            entry.undefined[name] = word
            return ""
        value = self._macros[word.lower()]
        # Macros that double each other would fill the memory from a few lines.
        self._expanded += len(value)
        if self._expanded > limits.RECORD_CHARACTERS + 10 * len(self._text):
            cause = f"its @string macros expand past the limit of {limits.RECORD_CHARACTERS:,} characters."
            raise limits.refusal(self._file, cause, f"line {entry.line}")
        return value

    def _delimited(self, opening: str, name: str) -> str:
        start = self._position + 1
        closing = "}" if opening == "{" else '"'
        depth = 0
        for mark in self._delimiters.finditer(
            self._text, start, min(self._end, start + limits.RECORD_CHARACTERS)
        ):
            character = mark[0]
            if character == closing and depth == 0:
                self._position = mark.end()
                return self._text[start : mark.start()]
            if character == "{":
                depth += 1
            elif character == "}":
                depth -= 1
        raise _BrokenEntryError(f"the {opening} that opens its {name} is never closed", start)
