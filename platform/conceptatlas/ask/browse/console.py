"""Cypher from a stranger, and what helps to write it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from conceptatlas.errors import InputError
from conceptatlas.store.graph_access import graph_errors
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_graphdb import errors as graphdb
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.schema import EDGE_TYPES, NODE_TYPES, EdgeType, NodeType

DEFAULT_LIMITS = Limits()
_WHOLE_LIMITS = Limits(rows=500_000, result_mb=64)
_FAULTS = {graphdb.QueryRefusedError: "query_refused", graphdb.QueryLimitError: "query_stopped"}


class CypherError(InputError):
    """`code` tells a wrong query from one that was refused or stopped."""

    def __init__(self, cause: graphdb.QueryError) -> None:
        super().__init__(str(cause))
        self.code = _FAULTS.get(type(cause), "query_invalid")
        self.line, self.column = cause.line, cause.column


@dataclass(frozen=True)
class CypherResult:
    """`truncated` says that there were more rows than the limit, and that only the first are here."""

    columns: list[str]
    rows: list[dict[str, Any]]
    truncated: bool
    warnings: list[str]


@dataclass(frozen=True)
class CypherExample:
    title: str
    remark: str
    query: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class GraphSchema:
    nodes: list[NodeType]
    edges: list[EdgeType]
    examples: list[CypherExample]


def graph_schema() -> GraphSchema:
    from conceptatlas_graphdb.examples import examples

    shown = [CypherExample(each.title, each.remark, each.query, dict(each.parameters)) for each in examples()]
    return GraphSchema(list(NODE_TYPES), list(EDGE_TYPES), shown)


def guarded_cypher(
    snapshot: Snapshot, query: str, parameters: Mapping[str, Any], seconds: float, whole: bool = False
) -> CypherResult:
    """A `whole` result has wider limits, and is never cut: past them it is an error."""
    limits = replace(_WHOLE_LIMITS if whole else DEFAULT_LIMITS, seconds=seconds)
    with graph_errors():
        try:
            result = snapshot.graph.guarded(query, parameters, limits)
            if whole and result.truncated:
                raise graphdb.QueryLimitError(
                    f"The result has more than {limits.rows:,} rows. Add a LIMIT, or use `conceptatlas cypher`."
                )
        except graphdb.QueryError as error:
            raise CypherError(error) from error
    return CypherResult(result.columns, result.rows, result.truncated, result.warnings)


def first_rows(whole: CypherResult) -> CypherResult:
    most = DEFAULT_LIMITS.rows
    return replace(whole, rows=whole.rows[:most], truncated=len(whole.rows) > most)
