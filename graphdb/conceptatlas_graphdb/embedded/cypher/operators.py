"""What stands between two values, applied to two columns."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher import scalars
from conceptatlas_graphdb.embedded.cypher.comparing import (
    NULL,
    NUMBERS,
    UnfitValueError,
    difference,
    equal,
    expect,
    group_key,
    named,
    negation,
    some,
    sorts_plainly,
)
from conceptatlas_graphdb.embedded.cypher.frames import Column, column_of, is_null, repeated, values_of

COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TEXT_TESTS = {"starts with": str.startswith, "ends with": str.endswith, "contains": str.__contains__}


def operate(sign: str, left: Column, right: Column) -> Column:
    if sign in ("=", "<>") and left.dtype != object and right.dtype != object:
        return _compared(sign, left, right)
    a, b = values_of(left), values_of(right)
    pairs = zip(a, b, strict=True)
    if holds := COMPARISONS.get(sign):
        if sorts_plainly(a + b):
            return _compared(sign, left, right)
        if sign in ("=", "<>"):
            return column_of(map(equal, a, b) if sign == "=" else map(negation, map(equal, a, b)))
        return column_of(None if step is None else holds(step, 0) for step in map(difference, a, b))
    if test := _TEXT_TESTS.get(sign):
        return column_of(test(x, y) if type(x) is str is type(y) else None for x, y in pairs)
    if sign == "in":
        return _is_in(a, b)
    apply, takes = _ON_VALUES[sign]
    if takes:
        expect(a + b, takes)
    if sign in "/%" and any(x is None and type(y) is int and y == 0 for x, y in zip(a, b, strict=True)):
        raise UnfitValueError("Division by zero.")
    return column_of(None if x is None or y is None else apply(x, y) for x, y in pairs)


def _compared(sign: str, left: Column, right: Column) -> Column:
    """The quick way, for values that Python compares as Cypher does."""
    truths, known = repeated(None, len(left)), ~(is_null(left) | is_null(right))
    truths[known] = COMPARISONS[sign](left[known], right[known])
    return truths


def _is_in(items: list[Any], lists: list[Any]) -> Column:
    expect(lists, [list])
    # Many rows share one list, often a long one.
    members: dict[int, set[Any]] = {}

    def is_in(item: Any, candidates: list[Any] | None) -> bool | None:
        if candidates is None:
            return None
        if type(item) in (list, dict, float, NULL):
            return some(equal(item, candidate) for candidate in candidates)
        if (keys := members.get(id(candidates))) is None:
            keys = members[id(candidates)] = set(map(group_key, candidates))
        return True if group_key(item) in keys else None if None in keys else False

    return column_of(map(is_in, items, lists))


def _add(a: Any, b: Any) -> Any:
    if type(a) in NUMBERS and type(b) in NUMBERS:
        return scalars.in_range(a + b)
    if type(a) is list or type(b) is list:
        return (a if type(a) is list else [a]) + (b if type(b) is list else [b])
    if {type(a), type(b)} <= {str, int, float}:
        return scalars.to_string(a) + scalars.to_string(b)
    raise UnfitValueError(f"Cannot add {named(type(a))} and {named(type(b))}.")


def _concatenate(a: Any, b: Any) -> Any:
    expect([b], [type(a)])
    return a + b


def _divide(a: Any, b: Any) -> Any:
    if type(a) is int is type(b):
        return scalars.in_range((a - _remainder(a, b)) // b)
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: Any, b: Any) -> Any:
    """It has the sign of `a`."""
    if type(a) is not int or type(b) is not int:
        return float(np.fmod(float(a), float(b)))
    if not b:
        raise UnfitValueError("Division by zero.")
    return abs(a) % abs(b) * (1 if a > 0 else -1)


def _power(a: Any, b: Any) -> float:
    return math.nan if abs(a) == 1 and not math.isfinite(b) else float(np.float64(a) ** np.float64(b))


_ON_VALUES: dict[str, tuple[Callable[[Any, Any], Any], frozenset[type]]] = {
    "+": (_add, frozenset()),
    "-": (lambda a, b: scalars.in_range(a - b), NUMBERS),
    "*": (lambda a, b: scalars.in_range(a * b), NUMBERS),
    "/": (_divide, NUMBERS),
    "%": (_remainder, NUMBERS),
    "^": (_power, NUMBERS),
    "||": (_concatenate, frozenset({str, list})),
    "=~": (lambda text, pattern: scalars.regex(pattern).fullmatch(text) is not None, frozenset({str})),
}
