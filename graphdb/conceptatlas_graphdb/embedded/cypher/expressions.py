"""Translates an expression into a function from a batch of rows to a column."""

import datetime
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher import functions, scalars
from conceptatlas_graphdb.embedded.cypher.aggregates import is_aggregate
from conceptatlas_graphdb.embedded.cypher.comparing import (
    ELEMENTS,
    NUMBERS,
    UnfitValueError,
    every,
    expect,
    negation,
    some,
)
from conceptatlas_graphdb.embedded.cypher.frames import (
    Column,
    Expression,
    Frame,
    are_elements,
    column_of,
    elements_of,
    gathered,
    is_null,
    repeated,
    unwound,
    values_of,
)
from conceptatlas_graphdb.embedded.cypher.operators import COMPARISONS, operate
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.scope import Scope
from conceptatlas_graphdb.embedded.cypher.store import NODE_TABLES, RELATIONSHIP_TABLES, Tables, within
from conceptatlas_graphdb.embedded.cypher.subqueries import SUBQUERIES, pattern_test
from conceptatlas_graphdb.schema import NODE_TYPES

_LISTS = frozenset(field.name for node in NODE_TYPES for field in node.properties if field.kind == "strings")
RANDOM = Tree("function_name", text="rand")
_TODAY = Tree("function", (Tree("function_name", text="date"),))
_QUANTIFIERS: dict[str, Callable[[list[bool | None]], bool | None]] = {
    "all": every,
    "any": some,
    "none": lambda truths: negation(some(truths)),
    "single": lambda truths: False if truths.count(True) > 1 else None if None in truths else True in truths,
}


def expression(tree: Tree, scope: Scope) -> Expression:
    if name := scope.computed.get(tree):
        return lambda frame: frame.columns[name]
    if is_aggregate(tree):
        raise scope.error(
            "An aggregate belongs in the items of WITH or RETURN, and not inside another.", tree
        )
    try:
        evaluate = _FORMS[tree.kind](tree, scope)
    except UnfitValueError as error:
        raise scope.error(str(error), tree) from None

    def placed(frame: Frame) -> Column:
        try:
            return evaluate(frame)
        except UnfitValueError as error:
            raise scope.error(str(error), tree) from None

    return placed


def condition(tree: Tree, scope: Scope) -> Expression:
    """True, false or null. Only here may a pattern stand for whether it matches."""
    evaluate = pattern_test(tree, scope) if tree.kind == "pattern_test" else expression(tree, scope)

    def checked(frame: Frame) -> Column:
        truths = values_of(evaluate(frame))
        try:
            expect(truths, [bool])
        except UnfitValueError as error:
            raise scope.error(str(error), tree) from None
        return column_of(truths)

    return checked


def constant(tree: Tree, scope: Scope) -> Any:
    return values_of(expression(tree, scope.only([]))(Frame.starting(1, {})))[0]


def tables_of(tree: Tree, scope: Scope) -> Tables | None:
    return scope.variables.get(tree.text) if tree.kind == "variable" else None


def _literal(tree: Tree, scope: Scope) -> Expression:
    value: Any
    if tree.kind == "parameter":
        value = scope.parameters[tree.text]
    elif tree.kind == "string":
        value = scalars.unescaped(tree.text)
    elif tree.kind == "constant":
        value = {"true": True, "false": False, "null": None}[tree.text]
    elif math.isinf(
        value := scalars.in_range(int(tree.text)) if tree.kind == "integer" else float(tree.text)
    ):
        raise UnfitValueError("This number is too large.")
    return lambda frame: repeated(value, len(frame))


def _variable(tree: Tree, scope: Scope) -> Expression:
    if tree.text in scope.variables:
        return lambda frame: frame.columns[tree.text]
    if tree.text in scope.lost:
        raise UnfitValueError(
            f"With DISTINCT or an aggregate, {tree.text} can be used only as it is returned."
        )
    raise UnfitValueError(f"The variable {tree.text} is not defined.")


def _list(tree: Tree, scope: Scope) -> Expression:
    items = [expression(part, scope) for part in tree.parts]
    if all(part.kind in ("string", "integer") for part in tree.parts):
        shared = [constant(part, scope) for part in tree.parts]
        return lambda frame: repeated(shared, len(frame))
    return lambda frame: column_of(map(list, zip(*(values_of(item(frame)) for item in items), strict=True)))


