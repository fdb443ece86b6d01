"""Splits Cypher into tokens, so that checks and advice never mistake a string or a comment for code."""

import re
from dataclasses import dataclass

from conceptatlas_graphdb.errors import QueryError

_TOKEN = re.compile(
    r"""
      (?P<space>\s+)
    | (?P<comment>//[^\r\n]*|/\*.*?\*/)
    | (?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    | (?P<quoted>(?:`[^`]*+`)+)
    | (?P<unclosed>['"`]|/\*)
    | (?P<parameter>\$(?:\w+|`[^`]*+`))
    | (?P<number>[0-9]\w*(?:\.[0-9]\w*)?)
    | (?P<word>\w+)
    | (?P<symbol>\.\.|=~|<>|<=|>=|!=|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENING = frozenset("([{")
_CLOSING = frozenset(")]}")


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    text: str
    start: int
    # How many brackets of any kind are open around it. A bracket lies outside itself.
    depth: int

    @property
    def code(self) -> str:
        """A keyword or symbol in upper case; empty for strings, quoted names, numbers and parameters."""
        return self.text.upper() if self.kind in ("word", "symbol") else ""

    @property
    def name(self) -> str:
        return self.text.removeprefix("$").strip("`")

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")


_NOTHING = Token("end", "", 0, 0)


class QueryText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        pieces = []
        depth = 0
        for match in _TOKEN.finditer(text):
            kind, piece = str(match.lastgroup), match.group()
            if kind == "unclosed":
                raise self.error(f"This {piece} is never closed.", match.start())
            pieces.append(re.sub(r"[^\n]", " ", piece) if kind == "comment" else piece)
            if kind not in ("space", "comment"):
                depth -= piece in _CLOSING
                self.tokens.append(Token(kind, piece, match.start(), depth))
                depth += piece in _OPENING
        # What is sent. With its comments blanked, no engine can disagree with us about where they end.
        self.uncommented = "".join(pieces)

    @property
    def asks_for_plan(self) -> bool:
        return self.at(0).code in ("EXPLAIN", "PROFILE")

    def at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def is_keyword(self, index: int) -> bool:
        """False for a word that stands where only a property, a label or a map's key can."""
        if self.at(index).kind != "word":
            return False
        return self.at(index - 1).code not in (".", ":") and self.at(index + 1).code != ":"

    def calls(self, *functions: str) -> list[int]:
        """The indexes of the calls of these functions, which are named in upper case."""
        return [
            index
            for index, token in enumerate(self.tokens)
            if token.is_name and token.name.upper() in functions and self.at(index + 1).code == "("
        ]

    def inside(self, opening: int) -> range:
        """The indexes of the tokens between the bracket at `opening` and its partner."""
        end = opening + 1
        while end < len(self.tokens) and self.tokens[end].depth > self.tokens[opening].depth:
            end += 1
        return range(opening + 1, end)

    def arguments(self, opening: int) -> list[list[Token]]:
        return self.split(self.inside(opening), self.at(opening).depth + 1)

    def split(self, indexes: range, depth: int) -> list[list[Token]]:
        """These tokens, cut at the commas of that depth."""
        parts: list[list[Token]] = [[]]
        for token in self.tokens[indexes.start : indexes.stop]:
            if token.code == "," and token.depth == depth:
                parts.append([])
            else:
                parts[-1].append(token)
        return [part for part in parts if part]

    def offset(self, line: int, column: int) -> int:
        return sum(len(before) + 1 for before in self.text.split("\n")[: line - 1]) + column - 1

    def place(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def warning(self, message: str, offset: int) -> str:
        line, column = self.place(offset)
        return f"Query, line {line}, column {column}: {message}"

    def error(self, message: str, offset: int | None, kind: type[QueryError] = QueryError) -> QueryError:
        """An error that shows the line, with a mark under the place."""
        if offset is None:
            return kind(f"Query: {message}")
        line, column = self.place(offset)
        first = max(0, column - 61)
        excerpt = self.text.split("\n")[line - 1][first : first + 100]
        printable = "".join(character if character.isprintable() else " " for character in excerpt)
        mark = " " * (column - 1 - first) + "^"
        return kind(f"{self.warning(message, offset)}\n  {printable}\n  {mark}", line, column)
