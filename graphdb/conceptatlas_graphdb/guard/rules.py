"""Which queries are let through, and how much of a result.

These checks give the clear refusal. The engines back them: the embedded one knows no clause that
writes, and Neo4j is asked in a read session.
"""

import json
import re
from collections.abc import Iterable

from conceptatlas_graphdb.errors import QueryError, QueryLimitError, QueryRefusedError
from conceptatlas_graphdb.graph import Limits, Parameters, Row
from conceptatlas_graphdb.guard.query_text import QueryText

_READING = frozenset({"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"})
_OWNER_READING = _READING | {"LOAD", "SHOW", "CYPHER"}
_WRITING = frozenset({"CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "INSERT"})
_COMMANDS = frozenset(
    {"ALTER", "ATTACH", "BEGIN", "CHECKPOINT", "COMMENT", "COMMIT", "COPY", "DROP", "EXPORT", "GRANT"}
    | {"IMPORT", "INSTALL", "LOAD", "ROLLBACK", "SHOW", "TERMINATE", "UNINSTALL", "UPDATE", "USE"}
    | {"CYPHER", "EXPLAIN", "PROFILE"}
)
# The procedures that only describe the schema.
PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")
# Built-in families of functions. Any other dotted name is a plug-in's, and may do anything.
_NAMESPACES = frozenset({"date", "datetime", "duration", "localdatetime", "localtime", "point", "time"})
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?([eE][0-9]*)?")
_DEEPEST = 40


def check_read_only(text: str, parameters: Parameters) -> QueryText:
    """Let through one statement that changes nothing."""
    query = QueryText(text.encode(errors="replace").decode())
    if not query.tokens:
        raise QueryError("The query is empty. Try: MATCH (t:Topic) RETURN t.name LIMIT 10")
    _check_start(query, 1 if query.asks_for_plan else 0, _OWNER_READING)
    for index, token in enumerate(query.tokens):
        if token.code == ";" and index + 1 < len(query.tokens):
            raise _refusal(query, index + 1, "Send one statement at a time.")
        if token.code in _WRITING and _starts_clause(query, index):
            raise _refusal(query, index, f"Queries only read the graph, and {token.code} would change it.")
        if token.kind == "parameter" and token.name not in parameters:
            raise query.error(f"No value was given for the parameter {token.text}.", token.start)
        # Deep nesting overflows the parsers' stacks.
        if token.depth > _DEEPEST:
            raise _refusal(query, index, f"Brackets nest at most {_DEEPEST} deep.")
    return query


def check_guarded(text: str, parameters: Parameters, limits: Limits) -> QueryText:
    """Let through one statement that changes nothing, and that reads nothing but the graph."""
    if len(text) > limits.query_characters:
        raise QueryRefusedError(f"A query holds at most {limits.query_characters:,} characters.")
    query = check_read_only(text, parameters)
    _check_start(query, 0, _READING)
    for index, token in enumerate(query.tokens):
        if token.code in ("LOAD", "USE") and _starts_clause(query, index):
            raise _refusal(query, index, f"{token.code} is not allowed here: a query reads only the graph.")
        if token.code == "CALL" and query.is_keyword(index):
            _check_procedure(query, index)
        elif token.code == "(" and query.at(index - 1).is_name:
            _check_function(query, index - 1)
        _check_spelling(query, index)
    return query


def _check_start(query: QueryText, index: int, allowed: frozenset[str]) -> None:
    first = query.at(index)
    if first.code in _WRITING:
        raise _refusal(query, index, f"Queries only read the graph, and {first.code} would change it.")
    if first.code in allowed:
        return
    if first.code in _COMMANDS:
        raise _refusal(query, index, f"{first.code} is not allowed here: a query only reads the graph.")
    raise query.error("A query starts with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN.", first.start)


def _starts_clause(query: QueryText, index: int) -> bool:
    """A word such as `set` or `load` may be a variable too, and then no clause can follow it."""
    following = query.at(index + 1)
    if following.code in ("RETURN", "ORDER", "LIMIT", "DESC", "ASC") or following.kind == "end":
        return False
    return query.is_keyword(index) and (following.kind != "symbol" or following.code == "(")


def _check_procedure(query: QueryText, call: int) -> None:
    if query.at(call + 1).code in ("{", "("):
        return
    end = call + 2
    while query.at(end).code == ".":
        end += 2
    name = "".join(token.name for token in query.tokens[call + 1 : end])
    if name.lower() not in map(str.lower, PROCEDURES) or query.at(end).code != "(":
        raise _refusal(query, call, f"Only these procedures may be called here: {', '.join(PROCEDURES)}.")


def _check_function(query: QueryText, last: int) -> None:
    first = last
    while query.at(first - 1).code == "." and query.at(first - 2).is_name:
        first -= 2
    name = "".join(token.name for token in query.tokens[first : last + 1])
    namespace = name.rpartition(".")[0]
    if namespace and namespace.lower() not in _NAMESPACES and query.at(first - 1).code != "CALL":
        raise _refusal(query, first, f"Only built-in functions are allowed here, and {name} is not one.")


def _check_spelling(query: QueryText, index: int) -> None:
    """Refuse the spellings that an engine would split into other tokens than we do."""
    token = query.at(index)
    digits = token.name if token.kind in ("number", "parameter") and token.name[:1].isdigit() else "0"
    if not _NUMBER.fullmatch(digits):
        raise _refusal(query, index, "Write a number in plain digits, with a space after it.")
    # Neo4j decodes \uXXXX before it looks for the end of a string.
    if token.code == "\\" or re.search(r"\\u+00[0-7]", token.text, re.IGNORECASE):
        raise _refusal(query, index, "Write this character itself, or pass the text as a parameter.")


def _refusal(query: QueryText, index: int, message: str) -> QueryError:
    return query.error(message, query.at(index).start, QueryRefusedError)


def take_rows(rows: Iterable[Row], limits: Limits | None) -> tuple[list[Row], bool]:
    """The rows within the limits, and whether there were more."""
    if limits is None:
        return list(rows), False
    taken: list[Row] = []
    size = 0
    for row in rows:
        if len(taken) == limits.rows:
            return taken, True
        size += len(json.dumps(row))
        if size > limits.result_mb * 2**20:
            raise QueryLimitError(
                f"The result is larger than {limits.result_mb} MB. Return less, or add a LIMIT."
            )
        taken.append(row)
    return taken, False


def out_of_time(limits: Limits) -> QueryLimitError:
    return QueryLimitError(
        f"The query was stopped after {limits.seconds:g} s. Narrow it, or bound its paths."
    )


def out_of_memory() -> QueryLimitError:
    return QueryLimitError("The query was stopped: it needs too much memory. Narrow it, or add a LIMIT.")


def too_busy() -> QueryLimitError:
    return QueryLimitError("Other queries are taking all the time that there is. Try again in a moment.")
