"""A query's text as a tree, by the rules of `grammar.peg`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from parsimonious import Grammar, ParseError
from parsimonious.nodes import Node

from conceptatlas_graphdb.guard.query_text import QueryText

_SHORTHAND = re.compile(r"""(?P<kept>\#.*|~r"[^"]*"\w*)|'(?P<sign>[^']+)'|\b(?P<keyword>[A-Z]+)\b""")
_AS_WRITTEN = frozenset({"float", "integer", "string"})
_NAMES = frozenset({"variable", "name", "parameter"})
_WORDS = frozenset(
    {
        "comparator",
        "tester",
        "adder",
        "multiplier",
        "raiser",
        "constant",
        "wanted",
        "how_many",
        "function_name",
    }
)
_LEVELS = frozenset({"or", "xor", "and", "comparison", "test", "sum", "product", "power", "suffixed"})


@dataclass(frozen=True)
class Tree:
    """`kind` is a rule's name. Trees that differ only in place and spacing are equal."""

    kind: str
    parts: tuple["Tree", ...] = ()
    text: str = ""
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    def all(self, *kinds: str) -> list["Tree"]:
        return [part for part in self.parts if part.kind in kinds]

    def find(self, *kinds: str) -> "Tree | None":
        return next(iter(self.all(*kinds)), None)

    def walk(self) -> Iterator["Tree"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def variables(self) -> frozenset[str]:
        return frozenset(tree.text for tree in self.walk() if tree.kind == "variable")


def parse(query: QueryText) -> Tree:
    # Neo4j decodes these before it looks for the end of a string or a comment.
    if escape := re.search(r"\\u+00[0-7]", query.text):
        raise query.error("Write this character itself, or pass the text as a parameter.", escape.start())
    try:
        [tree] = _trees(_grammar().parse(query.uncommented))
    except ParseError as error:
        token = next((token for token in query.tokens if token.start + len(token.text) > error.pos), None)
        if token is None:
            raise query.error("The query ends too soon.", len(query.text.rstrip())) from None
        raise query.error(f"The embedded graph did not expect {token.text[:40]} here.", token.start) from None
    return tree


@cache
def _grammar() -> Grammar:
    def spelt_out(found: re.Match[str]) -> str:
        if found["sign"]:
            return rf'~r"{re.escape(found["sign"])}\s*"'
        return found["kept"] or rf'~r"{found["keyword"]}\b\s*"i'

    return Grammar(_SHORTHAND.sub(spelt_out, (Path(__file__).parent / "grammar.peg").read_text("utf-8")))


def _trees(node: Node) -> list[Tree]:
    kind, parts = node.expr_name, []
    for child in node.children:
        parts += _trees(child)
    if not kind or kind.startswith("_") or (kind in _LEVELS and len(parts) == 1):
        return parts
    text = node.text.rstrip()
    start, end = node.start, node.start + len(text)
    if kind in ("test", "sum", "product", "power", "suffixed"):
        return [_nested(parts, start)]
    if kind in _NAMES:
        text = text.removeprefix("$")
        text = text[1:-1].replace("``", "`") if text.startswith("`") else text
    elif kind in _WORDS:
        text = " ".join(text.lower().split())
    elif kind not in _AS_WRITTEN:
        text = ""
    return [Tree(kind, tuple(parts), text, start, end)]


def _nested(parts: list[Tree], start: int) -> Tree:
    """a - b - c as (a - b) - c, and a.b[0] as (a.b)[0]."""
    tree, rest = parts[0], iter(parts[1:])
    for part in rest:
        if part.kind in _WORDS:
            tree = Tree("operation", (tree, next(rest)), part.text, part.start)
        else:
            tree = Tree(part.kind, (tree, *part.parts), start=start)
    return tree
