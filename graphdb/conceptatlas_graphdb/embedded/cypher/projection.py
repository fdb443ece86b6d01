"""WITH and RETURN: their items, and the grouping that an aggregate among them brings."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from conceptatlas_graphdb.embedded.cypher import ordering
from conceptatlas_graphdb.embedded.cypher.aggregates import PERCENTILES, Aggregate, is_aggregate
from conceptatlas_graphdb.embedded.cypher.comparing import NUMBERS
from conceptatlas_graphdb.embedded.cypher.expressions import (
    RANDOM,
    condition,
    constant,
    expression,
    tables_of,
)
from conceptatlas_graphdb.embedded.cypher.frames import Expression, Frame, Groups, Step, joined
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.scope import Scope, Variables
from conceptatlas_graphdb.embedded.cypher.subqueries import HIDDEN

Items = Mapping[str, Tree]


def project(clause: Tree, scope: Scope, needs_names: bool) -> tuple[Step, Variables]:
    items = _items(clause, scope, needs_names)
    variables = {name: tables_of(tree, scope) for name, tree in items.items()}
    for tree in [*items.values(), *(key.parts[0] for order in clause.all("order") for key in order.parts)]:
        _check_subqueries(tree, scope)
    is_grouped = any(_aggregates(tree) for tree in items.values())
    is_distinct = clause.find("distinct") is not None
    compute = _grouped(items, scope) if is_grouped else _row_by_row(items, scope)

    # ORDER BY and WHERE see the items, and also what came before unless rows have been merged.
    after = scope
    if is_grouped or is_distinct:
        after = replace(scope.only(scope.imported), lost=frozenset(scope.variables))
    after = replace(after.plus(variables), computed=_reusable(clause, items, scope))
    keys = [
        (expression(key.parts[0], after), key.kind == "descending")
        for order in clause.all("order")
        for key in order.parts
    ]
    skipped = _row_count(clause.find("skip"), scope) or 0
    limit = _row_count(clause.find("limit"), scope)
    wanted = math.inf if limit is None else skipped + limit
    conditions = [condition(where.parts[0], after) for where in clause.all("where")]
    scope.account.append(
        f"{'Group into' if is_grouped else 'Compute'} {', '.join(items).replace(HIDDEN, '')}"
    )

    def step(frames: Iterable[Frame], start: Frame) -> Iterator[Frame]:
        frames = compute(frames, start)
        if is_distinct:
            frames = ordering.distinct(frames, items)
        if keys:
            frames = ordering.in_order(frames, keys, wanted)
        if skipped or limit is not None:
            frames = ordering.paged(frames, len(start), skipped, wanted)
        for frame in frames:
            for holds in conditions:
                frame = frame.take(holds(frame).astype(bool))
            if len(frame):
                yield frame.only([*items, *scope.imported])

    return step, variables


def ignores_repeats(clause: Tree) -> bool:
    """Whether it gives the same rows if some that it gets come twice."""
    calls = [call for item in clause.all("item") for call in _aggregates(item)]
    if not calls:
        return clause.find("distinct") is not None
    return all(
        call.find("distinct") or (call.parts and call.parts[0].text in ("min", "max")) for call in calls
    )


def _items(clause: Tree, scope: Scope, needs_names: bool) -> Items:
    items = {}
    if star := clause.find("star"):
        items = {name: Tree("variable", text=name) for name in sorted(scope.variables)}
        if clause.kind == "return" and (not items or scope.imported):
            raise scope.error("Here RETURN * has no variables to return.", star)
    for item in clause.all("item"):
        written, [tree] = item.parts[0], item.parts[0].parts
        if alias := item.find("variable"):
            name = alias.text
        elif tree.kind == "variable":
            name = tree.text
        elif tree.kind == "projected":
            name = tree.parts[0].text
        elif needs_names:
            raise scope.error("Name this with AS.", written)
        else:
            name = scope.query.text[written.start : written.end]
        if name in items:
            raise scope.error(f"Two columns are named {name}. Rename one with AS.", written)
        if name in scope.imported and tree != Tree("variable", text=name):
            raise scope.error(f"{name} belongs to the outer query. Choose another name.", written)
        items[name] = tree
    return items


def _check_subqueries(item: Tree, scope: Scope) -> None:
    """Neo4j takes an aggregate in such a subquery for the item's own."""
    for tree in () if item.kind == "subquery" else item.walk():
        if tree.kind == "subquery" and any(map(is_aggregate, tree.walk())):
            raise scope.error(
                "A subquery that aggregates must be an item by itself. Take it in a WITH first.", tree
            )


