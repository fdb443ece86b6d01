"""Translates a query, clause by clause, into a plan."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from conceptatlas_graphdb.embedded.cypher import ordering
from conceptatlas_graphdb.embedded.cypher.expressions import expression
from conceptatlas_graphdb.embedded.cypher.frames import (
    Frame,
    Step,
    column_of,
    joined,
    repeated,
    unwound,
    values_of,
)
from conceptatlas_graphdb.embedded.cypher.matching import match
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.projection import ignores_repeats, project
from conceptatlas_graphdb.embedded.cypher.scope import Plan, Scope, Variables
from conceptatlas_graphdb.embedded.cypher.store import NODE_TABLES, RELATIONSHIP_TABLES, TABLES
from conceptatlas_graphdb.embedded.cypher.subqueries import without_repeats

_PROCEDURES = {
    "db.labels": ("label", NODE_TABLES),
    "db.relationshipTypes": ("relationshipType", RELATIONSHIP_TABLES),
}


def translate(union: Tree, scope: Scope) -> Plan:
    """A whole statement."""
    [first, *others] = union.all("query")
    if (
        not others
        and [clause.kind for clause in first.parts] == ["procedure"]
        and not first.parts[0].find("where")
    ):
        return _query(
            replace(first, parts=(*first.parts, Tree("return", (Tree("star"),)))), scope, alone=True
        )
    _check_returns(union, scope)
    return translate_inner(union, scope)


def translate_inner(union: Tree, scope: Scope) -> Plan:
    return _union(union, scope, [_query(query, scope) for query in union.all("query")])


def _check_returns(union: Tree, scope: Scope) -> None:
    for query in union.all("query"):
        if query.parts[-1].kind != "return":
            raise scope.query.error("A query ends with RETURN.", query.end)


def _union(union: Tree, scope: Scope, plans: list[Plan]) -> Plan:
    if len(plans) == 1:
        return plans[0]
    _check_returns(union, scope)
    names = list(plans[0].variables)
    if any(set(plan.variables) != set(names) for plan in plans):
        raise scope.error("All parts of a UNION must return the same columns.", union.parts[1])
    if union.find("union_all") and union.find("union_distinct"):
        raise scope.error("UNION and UNION ALL cannot be mixed.", union.parts[1])

    def run(start: Frame) -> Iterable[Frame]:
        frames = (
            Frame(frame.origin, {name: column_of(values_of(frame.columns[name])) for name in names})
            for plan in plans
            for frame in plan.run(start)
        )
        return frames if union.find("union_all") else ordering.distinct(frames, names)

    return Plan(run, dict.fromkeys(names))


def _query(query: Tree, scope: Scope, needs_names: bool = False, alone: bool = False) -> Plan:
    steps, variables = [], scope.variables
    for at, clause in enumerate(query.parts):
        if clause.kind == "return" and clause is not query.parts[-1]:
            raise scope.error("RETURN must be the last clause. Use WITH.", clause)
        if clause.kind in ("with", "return"):
            step, variables = project(clause, scope, needs_names or clause.kind == "with")
            scope = replace(scope.only(sorted(scope.imported)).plus(variables), imported=scope.imported)
        else:
            if clause.kind == "procedure" and not (alone or clause.find("item")):
                raise scope.error("Inside a query, a procedure needs YIELD.", clause)
            following = next((later for later in query.parts[at:] if later.kind in ("with", "return")), None)
            if clause.kind == "match" and following and ignores_repeats(following):
                clause = without_repeats(clause)
            step, variables = _ADDING[clause.kind](clause, scope)
            scope = scope.plus(variables)
        steps.append(step)

    def run(start: Frame) -> Iterable[Frame]:
        frames: Iterable[Frame] = [start]
        for step in steps:
            frames = step(frames, start)
        return frames

    return Plan(run, variables)


def _match(clause: Tree, scope: Scope) -> tuple[Step, Variables]:
    plan = match(clause, scope)
    if clause.find("optional"):
        return _for_each_row(plan, optional=True), plan.variables
    return lambda frames, _: chain.from_iterable(map(plan.run, frames)), plan.variables


def _for_each_row(plan: Plan, optional: bool) -> Step:
    """Joins each row with what the plan finds for it, and keeps the rows' order."""

    def step(frames: Iterable[Frame], _: Frame) -> Iterator[Frame]:
        for frame in frames:
            found = [
                each.only(plan.variables) for each in plan.run(Frame.starting(len(frame), frame.columns))
            ]
            if optional:
                alone = np.setdiff1d(
                    np.arange(len(frame)), np.concatenate([[-1], *(each.origin for each in found)])
                )
                nulls = {
                    name: repeated(None, len(alone)) if tables is None else np.full(len(alone), -1)
                    for name, tables in plan.variables.items()
                }
                found.append(Frame(alone, nulls))
            if found:
                rows = joined([_uniform(each, plan.variables) for each in found])
                for batch in rows.take(np.argsort(rows.origin, kind="stable")).batches():
                    yield frame.take(batch.origin).plus(batch.columns)

    return step


