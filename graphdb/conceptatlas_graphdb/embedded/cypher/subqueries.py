"""The expressions that hold a pattern or a query. Each runs once for a whole batch of rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from conceptatlas_graphdb.embedded.cypher.frames import Column, Expression, Frame, column_of, gathered
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.scope import Scope

# No name of a user's holds a character that UTF-8 cannot.
HIDDEN = "\ud800"


def without_repeats(match: Tree) -> Tree:
    return replace(match, parts=(Tree("distinct"), *match.parts))


def _asked(wanted: str, union: Tree, tree: Tree, scope: Scope) -> Expression:
    mentioned = tree.variables()
    if lost := mentioned & scope.lost - set(scope.variables):
        raise scope.error(
            f"With DISTINCT or an aggregate, {min(lost)} can be used only as it is returned.", tree
        )
    names = mentioned & set(scope.variables)
    [query, *others] = union.parts
    if wanted == "exists" and not others and query.all("match") == list(query.parts):
        union = Tree("union", (Tree("query", tuple(map(without_repeats, query.parts))),))
    plan = scope.subquery(union, replace(scope.only(sorted(names)), imported=names))
    ends_in_return = all(query.parts[-1].kind == "return" for query in union.all("query"))
    if wanted == "collect" and not (ends_in_return and len(plan.variables) == 1):
        raise scope.error("COLLECT { } must RETURN one column.", tree)

    def evaluate(frame: Frame) -> Column:
        batches = plan.run(Frame.starting(len(frame), frame.only(names).columns)) if len(frame) else ()
        if wanted == "collect":
            [name] = plan.variables
            return column_of(gathered(((each.origin, each.columns[name]) for each in batches), len(frame)))
        counts = np.zeros(len(frame), np.int64)
        for batch in batches:
            counts += np.bincount(batch.origin, minlength=len(frame))
            if wanted == "exists" and counts.all():
                break
        return (counts if wanted == "count" else counts > 0).astype(object)

    return evaluate


def _matching(parts: tuple[Tree, ...], returned: Tree | None = None) -> Tree:
    clauses = [Tree("match", parts)]
    if returned:
        item = Tree("item", (Tree("written", (returned,)), Tree("variable", text=f"item{HIDDEN}")))
        clauses.append(Tree("return", (item,)))
    return Tree("union", (Tree("query", tuple(clauses)),))


def _subquery(tree: Tree, scope: Scope) -> Expression:
    wanted, body = tree.parts
    return _asked(wanted.text, body if body.kind == "union" else _matching(body.parts), tree, scope)


def _check_declares_nothing(tree: Tree, scope: Scope) -> None:
    for part in tree.parts:
        if where := part.find("where"):
            raise scope.error("A bare pattern takes no WHERE. Write EXISTS { ... }.", where)
        if (variable := part.find("variable")) and variable.text not in scope.variables:
            advice = "Only MATCH, or a subquery such as EXISTS { }, can bring in a variable."
            raise scope.error(f"The variable {variable.text} is not defined. {advice}", variable)


def pattern_test(tree: Tree, scope: Scope) -> Expression:
    _check_declares_nothing(tree.parts[0], scope)
    return _asked("exists", _matching((Tree("pattern", tree.parts),)), tree, scope)


def _misplaced_pattern(tree: Tree, scope: Scope) -> Expression:
    raise scope.error(
        "A bare pattern can only be a condition. To count its matches write COUNT { ... }.", tree
    )


def _pattern_list(tree: Tree, scope: Scope) -> Expression:
    *parts, returned = tree.parts
    pattern = Tree("pattern", tuple(part for part in parts if part.kind != "where"))
    return _asked("collect", _matching((pattern, *tree.all("where")), returned), tree, scope)


def _shortest(tree: Tree, scope: Scope) -> Expression:
    _check_declares_nothing(tree, scope)
    if not all(node.parts and node.parts == (node.find("variable"),) for node in tree.all("node")):
        raise scope.error("Here shortestPath() takes two nodes that were matched before.", tree)
    path = Tree("variable", text=f"path{HIDDEN}")
    paths = _asked("collect", _matching((Tree("pattern", (path, tree)),), path), tree, scope)
    return lambda frame: column_of(found[0] if found else None for found in paths(frame))


SUBQUERIES: dict[str, Callable[[Tree, Scope], Expression]] = {
    "subquery": _subquery,
    "pattern_test": _misplaced_pattern,
    "pattern_list": _pattern_list,
    "shortest": _shortest,
}
