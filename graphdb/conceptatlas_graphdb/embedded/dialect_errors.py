"""Explains a query that the embedded back end rejects. Users type Neo4j's Cypher, which is never rewritten:
a form that fails is answered with the spelling that works.
"""

import re

from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.guard import near_names
from conceptatlas_graphdb.guard.query_text import QueryText

_FUNCTIONS = {
    "TYPE": "label(r)",
    "TOSTRING": "to_string(x)",
    "TOINTEGER": "to_int64(x)",
    "TOFLOAT": "to_double(x), or 1.0 * x",
    "TOBOOLEAN": "to_bool(x)",
    "SPLIT": "string_split(text, ',')",
    "HEAD": "list[1]",
    "LAST": "list[-1]",
    "TAIL": "list[2..]",
    "ISEMPTY": "size(x) = 0",
    "REDUCE": "list_reduce(list, (a, b) -> a + b)",
    "RAND": "random()",
    "EXP": "pow(2.718281828459045, x)",
    "STDEV": "sqrt(avg(x * x) - avg(x) * avg(x)), for the whole population",
    "STARTNODE": "start_node(r)",
    "ENDNODE": "end_node(r)",
    "ELEMENTID": "n.id",
}
_SHORTEST = "For a shortest path write: MATCH p = (a)-[:DEPENDS_ON* SHORTEST 1..10]->(b), or ALL SHORTEST."

# Neo4j's syntax as patterns over a query's outline, where `w` is any name that is not a keyword here.
_KEYWORDS = frozenset(
    {"SHORTESTPATH", "ALLSHORTESTPATHS", "SHORTEST", "CALL", "COUNT", "COLLECT", "EXISTS", "IN", "WHERE"}
    | {"AND", "OR", "NOT", "RETURN", "WITH", "MATCH"}
)
_SYNTAX = (
    (r"(ALLSHORTESTPATHS|SHORTESTPATH) \(|= (w )?SHORTEST", _SHORTEST),
    (r"CALL (\{|\()", "There is no CALL { } subquery. Use WITH and OPTIONAL MATCH, or COUNT { MATCH ... }."),
    (r"CALL w \.", "For the schema write: CALL show_tables() RETURN *."),
    (r"(COUNT|EXISTS) \{ \(", "Put MATCH before the pattern: COUNT { MATCH (a)-->(b) }, and so for EXISTS."),
    (r"EXISTS \(", "Write EXISTS { MATCH (a)-->(b) } for a pattern, and IS NOT NULL for a property."),
    (r"COLLECT \{|\[ \( [^|]* (-|>) \( [^|]*\|", "Use OPTIONAL MATCH and collect() for a list of matches."),
    (
        r"\[ w IN ",
        "There is no list comprehension. Write list_transform(list, x -> x.name) or "
        "list_filter(list, x -> x > 1).",
    ),
    (r"w \{ \. ", "There is no map projection. Write {id: n.id, name: n.name}, or properties(n)."),
    (r"(WHERE|AND|OR|NOT) w : w", "To test a label write: label(n) = 'Topic'."),
    (r"[(\[] w( : w)? WHERE", "Put WHERE after the pattern, not inside it."),
    (r"(- >|\] -) (\{|\+|\* \()", "For a repeated edge write: -[:DEPENDS_ON*1..3]->."),
)

# The engine's own messages, and what to say instead.
_MESSAGES = (
    ("Function ROUND", "ROUND", "round() needs its digits: round(x, 0)."),
    (
        "Function SUBSTRING",
        "SUBSTRING",
        "substring() needs a length, and counts from 1: substring(s, 1, 10).",
    ),
    ("Actual:   (RECURSIVE_REL)", "SIZE", "For the length of a path write: length(p)."),
    ("LIST_CONTAINS did not", "LABELS", "labels(n) is one string here. Write: label(n) = 'Topic'."),
    ("function +(STRING,", "", "Only text joins to text. Write: 'a' + to_string(1)."),
    ("takes 1-based position", "", "Lists count from 1 here: the first item is list[1]."),
    ("ORDER BY must be followed", "", "After WITH, ORDER BY needs a LIMIT. Or move it to the RETURN."),
    ("exceeds maximum: 30", "", "A path has at most 30 hops here."),
    (
        "expression with type VARIABLE",
        "",
        "A second MATCH cannot follow UNWIND and a look-up by id here. Write: MATCH ... WHERE n.id IN $ids.",
    ),
)


