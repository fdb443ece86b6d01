"""What a stranger's query must pass on Neo4j, beyond `guard.py`.

Neo4j checks its time and memory limits between rows, not inside one expression, and its process cannot be
killed like the embedded back end's. So the expressions that make much work out of no data are refused.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import neo4j

from conceptatlas_graphdb.errors import QueryError, QueryRefusedError
from conceptatlas_graphdb.graph import Parameters
from conceptatlas_graphdb.guard.query_text import QueryText, Token
from conceptatlas_graphdb.guard.rules import PROCEDURES

_LARGEST_BOUND = 100_000
_LOOPING_FUNCTIONS = frozenset({"ALL", "ANY", "NONE", "SINGLE", "REDUCE"})
_DEEPEST_LOOPS = 2


def check_expressions(query: QueryText, parameters: Parameters) -> None:
    for call in query.calls("RANGE"):
        if not all(_is_small(bound, parameters) for bound in query.arguments(call + 1)):
            message = f"Here range() takes only numbers up to {_LARGEST_BOUND:,}, or size(list) - 1."
            raise _refusal(query, call, message)
    for call in query.calls("REDUCE"):
        names = [query.at(index).name for index in query.inside(call + 1) if query.at(index).is_name]
        if names and (names.count(names[0]) > 2 or "replace" in map(str.lower, names)):
            raise _refusal(query, call, "Here reduce() may use its running value once, and not in replace().")
    loops = [query.inside(index) for index in range(len(query.tokens)) if _opens_loop(query, index)]
    for loop in loops:
        nesting = sum(loop.start in outer for outer in loops)
        has_range = any(call in loop for call in query.calls("RANGE"))
        if nesting > _DEEPEST_LOOPS or (nesting > 1 and has_range):
            raise _refusal(query, loop.start, "These loops over lists nest too deep. Use UNWIND.")


def _is_small(bound: list[Token], parameters: Parameters) -> bool:
    """A sum of a few small numbers and sizes of lists that exist already."""
    terms = [
        token for token in bound if token.depth == bound[0].depth and token.code not in ("+", "-", "(", ")")
    ]
    inner = [token for token in bound if token.depth > bound[0].depth]
    if len(terms) > 2 or not all(token.is_name or token.code in (".", "(", ")") for token in inner):
        return False
    if inner and bound[0].code not in ("SIZE", "LENGTH"):
        return False
    for term in terms:
        value = parameters[term.name] if term.kind == "parameter" else term.text
        measured = term is bound[0] and bool(inner)
        digits = str(value).removeprefix("-")
        if not measured and not (digits.isdecimal() and len(digits) < 10 and int(digits) <= _LARGEST_BOUND):
            return False
    return True


def _opens_loop(query: QueryText, index: int) -> bool:
    if query.at(index).code == "[":
        return query.at(index + 1).is_name and query.at(index + 2).code == "IN"
    return query.at(index).code == "(" and query.at(index - 1).name.upper() in _LOOPING_FUNCTIONS


def _refusal(query: QueryText, index: int, message: str) -> QueryError:
    return query.error(message, query.at(index).start, QueryRefusedError)


def check_plan(summary: neo4j.ResultSummary) -> None:
    """The server's own account of the query, from EXPLAIN, must show only reads of the graph."""
    if summary.query_type != "r" or summary.plan is None:
        raise QueryRefusedError("Queries only read the graph, and this one would change something.")
    for operator in _operators(summary.plan):
        kind = operator["operatorType"].partition("@")[0]
        procedure = operator["args"].get("Details", "").partition("(")[0]
        if kind == "LoadCSV" or (kind == "ProcedureCall" and procedure not in PROCEDURES):
            raise QueryRefusedError("A query reads only the graph, and this one would read something else.")


def _operators(plan: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield plan
    for child in plan.get("children", ()):
        yield from _operators(child)
