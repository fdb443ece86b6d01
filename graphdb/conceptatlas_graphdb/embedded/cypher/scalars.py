"""Numbers and text as Java, and so Neo4j, reads, writes, rounds and matches them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

from conceptatlas_graphdb.embedded.cypher.comparing import UnfitValueError

# Character.isWhitespace: Python's, without the spaces that do not break.
SPACES = "".join(c for c in map(chr, range(0x3001)) if c.isspace() and c not in "\x85\xa0\u2007\u202f")
_PADDING = "".join(map(chr, range(33)))
_DECIMAL = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,9})?"
_ESCAPES = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f", "'": "'", '"': '"', "\\": "\\"}
_LINE_ENDS = r"\n\r\x85\u2028\u2029"
_REGEX_FLAGS = re.compile(r"(?:\(\?[is]+\))*")
# The pieces of a regular expression that mean the same in Java and in Python, or can be made to.
_REGEX_PIECE = re.compile(
    r"""
      \[\^?+(?:(?!--|&&|~~|\|\|)[^][\\]|\\[dDsSwWtnr\W])+\]
    | \\[bdDsSwWtnr\W]
    | \((?:\?(?:[:=!]|<[=!]))?(?!\?)
    | \{\d+(?:,\d*)?\}
    | [^\\[({]
    """,
    re.VERBOSE | re.ASCII,
)


def in_range(number: Any) -> Any:
    if type(number) is int and not -(2**63) <= number < 2**63:
        raise UnfitValueError("The integer overflows: it does not fit in 64 bits.")
    return number


def unescaped(literal: str) -> str:
    def meaning(found: re.Match[str]) -> str:
        if found[1] == "u":
            raise UnfitValueError(r"\u takes four hexadecimal digits.")
        return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPES.get(found[1], found[0])

    text = re.sub(r"\\(u[0-9a-fA-F]{4}|.)", meaning, literal[1:-1], flags=re.DOTALL)
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise UnfitValueError("This text holds half of a surrogate pair.") from None


def to_string(value: Any) -> str:
    if type(value) is bool:
        return str(value).lower()
    if type(value) is not float or not value or 1e-3 <= abs(value) < 1e7:
        return str(value)
    number = Decimal(repr(value))
    if not number.is_finite():
        return str(number)
    digits, _, exponent = f"{number.normalize():E}".partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"


def to_integer(value: Any) -> int | None:
    if type(value) is not str:
        return 0 if math.isnan(value) else int(max(-(2**63), min(value, 2**63 - 1)))
    if not re.fullmatch(_DECIMAL, value):
        return None
    # The bound keeps 1e999999999 from being written out.
    return int(in_range(int(max(Decimal(-(2**64)), min(Decimal(value), Decimal(2**64))))))


def to_float(value: Any) -> float | None:
    if type(value) is not str:
        return float(value)
    text = value.strip(_PADDING)
    if re.fullmatch(r"[+-]?0[xX][\w.]+[pP].+", text):
        raise UnfitValueError("A hexadecimal float cannot be read here.")
    found = re.fullmatch(rf"([+-]?(?:NaN|Infinity))|({_DECIMAL})[fFdD]?", text, re.ASCII)
    return float(found[1] or found[2]) if found else None


def to_boolean(value: Any) -> bool | None:
    if type(value) is str:
        return {"true": True, "false": False}.get(value.strip(_PADDING).lower())
    return bool(value)


def rounded(number: float, digits: int = 0) -> float:
    if not 0 <= digits <= 300:
        raise UnfitValueError("round() keeps from 0 to 300 digits.")
    if not math.isfinite(number):
        return number
    if digits == 0:
        below = math.floor(number)
        return float(max(-(2**63), min(below + (number - below >= 0.5), 2**63)))
    exact = Context(prec=700, rounding=ROUND_HALF_UP)
    return float(exact.quantize(Decimal(repr(float(number))), Decimal(1).scaleb(-digits))) + 0.0


@lru_cache(64)
def regex(pattern: str) -> re.Pattern[str]:
    flags = _REGEX_FLAGS.findall(pattern)[0]
    pieces = _REGEX_PIECE.findall(pattern, len(flags))
    if flags + "".join(pieces) != pattern:
        raise UnfitValueError(f"The embedded graph cannot match the regular expression {pattern[:60]!r}.")
    respelt = {
        ".": "." if "s" in flags else f"[^{_LINE_ENDS}]",
        "$": rf"(?!(?<=\r)\n)(?=(?:\r\n|[{_LINE_ENDS}])?\Z)",
        r"\b": r"(?u:\b)",
    }
    try:
        return re.compile(flags + "".join(respelt.get(piece, piece) for piece in pieces), re.ASCII)
    except (re.error, OverflowError) as error:
        raise UnfitValueError(f"The regular expression {pattern[:60]!r} is wrong: {error}.") from None
