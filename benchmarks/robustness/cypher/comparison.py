"""Asks both back ends the same query."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any, Literal

from benchmarks.robustness.cypher.expressions import PARAMETERS
from benchmarks.robustness.cypher.queries import Query
from conceptatlas_graphdb.errors import QueryError, QueryLimitError
from conceptatlas_graphdb.graph import Graph, QueryResult

_MISTYPED = re.compile(r"Type mismatch: expected .* but was (Float|List<Float>)$", re.MULTILINE)


@dataclass(frozen=True)
class Outcome:
    # `refused`: only the embedded graph gave no rows. `wrong`: its rows are not Neo4j's, or Neo4j gave none.
    verdict: Literal[
        "same",
        "same, no rows",
        "both refused",
        "refused",
        "too large for Neo4j",
        "mistyped by Neo4j",
        "wrong",
    ]
    detail: str = ""


def compare(query: Query, embedded: Graph, neo4j: Graph) -> Outcome:
    ours, theirs = _asked(embedded, query), _asked(neo4j, query)
    if isinstance(ours, QueryError):
        if "conceptatlas neo4j start" not in str(ours):
            return Outcome("wrong", f"The refusal shows no way on: {ours}")
        return Outcome("both refused" if isinstance(theirs, QueryError) else "refused", str(ours))
    if isinstance(theirs, QueryLimitError):
        return Outcome("too large for Neo4j")
    # Neo4j 5.26 takes the sum of two lists of unknown items for a list of floats, and rejects using them as text.
    if isinstance(theirs, QueryError) and _MISTYPED.search(str(theirs)) and " + " in query.text:
        return Outcome("mistyped by Neo4j")
    if isinstance(theirs, QueryError):
        return Outcome("wrong", f"Neo4j refuses: {theirs}")
    if (ours.columns, len(ours.rows)) != (theirs.columns, len(theirs.rows)):
        return Outcome(
            "wrong", f"{len(ours.rows)} rows of {ours.columns}, not {len(theirs.rows)} of {theirs.columns}"
        )
    tables = [[list(row.values()) for row in result.rows] for result in (ours, theirs)]
    for got, right in zip(
        *(rows if query.is_ordered else sorted(rows, key=_key) for rows in tables), strict=True
    ):
        if not _is_same(got, right):
            return Outcome("wrong", f"{got}, not {right}")
    return Outcome("same" if ours.rows else "same, no rows")


def _asked(graph: Graph, query: Query) -> QueryResult | QueryError:
    try:
        return graph.cypher(query.text, PARAMETERS)
    except QueryError as error:
        return error


def _key(row: list[Any]) -> str:
    coarse = json.loads(json.dumps(row), parse_float=lambda text: float(f"{float(text):.9g}") + 0.0)
    return json.dumps(coarse, sort_keys=True)


def _is_same(a: Any, b: Any) -> bool:
    """Types count, so 1 is not 1.0. A float may differ in the digits that the order of a sum decides."""
    if type(a) is not type(b):
        return False
    if isinstance(a, list):
        return len(a) == len(b) and all(map(_is_same, a, b))
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_is_same(a[key], b[key]) for key in a)
    return math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-11) if isinstance(a, float) else bool(a == b)
