"""Cypher's functions, but for the aggregates. Each is applied to whole columns."""

import math
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher import scalars
from conceptatlas_graphdb.embedded.cypher.comparing import (
    ELEMENTS,
    NULL,
    NUMBERS,
    Node,
    Path,
    Relationship,
    UnfitValueError,
    equal,
    expect,
)
from conceptatlas_graphdb.embedded.cypher.frames import (
    TABLE_SHIFT,
    Column,
    are_elements,
    column_of,
    elements_of,
    values_of,
)
from conceptatlas_graphdb.embedded.cypher.store import TABLES, Store, names_of

_LONGEST_RANGE = 10_000_000


@dataclass(frozen=True)
class Function:
    # Takes the store, and a column for each argument.
    apply: Callable[..., Column]
    least: int = 1
    most: int = 1


def _on_values(apply: Callable[..., Any], *takes: Iterable[type], optional: int = 0) -> Function:
    """A function of single values of these types. A null argument gives null."""

    def on_columns(_: Store, *columns: Column) -> Column:
        arguments = list(map(values_of, columns))
        types = [expect(values, kinds) for values, kinds in zip(arguments, takes, strict=False)]
        if not any(NULL in found for found in types):
            return column_of(map(apply, *arguments))
        return column_of(None if None in row else apply(*row) for row in zip(*arguments, strict=True))

    return Function(on_columns, len(takes) - optional, len(takes))


def _on_floats(apply: Callable[[float], Any]) -> Function:
    """NumPy's, which give NaN and infinity as Java does, where Python's raise."""
    return _on_values(lambda number: float(apply(float(number))), NUMBERS)


def _count(number: int) -> int:
    if not 0 <= number < 2**31:
        raise UnfitValueError(f"A place or a length in a text cannot be {number}.")
    return number


def _substring(text: str, start: int, length: int | None = None) -> str:
    return text[_count(start) :][: None if length is None else _count(length)]


def _whole(text: str, mark: str) -> str:
    if not mark and max(text, default="") > "\uffff":
        raise UnfitValueError("With an empty text to look for, Neo4j would cut an emoji in two.")
    return text


def _range(_: Store, *columns: Column) -> Column:
    def whole(first: int, last: int, step: int = 1) -> list[int]:
        if not step or {type(first), type(last), type(step)} != {int}:
            raise UnfitValueError("range() takes integers, and a step other than 0.")
        if (last - first) // step >= _LONGEST_RANGE:
            raise MemoryError
        return list(range(first, last + (1 if step > 0 else -1), step))

    return column_of(map(whole, *map(values_of, columns)))


def properties(store: Store, column: Column) -> Column:
    values = column_of(values_of(column))
    expect(values, [dict, *ELEMENTS])
    stored = are_elements(values)
    values[stored] = store.properties(elements_of(values[stored], *ELEMENTS))
    return values


def _labels(_: Store, column: Column) -> Column:
    lists = column_of([*([table.name] for table in TABLES), None])
    return np.asarray(lists[elements_of(column, Node) >> TABLE_SHIFT])


def _null_if(_: Store, a: Column, b: Column) -> Column:
    return column_of(None if equal(x, y) else x for x, y in zip(values_of(a), values_of(b), strict=True))


def item_at(subject: Any, index: Any) -> Any:
    if type(subject) is list and type(index) is int:
        return subject[index] if -len(subject) <= _place(index) < len(subject) else None
    if subject is None or index is None:
        return None
    expect([subject], [list, dict])
    expect([index], [int if type(subject) is list else str])
    return subject.get(index)


def _place(index: int) -> int:
    if not -(2**31) <= index < 2**31:
        raise UnfitValueError(f"A place in a list cannot be {index}.")
    return index


_TEXT, _INTEGER, _LIST, _PATH = [str], [int], [list], [Path]
SLICE = _on_values(lambda items, start, stop: items[_place(start) : _place(stop)], _LIST, _INTEGER, _INTEGER)
NEGATIVE = _on_values(lambda number: scalars.in_range(-number), NUMBERS)
CONSTANTS: dict[str, Callable[[], float]] = {
    "pi": lambda: math.pi,
    "e": lambda: math.e,
    "rand": random.random,
}
FUNCTIONS = {
    "labels": Function(_labels),
    "type": Function(lambda _, column: names_of(elements_of(column, Relationship))),
    "startnode": Function(lambda store, column: store.end(elements_of(column, Relationship), target=False)),
    "endnode": Function(lambda store, column: store.end(elements_of(column, Relationship), target=True)),
    "properties": Function(properties),
    "length": _on_values(lambda path: len(path.relationships), _PATH),
    "nodes": _on_values(lambda path: list(path.nodes), _PATH),
    "relationships": _on_values(lambda path: list(path.relationships), _PATH),
    "nullif": Function(_null_if, 2, 2),
    "tostring": _on_values(scalars.to_string, [str, bool, *NUMBERS]),
    "tointeger": _on_values(scalars.to_integer, [str, bool, *NUMBERS]),
    "tofloat": _on_values(scalars.to_float, [str, *NUMBERS]),
    "toboolean": _on_values(scalars.to_boolean, [str, bool, int]),
    "size": _on_values(len, [str, list]),
    "isempty": _on_values(lambda value: not value, [str, list, dict]),
    "reverse": _on_values(lambda value: value[::-1], [str, list]),
    "head": _on_values(lambda items: items[0] if items else None, _LIST),
    "last": _on_values(lambda items: items[-1] if items else None, _LIST),
    "tail": _on_values(lambda items: items[1:], _LIST),
    "range": Function(_range, 2, 3),
    **dict.fromkeys(["tolower", "lower"], _on_values(str.lower, _TEXT)),
    **dict.fromkeys(["toupper", "upper"], _on_values(str.upper, _TEXT)),
    "trim": _on_values(lambda text: text.strip(scalars.SPACES), _TEXT),
    "ltrim": _on_values(lambda text: text.lstrip(scalars.SPACES), _TEXT),
    "rtrim": _on_values(lambda text: text.rstrip(scalars.SPACES), _TEXT),
    "left": _on_values(lambda text, length: text[: _count(length)], _TEXT, _INTEGER),
    "right": _on_values(lambda text, length: text[max(0, len(text) - _count(length)) :], _TEXT, _INTEGER),
    "substring": _on_values(_substring, _TEXT, _INTEGER, _INTEGER, optional=1),
    "replace": _on_values(lambda text, old, new: _whole(text, old).replace(old, new), _TEXT, _TEXT, _TEXT),
    "split": _on_values(
        lambda text, mark: text.split(mark) if mark else list(_whole(text, mark)) or [""], _TEXT, _TEXT
    ),
    "abs": _on_values(lambda number: scalars.in_range(abs(number)), NUMBERS),
    "sign": _on_values(lambda number: (number > 0) - (number < 0), NUMBERS),
    "isnan": _on_values(math.isnan, NUMBERS),
    "round": _on_values(scalars.rounded, NUMBERS, _INTEGER, optional=1),
    **{name: _on_floats(getattr(np, name)) for name in ("floor", "ceil", "sqrt", "exp", "log", "log10")},
}
# What to write in place of a function that is refused.
ADVICE = {
    **dict.fromkeys(["id", "elementid"], "Its values differ between databases: use the property id."),
    "keys": "Their order differs between databases: write properties(n).",
    "exists": "For a property write IS NOT NULL.",
    "label": "Write type(r), or labels(n)[0].",
    "list_filter": "Write [x IN list WHERE x > 1].",
    "list_transform": "Write [x IN list | x.name].",
}
