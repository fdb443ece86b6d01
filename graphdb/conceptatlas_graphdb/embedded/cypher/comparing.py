"""Cypher's values, and when they are equal, less, in one group or in order. Null is None.

Ask for a value's `type`, never `isinstance`: booleans, nodes and relationships are no integers here.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class Node(int):
    """By its number in `store.py`."""

    __slots__ = ()


class Relationship(int):
    __slots__ = ()


@dataclass(frozen=True)
class Path:
    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


class UnfitValueError(Exception):
    """A value that an operation cannot take. The expression that met it adds the place."""


NULL = type(None)
NUMBERS = frozenset({int, float})
ELEMENTS = frozenset({Node, Relationship})
_ORDERED = frozenset({str, int, float, bool})
_TYPE_NAMES: dict[type, str] = {
    **{str: "text", int: "an integer", float: "a float", bool: "a boolean", list: "a list", dict: "a map"},
    **{Node: "a node", Relationship: "a relationship", Path: "a path", NULL: "null"},
}


def named(*types: type) -> str:
    return " or ".join(sorted(_TYPE_NAMES[kind] for kind in types))


def expect(values: Iterable[Any], types: Iterable[type]) -> set[type]:
    """The values' types, which must be among these or null."""
    found = set(map(type, values))
    if others := found - {NULL, *types}:
        raise UnfitValueError(f"Expected {named(*types)}, and got {named(*others)}.")
    return found


def every(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return False if False in found else None if None in found else True


def some(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return True if True in found else None if None in found else False


def negation(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def equal(a: Any, b: Any) -> bool | None:
    if a is None or b is None:
        return None
    kind = type(a)
    if kind is not type(b):
        return kind in NUMBERS and type(b) in NUMBERS and a == b
    if kind is list:
        return len(a) == len(b) and every(map(equal, a, b))
    if kind is dict:
        return a.keys() == b.keys() and every(equal(a[key], b[key]) for key in a)
    same: bool = a == b
    return same


def difference(a: Any, b: Any) -> float | None:
    """Below zero if a < b, and so on; NaN if either is; None if they cannot be compared."""
    kind = type(a)
    if (kind is type(b) and kind in _ORDERED) or (kind in NUMBERS and type(b) in NUMBERS):
        return -1 if a < b else 1 if a > b else _sign(a) - _sign(b) if a == b else math.nan
    if kind is not type(b) or a is None:
        return None
    if kind is not list:
        raise UnfitValueError(f"Compare a property, and not {named(kind)}, with < or >.")
    for step in map(difference, a, b):
        if step != 0:
            return None if step is None else _without_nan(step)
    return len(a) - len(b)


def group_key(value: Any) -> Any:
    """Equal for the values that DISTINCT takes for one."""
    kind = type(value)
    if kind is str or kind is int or value is None:
        return value
    if kind is float:
        return _without_nan(value)
    if kind is list:
        return list, *map(group_key, value)
    if kind is dict:
        return dict, frozenset((key, group_key(item)) for key, item in value.items())
    return kind, value


def order_key(value: Any) -> tuple[Any, ...]:
    """Maps, lists, text, booleans, numbers, NaN, null."""
    kind = type(value)
    if kind is dict:
        keys = sorted(value)
        return 0, len(keys), tuple(keys), tuple(order_key(value[key]) for key in keys)
    if kind is list:
        return 1, *map(order_key, value)
    if kind is str or kind is bool:
        return 2 + (kind is bool), value
    if kind in NUMBERS:
        return (5,) if math.isnan(value) else (4, value, _sign(value))
    if value is None:
        return (6,)
    raise UnfitValueError(f"The order of {named(kind)} differs between databases. Sort by a property.")


def sorts_plainly(values: list[Any]) -> bool:
    """Whether Python's own order is Cypher's for those that are not null."""
    types = set(map(type, values)) - {NULL}
    if types in ({str}, {int}):
        return True
    return types <= NUMBERS and all(value == value and (value != 0 or _sign(value) > 0) for value in values)


def _sign(value: Any) -> float:
    """For breaking a tie: -0.0 equals 0, and yet is less."""
    return math.copysign(1, value) if type(value) is float and not value else 1


def _without_nan(number: float) -> float:
    if math.isnan(number):
        raise UnfitValueError("NaN cannot be grouped or compared here. Leave it out with isNaN().")
    return number
