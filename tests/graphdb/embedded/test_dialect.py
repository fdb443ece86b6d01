"""Neo4j's Cypher on the embedded back end: what fails says what works, and what differs says so."""

import pytest

from conceptatlas_graphdb.errors import QueryError

BERT = "MATCH (c:Concept {id: 'bert'})"
EDGE = f"{BERT}-[r:NARROWER_THAN]->(o)"
ENDS = "(:Concept {id: 'bert'})-[:DEPENDS_ON*%s]->(:Concept {id: 'attention'})"

# Neo4j's spelling, a part of the advice, and the query that follows the advice.
# fmt: off
FAILING = [
    (f"{EDGE} RETURN type(r)", "label(r)", f"{EDGE} RETURN label(r)"),
    (f"{EDGE} RETURN startNode(r).id", "start_node(r)", f"{EDGE} RETURN start_node(r).id"),
    (f"{EDGE} RETURN endNode(r).id", "end_node(r)", f"{EDGE} RETURN end_node(r).id"),
    ("RETURN toString(1)", "to_string(x)", "RETURN to_string(1)"),
    ("RETURN toInteger('1')", "to_int64(x)", "RETURN to_int64('1')"),
    ("RETURN toFloat(1)", "to_double(x)", "RETURN to_double(1)"),
    ("RETURN toBoolean('true')", "to_bool(x)", "RETURN to_bool('true')"),
    ("RETURN split('a b', ' ')", "string_split", "RETURN string_split('a b', ' ')"),
    ("RETURN head([4, 5])", "list[1]", "RETURN [4, 5][1]"),
    ("RETURN last([4, 5])", "list[-1]", "RETURN [4, 5][-1]"),
    ("RETURN tail([4, 5, 6])", "list[2..]", "RETURN [4, 5, 6][2..]"),
    ("RETURN [4, 5][0]", "count from 1", "RETURN [4, 5][1]"),
    ("RETURN round(1.7)", "round(x, 0)", "RETURN round(1.7, 0)"),
    ("RETURN substring('abc', 1)", "needs a length", "RETURN substring('abc', 2, 10)"),
    ("RETURN 'a' + 1", "to_string(1)", "RETURN 'a' + to_string(1)"),
    ("RETURN reduce(s = 0, x IN [1, 2] | s + x)", "list_reduce", "RETURN list_reduce([1, 2], (a, b) -> a + b)"),
    ("RETURN [x IN [1, 2] | x * 2]", "list_transform", "RETURN list_transform([1, 2], x -> x * 2)"),
    ("RETURN [x IN [1, 2] WHERE x > 1]", "list_filter", "RETURN list_filter([1, 2], x -> x > 1)"),
    (f"{BERT} RETURN c {{.id}}", "{id: n.id", f"{BERT} RETURN {{id: c.id}}"),
    (f"{BERT} RETURN COUNT {{ (c)-->() }}", "COUNT { MATCH", f"{BERT} RETURN COUNT {{ MATCH (c)-->() }}"),
    (f"{BERT} RETURN exists((c)-->())", "EXISTS { MATCH", f"{BERT} RETURN EXISTS {{ MATCH (c)-->() }}"),
    (f"{BERT} RETURN [(c)-[:NARROWER_THAN]->(o) | o.id]", "collect()", f"{EDGE} RETURN collect(o.id)"),
    (f"{BERT} CALL {{ RETURN 1 AS n }} RETURN n", "Use WITH", f"{BERT} WITH 1 AS n RETURN n"),
    ("MATCH (n) WHERE n:Topic RETURN count(*)", "label(n) =",
     "MATCH (n) WHERE label(n) = 'Topic' RETURN count(*)"),
    ("MATCH (n) WHERE 'Topic' IN labels(n) RETURN count(*)", "label(n) =",
     "MATCH (n) WHERE label(n) = 'Topic' RETURN count(*)"),
    ("MATCH (c:Concept WHERE c.uses > 3) RETURN count(*)", "after the pattern",
     "MATCH (c:Concept) WHERE c.uses > 3 RETURN count(*)"),
    (f"{BERT}-[:DEPENDS_ON]->{{1,2}}() RETURN count(*)", "*1..3", f"{BERT}-[:DEPENDS_ON*1..2]->() RETURN count(*)"),
    (f"MATCH p = shortestPath({ENDS % ''}) RETURN length(p)", "* SHORTEST",
     f"MATCH p = {ENDS % ' SHORTEST 1..10'} RETURN length(p)"),
    ("MATCH (v:Venue) WITH v ORDER BY v.id RETURN v.id", "needs a LIMIT", "MATCH (v:Venue) RETURN v.id ORDER BY v.id"),
    ("RETURN 1 AS order", "`order`", "RETURN 1 AS `order`"),
]