def explain_failure(query: QueryText, failure: str) -> QueryError:
    message = re.sub(r"^\w+ exception: ", "", failure).strip()
    if found := re.match(r"function (\w+) does not exist", message):
        return _unknown_function(query, found[1])
    if found := re.match(r"Table (.+) does not exist", message):
        return _unknown_table(query, found[1])
    if found := re.match(r"Cannot find property (.+) for (.*)\.", message):
        advice = near_names.unknown_property(found[1], near_names.owner_of(query, found[2]))
        return query.error(advice, _first(query, found[1], after=(".", "{", ",")))
    for sign, function, advice in _MESSAGES:
        calls = query.calls(function)
        if sign in message and (calls or not function):
            return query.error(advice, query.at(calls[0]).start if calls else None)
    unbound = re.match(r"Variable (.+) is not in scope", message)
    if (unbound or failure.startswith("Parser")) and (form := _neo4j_syntax(query)):
        return form
    if unbound:
        return query.error(message, _first(query, unbound[1]))
    if place := re.search(r" \(line: (\d+), offset: (\d+)\)", message):
        return _syntax_error(query, message[: place.start()], query.offset(int(place[1]), int(place[2]) + 1))
    # What follows is a list of every signature that the function has.
    return query.error(message.partition(" Supported inputs are")[0], None)


def _unknown_function(query: QueryText, name: str) -> QueryError:
    calls = query.calls(name.upper())
    spelled, offset = (query.at(calls[0]).text, query.at(calls[0]).start) if calls else (name, None)
    if name.upper() in _FUNCTIONS:
        return query.error(
            f"The embedded graph has no {spelled}(). Write: {_FUNCTIONS[name.upper()]}.", offset
        )
    return query.error(f"The embedded graph has no function {spelled}().", offset)


def _unknown_table(query: QueryText, name: str) -> QueryError:
    offset = _first(query, name, after=(":", "|"))
    before = [
        token.code for token in query.tokens if token.start < (offset or 0) and token.code in ("(", "[")
    ]
    advice = near_names.unknown_type if before[-1:] == ["["] else near_names.unknown_label
    return query.error(advice(name), offset)


def _neo4j_syntax(query: QueryText) -> QueryError | None:
    outline = " ".join(
        token.code if token.kind == "symbol" or token.code in _KEYWORDS else "w" for token in query.tokens
    )
    for pattern, advice in _SYNTAX:
        if found := re.search(pattern, outline):
            token = query.at(outline.count(" ", 0, found.start()))
            return query.error(f"This form works only on Neo4j. {advice}", token.start)
    return None


def _syntax_error(query: QueryText, message: str, offset: int) -> QueryError:
    token = next((token for token in query.tokens if token.start >= offset), None)
    if not message.startswith(("Invalid input", "mismatched input", "extraneous input")):
        return query.error(message, offset)
    if token is None:
        return query.error("The query ends too soon. Is its RETURN missing?", len(query.text.rstrip()))
    if query.at(query.tokens.index(token) - 1).code == "AS":
        return query.error(f"{token.text} is a reserved word. Write it as `{token.text}`.", token.start)
    return query.error(f"Did not expect {token.text[:40]} here.", token.start)


def _first(query: QueryText, name: str, after: tuple[str, ...] = ()) -> int | None:
    for index, token in enumerate(query.tokens):
        if token.is_name and token.name == name and (not after or query.at(index - 1).code in after):
            return token.start
    return None
