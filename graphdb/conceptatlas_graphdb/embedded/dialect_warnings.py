"""Warnings for the forms that run on both back ends, but mean something else on the embedded one."""

from collections.abc import Iterator
from itertools import pairwise

from conceptatlas_graphdb.guard.query_text import QueryText
from conceptatlas_graphdb.schema import EDGES, NODES

_FUNCTIONS = {
    "LOG": "log() is base 10 here and base e on Neo4j. log10() is the same on both; ln() is base e here.",
    "SUBSTRING": "substring() counts from 1 here and from 0 on Neo4j. left() is the same on both.",
    "LABELS": "labels() gives one string here and a list on Neo4j.",
    "ID": "id() is an internal position that differs between back ends and builds. Use the property id.",
}
_AGGREGATES = frozenset({"COLLECT", "SUM", "AVG", "MIN", "MAX", "COUNT", "PERCENTILECONT", "PERCENTILEDISC"})
_CLAUSES = frozenset({"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "WHERE", "ORDER", "LIMIT", "UNION"})
# After these a bracket opens a list; after any other name it picks from one.
_BEFORE_LISTS = _CLAUSES | {"IN", "AND", "OR", "NOT", "WHEN", "THEN", "ELSE", "CASE", "BY", "DISTINCT"}
_PATH_MODES = frozenset({"TRAIL", "ACYCLIC", "SHORTEST", "WSHORTEST"})
_EDGE_FILTER = (
    "The embedded graph can keep the wrong rows when it filters an edge inside a longer pattern. "
    "Filter after a WITH instead: MATCH ... WITH a, r, b WHERE r.weight > 0.5."
)

Finding = tuple[int, str]


def dialect_warnings(query: QueryText) -> list[str]:
    """One warning for each kind of form, at its first place."""
    first_places: dict[str, int] = {}
    for find in (
        _functions,
        _subscripts,
        _several_labels,
        _walks,
        _repeated_edges,
        _edge_filters,
        _aggregates_after_sorting,
        _matches_after_sorting,
    ):
        for index, message in find(query):
            first_places.setdefault(message, query.at(index).start)
    return [
        query.warning(message, first_places[message])
        for message in sorted(first_places, key=first_places.__getitem__)
    ]


def _functions(query: QueryText) -> Iterator[Finding]:
    for index in query.calls(*_FUNCTIONS):
        yield index, _FUNCTIONS[query.at(index).name.upper()]
    for index in query.calls("REVERSE"):
        yield index, "reverse() turns a list into text here. For a list write list_reverse()."


def _subscripts(query: QueryText) -> Iterator[Finding]:
    for index, token in enumerate(query.tokens):
        before = query.at(index - 1)
        follows_value = before.is_name or before.kind == "parameter" or before.code in (")", "]")
        if token.code != "[" or not follows_value or before.code in _BEFORE_LISTS:
            continue
        # A map's key, an index from the end, and a slice from the start mean the same on both.
        first = query.at(index + 1)
        if first.kind != "string" and first.code not in ("-", ".."):
            yield index, "Lists count from 1 here and from 0 on Neo4j, and a slice includes its end here."


def _several_labels(query: QueryText) -> Iterator[Finding]:
    for index, token in enumerate(query.tokens):
        if token.name in NODES and query.at(index - 1).code == ":" == query.at(index + 1).code:
            yield index, "(n:A:B) matches either label here, and both on Neo4j. (n:A|B) is the same on both."


def _edge_brackets(query: QueryText) -> Iterator[tuple[int, set[str], bool]]:
    """Each `-[...]-`: its place, the words in it, and whether it has a direction."""
    for index, token in enumerate(query.tokens):
        if token.code == "[" and query.at(index - 1).code == "-":
            inside = query.inside(index)
            words = {query.at(i).name.upper() for i in inside if query.at(i).depth == token.depth + 1}
            yield index, words, query.at(index - 2).code == "<" or query.at(inside.stop + 2).code == ">"


def _walks(query: QueryText) -> Iterator[Finding]:
    for index, words, directed in _edge_brackets(query):
        acyclic = directed and words & set(EDGES) == {"DEPENDS_ON"}
        if "*" in words and not acyclic and not words & _PATH_MODES:
            yield (
                index,
                "A path may use an edge twice here, but not on Neo4j. To forbid it write [* TRAIL 1..3].",
            )


def _repeated_edges(query: QueryText) -> Iterator[Finding]:
    """As in (a)<-[:T]-(x)-[:T]->(b), where one edge can serve both hops unless a and b are told apart."""
    if any(token.code == "<>" for token in query.tokens):
        return
    last_hop = None
    for index, words, directed in _edge_brackets(query):
        direction = query.at(index - 2).code == "<" if directed else None
        types = words & set(EDGES)
        if last_hop is not None:
            last_index, last_types, last_direction = last_hop
            between = {token.code for token in query.tokens[last_index:index]}
            turns_back = direction is None or direction != last_direction
            if types & last_types and turns_back and not between & _CLAUSES:
                yield index, "Both hops may be the same edge here, but not on Neo4j. Add WHERE a.id <> b.id."
        last_hop = index, types, direction


def _clauses(query: QueryText) -> list[range]:
    """The tokens of each clause, from its keyword on."""
    starts = [i for i, token in enumerate(query.tokens) if token.code in _CLAUSES and query.is_keyword(i)]
    return [range(start, end) for start, end in pairwise([*starts, len(query.tokens)])]


def _edge_filters(query: QueryText) -> Iterator[Finding]:
    """Ladybug 0.21 and 0.22 can keep the wrong rows when a filter on an edge runs between two hops."""
    brackets = [index for index, _, _ in _edge_brackets(query)]
    hops: list[int] = []
    conditions = 0
    filters: list[int] = []
    for clause in _clauses(query):
        keyword = query.at(clause.start).code
        if keyword == "MATCH":
            hops += [index for index in brackets if index in clause]
            maps = [i for hop in hops if hop in clause for i in query.inside(hop) if query.at(i).code == "{"]
            filters += maps
            conditions += len(maps)
        elif keyword == "WHERE":
            edges = {query.at(hop + 1).name for hop in hops if query.at(hop + 1).is_name}
            filters += [i for i in clause if query.at(i).name in edges and query.at(i + 1).code == "."]
            conditions += 1 + sum(query.at(i).code == "AND" for i in clause)
        else:
            if filters and (len(hops) > 2 or (len(hops) == 2 and conditions > 1)):
                yield filters[0], _EDGE_FILTER
            hops, conditions, filters = [], 0, []


def _aggregates_after_sorting(query: QueryText) -> Iterator[Finding]:
    """Ladybug 0.22 drops an ORDER BY whose rows go straight into an aggregate with no grouping key."""
    sorted_rows = False
    for tokens in _clauses(query):
        index, clause = tokens.start, query.at(tokens.start).code
        if clause == "ORDER":
            sorted_rows = True
        elif clause == "UNION":
            sorted_rows = False
        elif sorted_rows and clause in ("WITH", "RETURN"):
            items = query.split(tokens[1:], query.at(index).depth)
            if items and all(any(token.code in _AGGREGATES for token in item) for item in items):
                yield (
                    index,
                    (
                        "The embedded graph may ignore the ORDER BY before this aggregate, and so take the wrong "
                        "rows. A grouping key prevents that: RETURN 1 AS one, collect(x)."
                    ),
                )


def _matches_after_sorting(query: QueryText) -> Iterator[Finding]:
    """Ladybug 0.22 can match from other nodes than those that `WITH n ORDER BY n.x LIMIT k` keeps."""
    clauses = _clauses(query)
    for order, limit, after in zip(clauses, clauses[1:], clauses[2:], strict=False):
        words = [query.at(clause.start).code for clause in (order, limit, after)]
        by_property = any(query.at(index).code == "." for index in order)
        if words[:2] == ["ORDER", "LIMIT"] and words[2] in ("MATCH", "OPTIONAL") and by_property:
            yield (
                order.start,
                "The embedded graph may go on from the wrong nodes after this ORDER BY and LIMIT. Sort values, "
                "and find the node again: WITH n.id AS id, n.x AS x ORDER BY x LIMIT 5 MATCH (n:Label {id: id}).",
            )