def _map(tree: Tree, scope: Scope) -> Expression:
    keys = [entry.parts[0].text for entry in tree.parts]
    values = _list(Tree("list", tuple(entry.parts[1] for entry in tree.parts)), scope)
    return lambda frame: column_of(dict(zip(keys, row, strict=True)) for row in values(frame))


def _projected(tree: Tree, scope: Scope) -> Expression:
    """n {.name, .*, other, key: value}"""
    owner, *selectors = tree.parts
    entries = [
        each
        if each.kind == "entry"
        else Tree(
            "entry",
            (each, Tree("property", (owner, each), start=each.start) if each.kind == "name" else each),
        )
        for each in selectors
        if each.kind != "star"
    ]
    subject, chosen = expression(owner, scope), _map(Tree("map", tuple(entries)), scope)

    def evaluate(frame: Frame) -> Column:
        owners = subject(frame)
        expect(values_of(owners), [dict, *ELEMENTS])
        maps = repeated(None, len(frame))
        rows = np.flatnonzero(~is_null(owners))
        rest = (
            functions.properties(scope.store, owners[rows]) if tree.find("star") else repeated({}, len(rows))
        )
        maps[rows] = column_of(map(dict.__or__, rest, chosen(frame.take(rows))))
        return maps

    return evaluate


def _property(tree: Tree, scope: Scope) -> Expression:
    if tree.parts == (_TODAY, Tree("name", text="year")):
        return _literal(Tree("integer", text=str(datetime.datetime.now(datetime.UTC).year)), scope)
    subject, name = expression(tree.parts[0], scope), tree.parts[1].text
    scope.check_property(tree.parts[1], tables_of(tree.parts[0], scope))

    def evaluate(frame: Frame) -> Column:
        owners = subject(frame)
        if owners.dtype != object:
            return scope.store.property(owners, name)
        expect(owners, [dict, *ELEMENTS])
        stored = are_elements(owners)
        values = column_of(owner.get(name) if type(owner) is dict else None for owner in owners)
        values[stored] = scope.store.property(elements_of(owners[stored], *ELEMENTS), name)
        return values

    return evaluate


def _index(tree: Tree, scope: Scope) -> Expression:
    subject, index = (expression(part, scope) for part in tree.parts)

    def evaluate(frame: Frame) -> Column:
        owners = column_of(values_of(subject(frame)))
        stored = are_elements(owners)
        owners[stored] = functions.properties(scope.store, owners[stored])
        return column_of(map(functions.item_at, owners, values_of(index(frame))))

    return evaluate


def _slice(tree: Tree, scope: Scope) -> Expression:
    subject, *given = tree.parts
    bounds = {"from": Tree("integer", text="0"), "to": Tree("integer", text=str(2**31 - 1))}
    if not given:
        raise UnfitValueError("A slice needs a start or an end.")
    bounds |= {bound.kind: bound.parts[0] for bound in given}
    return _applied(functions.SLICE, [subject, *bounds.values()], scope)


def _applied(function: functions.Function, trees: Iterable[Tree], scope: Scope) -> Expression:
    arguments = [expression(tree, scope) for tree in trees]
    return lambda frame: function.apply(scope.store, *(argument(frame) for argument in arguments))


def _function(tree: Tree, scope: Scope) -> Expression:
    name, arguments = tree.parts[0].text, tree.parts[1:]
    spelt = scope.query.text[tree.start : tree.parts[0].end]
    if tree.find("distinct"):
        raise UnfitValueError(f"{spelt}() takes no DISTINCT.")
    if name == "exists" and [argument.kind for argument in arguments] == ["pattern_test"]:
        return condition(arguments[0], scope)
    if (
        name == "reverse"
        and arguments
        and arguments[0].kind == "property"
        and arguments[0].parts[1].text in _LISTS
    ):
        raise UnfitValueError("Neo4j cannot reverse a stored list. Write reverse([x IN list | x]).")
    if name == "coalesce" and arguments:
        return _coalesce([expression(argument, scope) for argument in arguments])
    if name in functions.CONSTANTS and not arguments:
        return lambda frame: column_of(functions.CONSTANTS[name]() for _ in range(len(frame)))
    if (function := functions.FUNCTIONS.get(name)) is None:
        raise UnfitValueError(
            f"The embedded graph has no {spelt}(). {functions.ADVICE.get(name, '')}".strip()
        )
    if not function.least <= len(arguments) <= function.most:
        raise UnfitValueError(f"Here {spelt}() does not take {len(arguments)} arguments.")
    return _applied(function, arguments, scope)


