"""Posted Cypher, and the schema to write it against."""

import json
from typing import Any, Literal

from flask import Response
from pydantic import Field

from conceptatlas.ask.browse import console
from conceptatlas.show.exports.cypher_rows import as_csv
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.errors import RefusalError
from conceptatlas_api.http.inputs import Body, Query
from conceptatlas_api.http.operations import Routes, download

routes = Routes("Cypher")

# A burst of quick queries clears within this time, and slow ones must not keep a thread waiting.
_LONGEST_WAIT_SECONDS = 1.0


class CypherQuery(Query):
    format: Literal["json", "csv"] = "json"
    with_csv: bool = False


class PostedCypher(Body):
    query: str = Field(min_length=1, max_length=console.DEFAULT_LIMITS.query_characters)
    parameters: dict[str, Any] | None = None


@routes("POST", "/cypher", formats=["text/csv"])
def run_cypher(
    context: Context, snapshot: Snapshot, query: CypherQuery, body: PostedCypher
) -> console.CypherResult | Response:
    """Run one Cypher statement that only reads the graph.

    It is stopped at its limits of time and memory. Past the limit of rows a JSON answer is cut, and marked
    `truncated`. CSV is never cut. `with_csv` adds the whole result to a JSON answer, as the text `csv`.
    """
    whole = query.format == "csv" or query.with_csv
    if not context.cypher_turns.acquire(timeout=_LONGEST_WAIT_SECONDS):
        raise RefusalError(429, "rate_limited", "Too many queries are running.", {"Retry-After": "1"})
    try:
        result = console.guarded_cypher(
            snapshot, body.query, body.parameters or {}, context.settings.cypher_seconds, whole
        )
    finally:
        context.cypher_turns.release()
    if query.format == "csv":
        return download(as_csv(result), "text/csv", "result.csv")
    if query.with_csv:
        both = vars(console.first_rows(result)) | {"csv": as_csv(result)}
        return Response(json.dumps(both), mimetype="application/json")
    return result


@routes("GET", "/schema")
def graph_schema() -> console.GraphSchema:
    """The graph's labels, edge types and properties, and example queries."""
    return console.graph_schema()