def _reusable(clause: Tree, items: Items, scope: Scope) -> dict[Tree, str]:
    """An item that ORDER BY or WHERE repeats stands for its column."""
    computed = {
        tree: name for name, tree in items.items() if not (tree.kind == "variable" and tree.text in items)
    }
    renamed = {
        name
        for name, tree in items.items()
        if name in scope.variables and tree != Tree("variable", text=name)
    }
    for part in clause.all("order", "where"):
        for tree in part.walk():
            if tree in computed and tree.variables() & renamed:
                raise scope.error(
                    "This could mean a variable before or after its renaming. Use the column's name.", tree
                )
    return computed


def _row_count(tree: Tree | None, scope: Scope) -> int | None:
    if tree is None:
        return None
    count = constant(tree.parts[0], scope)
    if type(count) is not int or count < 0:
        raise scope.error(f"{tree.kind.upper()} takes an integer that is not negative.", tree)
    return count


def _row_by_row(items: Items, scope: Scope) -> Step:
    columns = {name: expression(tree, scope) for name, tree in items.items()}
    return lambda frames, _: (
        frame.plus({name: each(frame) for name, each in columns.items()}) for frame in frames
    )


def _aggregates(tree: Tree) -> list[Tree]:
    if is_aggregate(tree):
        return [tree]
    return [] if tree.kind == "subquery" else [found for part in tree.parts for found in _aggregates(part)]


def _grouped(items: Items, scope: Scope) -> Step:
    plain = {name: tree for name, tree in items.items() if not _aggregates(tree)}
    calls = {call: f"{HIDDEN}{call.start}" for tree in items.values() for call in _aggregates(tree)}
    keys = {f"{HIDDEN}item {name}": expression(tree, scope) for name, tree in plain.items()}
    arguments = {name: _argument(call, scope) for call, name in calls.items()}

    # Beside an aggregate, an item may use only the keys that are a variable or a variable's property.
    usable = {
        tree: f"{HIDDEN}item {name}"
        for name, tree in plain.items()
        if tree.kind == "variable" or (tree.kind == "property" and tree.parts[0].kind == "variable")
    }
    kept = {tree.text: column for tree, column in usable.items() if tree.kind == "variable"}
    merged = replace(scope.only(kept), computed=usable | calls, lost=frozenset(scope.variables))
    results = {name: expression(tree, merged) for name, tree in items.items() if name not in plain}

    def step(frames: Iterable[Frame], start: Frame) -> Iterator[Frame]:
        aggregates = {name: Aggregate(*how) for name, (_, how) in arguments.items()}
        groups = Groups()
        # Without keys there is a row for each start, even if nothing matched.
        firsts = [] if keys else [start.only([])]
        for frame in frames:
            numbers = frame.origin
            if keys:
                found = Frame(frame.origin, {name: key(frame) for name, key in keys.items()})
                origins = [frame.origin] if len(start) > 1 else []
                numbers, first = groups.add(*origins, *found.columns.values())
                firsts.append(found.take(first))
            for name, (argument, _) in arguments.items():
                aggregates[name].add(numbers, argument(frame))
        if not firsts:
            return
        rows = joined(firsts)
        rows = rows.plus({name: aggregate.results(len(rows)) for name, aggregate in aggregates.items()})
        for frame in rows.plus({name: rows.columns[column] for name, column in kept.items()}).batches():
            columns = {name: frame.columns[f"{HIDDEN}item {name}"] for name in plain}
            columns |= {name: result(frame) for name, result in results.items()}
            yield start.only(scope.imported).take(frame.origin).plus(columns)

    return step


def _argument(call: Tree, scope: Scope) -> tuple[Expression, tuple[str, bool, float]]:
    """What an aggregate is taken of, and how."""
    if call.kind == "count_all":
        return lambda frame: np.zeros(len(frame), np.int64), ("count", False, 0)
    name, *arguments = (part for part in call.parts if part.kind != "distinct")
    if len(arguments) != 1 + (name.text in PERCENTILES):
        raise scope.error(f"This aggregate does not take {len(arguments)} arguments.", call)
    if any(is_aggregate(tree) or tree == RANDOM for tree in arguments[0].walk()):
        raise scope.error("An aggregate cannot hold another, or rand().", call)
    share = constant(arguments[1], scope) if name.text in PERCENTILES else 0
    if type(share) not in NUMBERS or not 0 <= share <= 1:
        raise scope.error("A percentile is a number from 0 to 1.", arguments[1])
    return expression(arguments[0], scope), (name.text, call.find("distinct") is not None, share)