def _coalesce(choices: list[Expression]) -> Expression:
    def evaluate(frame: Frame) -> Column:
        values = repeated(None, len(frame))
        for choice in choices:
            rows = np.flatnonzero(is_null(values))
            values[rows] = column_of(values_of(choice(frame.take(rows))))
        return values

    return evaluate


def _operation(tree: Tree, scope: Scope) -> Expression:
    left, right = (expression(part, scope) for part in tree.parts)
    # Neo4j compares these as a node's degree, and then fails on text and cuts a float short.
    has_degree = tree.text in COMPARISONS and any(map(_counts_matches, tree.parts))

    def evaluate(frame: Frame) -> Column:
        sides = left(frame), right(frame)
        values = operate(tree.text, *sides)
        if has_degree:
            whole = (functions.FUNCTIONS["tointeger"].apply(scope.store, side) for side in sides)
            expect((value for side in sides for value in values_of(side)), NUMBERS)
            if (operate(tree.text, *whole) != values).any():
                raise UnfitValueError(
                    "Compare a count of matches with an integer, or take it in a WITH first."
                )
        return values

    return evaluate


def _counts_matches(tree: Tree) -> bool:
    first = tree.parts[0].text if tree.parts else ""
    return (tree.kind, first) == ("subquery", "count") or (
        first == "size" and tree.find("pattern_list") is not None
    )


def _comparison(tree: Tree, scope: Scope) -> Expression:
    """a < b <= c is a < b AND b <= c."""
    parts = tree.parts
    links = [
        Tree("operation", (parts[at - 1], parts[at + 1]), parts[at].text, parts[at].start)
        for at in range(1, len(parts), 2)
    ]
    return _operation(links[0], scope) if len(links) == 1 else _junction(Tree("and", tuple(links)), scope)


def _junction(tree: Tree, scope: Scope) -> Expression:
    """AND and OR ask each part only for the rows that are still open."""
    parts, deciding = [condition(part, scope) for part in tree.parts], tree.kind == "or"

    def evaluate(frame: Frame) -> Column:
        truths, rows = repeated(not deciding, len(frame)), np.arange(len(frame))
        for part in parts:
            found = part(frame.take(rows))
            truths[rows[is_null(found)]] = None
            truths[rows[found == deciding]] = deciding
            rows = rows[found != deciding]
        return truths

    return evaluate


def _xor(tree: Tree, scope: Scope) -> Expression:
    parts = [condition(part, scope) for part in tree.parts]
    return lambda frame: column_of(
        None if None in row else sum(row) % 2 == 1
        for row in zip(*(part(frame) for part in parts), strict=True)
    )


def _not(tree: Tree, scope: Scope) -> Expression:
    truths = condition(tree.parts[0], scope)
    return lambda frame: column_of(map(negation, truths(frame)))


def _null_test(tree: Tree, scope: Scope) -> Expression:
    subject = expression(tree.parts[0], scope)
    return lambda frame: (is_null(subject(frame)) == (tree.kind == "is_null")).astype(object)


def _label_test(tree: Tree, scope: Scope) -> Expression:
    subject, test = expression(tree.parts[0], scope), tree.parts[1]
    tables = scope.labelled(
        test, NODE_TABLES if test.kind == "every_label" else NODE_TABLES | RELATIONSHIP_TABLES
    )

    def evaluate(frame: Frame) -> Column:
        elements = elements_of(subject(frame), *ELEMENTS)
        truths = within(elements, tables).astype(object)
        truths[elements < 0] = None
        return truths

    return evaluate


def _case(tree: Tree, scope: Scope) -> Expression:
    branches = []
    for when in tree.all("when"):
        test, result = when.parts
        if subject := tree.find("subject"):
            test = Tree("operation", (subject.parts[0], test), "=", test.start)
        branches.append((condition(test, scope), expression(result, scope)))
    for otherwise in tree.all("else"):
        branches.append((lambda frame: repeated(True, len(frame)), expression(otherwise.parts[0], scope)))

    def evaluate(frame: Frame) -> Column:
        values, rows = repeated(None, len(frame)), np.arange(len(frame))
        for holds, value in branches:
            met = holds(frame.take(rows)).astype(bool)
            values[rows[met]] = column_of(values_of(value(frame.take(rows[met]))))
            rows = rows[~met]
        return values

    return evaluate