TOP = "MATCH (c:Concept) WITH c ORDER BY c.id DESC LIMIT 3"
COAUTHORS = "MATCH (a:Author {id: 'ada'})<-[:WRITTEN_BY]-(d)-[:WRITTEN_BY]->(b)"
# A query that answers differently, a part of the warning, and a spelling that gives Neo4j's answer.
DIFFERING = [
    ("RETURN [4, 5][1]", "count from 1", "RETURN [4, 5][-1]"),
    ("RETURN log(100)", "base 10", "RETURN ln(100)"),
    ("RETURN substring('abc', 1, 2)", "counts from 1", "RETURN right('abc', 2)"),
    ("RETURN reverse([1, 2])", "list_reverse", "RETURN list_reverse([1, 2])"),
    (f"{BERT} RETURN labels(c)", "one string", f"{BERT} RETURN [label(c)]"),
    ("MATCH (n:Topic:Venue) RETURN count(*)", "either label", "RETURN 0"),
    (f"{BERT}-[:DEPENDS_ON*1..3]-() RETURN count(*)", "TRAIL", f"{BERT}-[:DEPENDS_ON* TRAIL 1..3]-() RETURN count(*)"),
    (f"{COAUTHORS} RETURN count(*)", "same edge", f"{COAUTHORS} WHERE a.id <> b.id RETURN count(*)"),
    (f"{TOP} RETURN sum(c.uses)", "grouping key", f"{TOP} RETURN 1 AS one, sum(c.uses)"),
]
# fmt: on


def last_column(result):
    return [row[result.columns[-1]] for row in result.rows]


@pytest.mark.parametrize(("query", "advice", "respelled"), FAILING)
def test_a_form_that_fails_is_answered_with_a_spelling_that_works(query, advice, respelled, embedded, served):
    with pytest.raises(QueryError) as raised:
        embedded.cypher(query)
    assert advice in str(raised.value)
    assert last_column(embedded.cypher(respelled)) == last_column(served.cypher(query))


@pytest.mark.parametrize(("query", "warning", "respelled"), DIFFERING)
def test_a_form_that_means_something_else_gets_a_warning(query, warning, respelled, embedded, served):
    ours, theirs, mended = embedded.cypher(query), served.cypher(query), embedded.cypher(respelled)
    assert last_column(ours) != last_column(theirs)
    assert [warning in message for message in ours.warnings] == [True]
    assert (last_column(mended), mended.warnings) == (last_column(theirs), [])


@pytest.mark.parametrize(
    "query",
    [
        "RETURN 'log(1) and x[1]' // substring(s, 1, 2)",
        "UNWIND [1, 2] AS x WITH x WHERE x IN [1] RETURN [x], {log: 1}",
        f"{BERT}-[:DEPENDS_ON*1..3]->(o) RETURN count(*)",
        f"{BERT}-[:DEPENDS_ON]->()-[:DEPENDS_ON]->(o) RETURN count(*)",
    ],
)
def test_a_form_that_means_the_same_gets_none(query, embedded):
    assert embedded.cypher(query).warnings == []


def test_a_match_from_sorted_nodes_gets_a_warning_and_one_from_sorted_ids_does_not(embedded, served):
    onward = "-[:DEPENDS_ON]->(b) RETURN b.id ORDER BY b.id"
    by_nodes = f"MATCH (c:Concept) WITH c ORDER BY c.id LIMIT 3 MATCH (c){onward}"
    by_ids = f"MATCH (c:Concept) WITH c.id AS id ORDER BY id LIMIT 3 MATCH (c:Concept {{id: id}}){onward}"
    [warning] = embedded.cypher(by_nodes).warnings
    assert "wrong nodes" in warning
    mended = embedded.cypher(by_ids)
    assert (last_column(mended), mended.warnings) == (last_column(served.cypher(by_nodes)), [])
    assert mended.rows


def test_a_filter_on_an_edge_inside_a_long_pattern_gets_a_warning_and_a_spelling_that_is_right(
    example_snapshot,
):
    ask = example_snapshot.graph.cypher
    for venue in ("acl", "cl", "emnlp"):
        pattern = f"MATCH (:Venue {{id: '{venue}'}})<-[:PUBLISHED_IN]-()-[c:COVERS]->()-[:INCLUDES]->(x)"
        weights = last_column(ask(f"{pattern} RETURN x.id, c.weight"))
        [warning] = ask(f"{pattern} WHERE c.weight >= 0.4 RETURN x.id").warnings
        assert "Filter after a WITH" in warning
        mended = ask(f"{pattern} WITH c, x WHERE c.weight >= 0.4 RETURN x.id")
        assert mended.warnings == []
        assert 0 < len(mended.rows) == sum(weight >= 0.4 for weight in weights) < len(weights)