def _uniform(frame: Frame, variables: Variables) -> Frame:
    """A variable that is not known to be a node or a relationship is held as values, whatever it is."""
    return frame.plus(
        {
            name: column_of(values_of(frame.columns[name]))
            for name, tables in variables.items()
            if tables is None
        }
    )


def _unwind(clause: Tree, scope: Scope) -> tuple[Step, Variables]:
    source, name = expression(clause.parts[0], scope), clause.parts[1].text
    scope.check_new(name, clause.parts[1])
    scope.account.append(f"Unwind into {name}")

    def step(frames: Iterable[Frame], _: Frame) -> Iterator[Frame]:
        for frame in frames:
            lists = [
                value if value is None or type(value) is list else [value]
                for value in values_of(source(frame))
            ]
            for rows, items in unwound(lists):
                yield frame.take(rows).plus({name: items})

    return step, {name: None}


def _call(clause: Tree, scope: Scope) -> tuple[Step, Variables]:
    union = clause.parts[-1]
    _check_returns(union, scope)
    plans = [_query(query, _seen_by(query, clause, scope), needs_names=True) for query in union.all("query")]
    plan = _union(union, scope, plans)
    for name in plan.variables:
        scope.check_new(name, clause)
    return _for_each_row(plan, clause.find("optional") is not None), plan.variables


def _seen_by(query: Tree, call: Tree, scope: Scope) -> Scope:
    """A subquery gets the variables in CALL's brackets or, without those, the ones in its first WITH."""
    first = query.parts[0]
    if imports := call.find("imports"):
        for variable in imports.all("variable"):
            expression(variable, scope)
        names = frozenset(scope.variables) if imports.find("star") else imports.variables()
        return replace(scope.only(sorted(names)), imported=names)
    if first.kind != "with" or not (first.find("star") or first.variables() & set(scope.variables)):
        return scope.only([])
    plain = [item for item in first.all("item") if len(item.parts) == 1]
    if len(plain) + len(first.all("star")) < len(first.parts):
        raise scope.error("The WITH that brings variables into a subquery may only list them.", first)
    return scope.only(scope.variables)


def _procedure(clause: Tree, scope: Scope) -> tuple[Step, Variables]:
    """As UNWIND of the names in use, and a WITH."""
    spelt = scope.query.text[clause.parts[0].start : clause.parts[0].end]
    if spelt not in _PROCEDURES:
        raise scope.error(f"The embedded graph's only procedures are {' and '.join(_PROCEDURES)}.", clause)
    column, tables = _PROCEDURES[spelt]
    name = column
    if item := clause.find("item"):
        if item.parts[0].parts != (Tree("variable", text=column),):
            raise scope.error(f"{spelt}() yields only {column}.", item)
        name = item.parts[-1].text or column
    in_use = dict.fromkeys(TABLES[table].name for table in sorted(tables) if scope.store.size(table))
    names = Tree("list", tuple(Tree("string", text=f"'{each}'") for each in in_use))
    unwind, variables = _unwind(
        Tree("unwind", (names, Tree("variable", text=name, start=clause.start))), scope
    )
    keep, _ = project(
        Tree("with", (Tree("star"), *clause.all("where"))), scope.plus(variables), needs_names=True
    )
    return lambda frames, start: keep(unwind(frames, start), start), variables


_ADDING: dict[str, Callable[[Tree, Scope], tuple[Step, Variables]]] = {
    "match": _match,
    "unwind": _unwind,
    "call": _call,
    "procedure": _procedure,
}