def _loop(
    variable: Tree, items: Tree, scope: Scope, body: Callable[[Frame], tuple[Column, Column]]
) -> Expression:
    """For each row a list of what `body` makes of its list's items, all of which it gets at once."""
    source = expression(items, scope)

    def evaluate(frame: Frame) -> Column:
        lists = values_of(source(frame))
        expect(lists, [list])
        outer = Frame.starting(len(frame), frame.columns)
        batches = (body(outer.take(rows).plus({variable.text: found})) for rows, found in unwound(lists))
        made = gathered(batches, len(frame))
        return column_of(None if given is None else each for given, each in zip(lists, made, strict=True))

    return evaluate


def _inside(scope: Scope, body: Iterable[Tree], *variables: Tree) -> Scope:
    """The scope of a loop's body."""
    if any(is_aggregate(tree) for part in body for tree in part.walk()):
        raise UnfitValueError("An aggregate cannot stand in a loop over a list.")
    names = {variable.text for variable in variables}
    computed = {tree: name for tree, name in scope.computed.items() if name not in names}
    return replace(scope, computed=computed).plus(dict.fromkeys(names))


def _comprehension(tree: Tree, scope: Scope) -> Expression:
    variable, items, *rest = tree.parts
    inner, given = _inside(scope, rest, variable), {part.kind: part.parts[0] for part in rest}
    holds = condition(given["where"], inner) if "where" in given else None
    value = expression(given.get("each", variable), inner)

    def body(frame: Frame) -> tuple[Column, Column]:
        kept = frame.take(holds(frame).astype(bool)) if holds else frame
        return kept.origin, value(kept)

    return _loop(variable, items, scope, body)


def _quantifier(tree: Tree, scope: Scope) -> Expression:
    how_many, variable, items, where = tree.parts
    holds, decide = condition(where.parts[0], _inside(scope, [where], variable)), _QUANTIFIERS[how_many.text]
    truths = _loop(variable, items, scope, lambda frame: (frame.origin, holds(frame)))
    return lambda frame: column_of(None if each is None else decide(each) for each in truths(frame))


def _reduce(tree: Tree, scope: Scope) -> Expression:
    total, first, variable, items, step = tree.parts
    if total == variable:
        raise UnfitValueError("reduce() needs two different variables.")
    start, source = expression(first, scope), expression(items, scope)
    following = expression(step, _inside(scope, [step], total, variable))

    def places(lists: list[Any]) -> Iterator[tuple[Column, Column]]:
        lengths = np.fromiter((len(each or ()) for each in lists), np.int64)
        for place in range(lengths.max(initial=0)):
            rows = np.flatnonzero(lengths > place)
            yield rows, column_of(lists[row][place] for row in rows.tolist())

    def evaluate(frame: Frame) -> Column:
        lists, totals = values_of(source(frame)), column_of(values_of(start(frame)))
        expect(lists, [list])
        for rows, found in places(lists):
            inner = frame.take(rows).plus({total.text: totals[rows], variable.text: found})
            totals[rows] = column_of(values_of(following(inner)))
        totals[is_null(column_of(lists))] = None
        return totals

    return evaluate


_FORMS: dict[str, Callable[[Tree, Scope], Expression]] = {
    **dict.fromkeys(["integer", "float", "string", "constant", "parameter"], _literal),
    **dict.fromkeys(["and", "or"], _junction),
    **dict.fromkeys(["is_null", "is_not_null"], _null_test),
    **SUBQUERIES,
    "variable": _variable,
    "list": _list,
    "map": _map,
    "projected": _projected,
    "property": _property,
    "index": _index,
    "slice": _slice,
    "function": _function,
    "negative": lambda tree, scope: _applied(functions.NEGATIVE, tree.parts, scope),
    "operation": _operation,
    "comparison": _comparison,
    "xor": _xor,
    "not": _not,
    "labels": _label_test,
    "case": _case,
    "comprehension": _comprehension,
    "quantifier": _quantifier,
    "reduce": _reduce,
}
