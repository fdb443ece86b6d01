"""A user's own Cypher behaves alike on both back ends."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_graphdb.errors import QueryError, QueryRefusedError
from conceptatlas_graphdb.guard.query_text import QueryText

ADA = {"_label": "Author", "id": "ada", "name": "Ada Author"}
WROTE = {
    "_type": "WRITTEN_BY",
    "_source": {"_label": "Document", "id": "ngrams"},
    "_target": {"_label": "Author", "id": "ada"},
    "position": 1,
}


def test_nodes_relationships_and_paths_have_the_documented_shape(graph):
    query = "MATCH p = (a:Author)<-[w:WRITTEN_BY]-(d:Document {id: 'ngrams'}) RETURN a, w, d, p, [a] AS held"
    [row] = graph.cypher(query).rows
    assert (row["a"], row["w"], row["held"]) == (ADA, WROTE, [ADA])
    assert row["p"] == {"_nodes": [ADA, row["d"]], "_relationships": [WROTE]}


def test_a_relationship_names_its_ends_even_when_they_are_not_returned(graph):
    assert graph.cypher("MATCH (:Document {id: 'ngrams'})-[w:WRITTEN_BY]->() RETURN w").rows == [{"w": WROTE}]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) RETURN n ORDER BY n.id, n.name",
        "MATCH (a)-[r]->(b) RETURN r",
        "MATCH p = (:Topic {id: 't2'})-[r:DEPENDS_ON*1..2]->(b) RETURN p, r",
        "MATCH (d:Document {id: 'bare'}) OPTIONAL MATCH p = (d)-[r:CITES]->(x) RETURN d, r, x, p",
        "MATCH (d:Document) RETURN count(*), sum( d.year ), min(d.year) AS `first, year`",
        "MATCH (v:Venue) RETURN DISTINCT toLower(v.name), v.id ORDER BY v.id LIMIT 5;",
        "RETURN log10(100), 0.0 / 0.0 AS undefined, {a: [1, 2]} AS nested",
        "/* why */ RETURN 1 AS n // one\nUNION ALL RETURN 2 AS n",
        "MATCH (v:Venue) WHERE v.id = 'none' RETURN v.name, v.id AS id",
    ],
)
def test_columns_and_values_are_the_same_on_both_back_ends(query, embedded, served):
    ours, theirs = embedded.cypher(query), served.cypher(query)
    assert ours.columns == theirs.columns
    # The marker is Neo4j's one extra node.
    their_rows = [row for row in theirs.rows if "_Atlas" not in str(row)]
    assert len(ours.rows) == len(their_rows)
    assert all(row in their_rows for row in ours.rows)


@pytest.mark.parametrize("text", ["[1, 2]", '{"a": 1}', "' OR 1=1 //", "\\", "", "中文 🙂", "a\0b"])
def test_a_parameter_stays_text(text, graph):
    assert graph.cypher("RETURN $text AS text", {"text": text}).rows == [{"text": text}]


def test_maps_in_a_parameter_are_matched_by_name(graph):
    rows = [{"a": 1, "b": 2}, {"b": 4, "a": 3}]
    result = graph.cypher("UNWIND $rows AS row RETURN row.a AS a ORDER BY a", {"rows": rows})
    assert result.rows == [{"a": 1}, {"a": 3}]


def test_tuples_sets_and_numpy_values_serve_as_parameters(graph):
    parameters = {"a": ("x",), "b": {2, 1}, "c": np.int32(3), "unused": None}
    assert graph.cypher("RETURN $a AS a, $b AS b, $c AS c", parameters).rows == [
        {"a": ["x"], "b": [1, 2], "c": 3}
    ]


@pytest.mark.parametrize(
    ("query", "parameters", "complaint"),
    [
        ("", {}, "empty"),
        ("SELECT * FROM papers", {}, "starts with MATCH"),
        ("RETURN $year", {}, r"parameter \$year"),
        ("RETURN $n", {"n": 2**70}, "64-bit"),
        ("RETURN $n", {"n": object()}, "holds a object"),
        ("RETURN 'open", {}, "never closed"),
        ("RETURN 1 AS a, 2 AS a", {}, "(?i)columns"),
        ("RETURN nosuch(1)", {}, "nosuch"),
        ("RETURN 1 / 0", {}, "zero"),
        ("MATCH (d:Document)", {}, "RETURN"),
    ],
)
def test_a_wrong_query_gets_a_clear_error(query, parameters, complaint, graph):
    with pytest.raises(QueryError, match=complaint):
        graph.cypher(query, parameters)


@pytest.mark.parametrize(
    ("query", "word"), [("MATCH (d)\n  RETRN d", "RETRN"), ("MATCH (d)\n  RETURN e", "e")]
)
def test_an_error_shows_its_place(query, word, graph):
    with pytest.raises(QueryError) as raised:
        graph.cypher(query)
    column = query.splitlines()[1].rindex(word) + 1
    assert (raised.value.line, raised.value.column) == (2, column)
    assert str(raised.value).splitlines()[1:3] == ["  " + query.splitlines()[1], " " * (column + 1) + "^"]


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("MATCH (d:Docment) RETURN d", "no label Docment. Did you mean Document?"),
        ("MATCH (d:Papers) RETURN d", "Did you mean Document?"),
        ("MATCH (d:Zebra) RETURN d", "There are: Document, Work, Concept"),
        ("MATCH ()-[:DEPEND_ON]->(b) RETURN b", "no relationship type DEPEND_ON. Did you mean DEPENDS_ON?"),
        ("MATCH (d:Document) RETURN d.yaer", "Document has no property yaer. Did you mean year?"),
    ],
)
def test_an_unknown_name_gets_its_near_match(query, advice, embedded, served):
    with pytest.raises(QueryError) as raised:
        embedded.cypher(query)
    assert advice in str(raised.value)
    # On Neo4j users may add names of their own, so it is only a warning.
    assert served.cypher(query).warnings == [str(raised.value).splitlines()[0]]


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Venue {id: 'x'})",
        "MATCH (n) DETACH DELETE n",
        "match (v:Venue) set v.name = 'x' return v",
        "MATCH (v:Venue) WITH v MERGE (:Venue {id: 'x'})",
        "PROFILE MATCH (n) DELETE n",
        "DROP TABLE CITES",
        "RETURN 1; RETURN 2",
    ],
)
def test_even_the_owner_cannot_write(query, graph):
    before = graph.run("node_counts"), graph.run("venue", id="acl")
    with pytest.raises(QueryRefusedError):
        graph.cypher(query)
    assert (graph.run("node_counts"), graph.run("venue", id="acl")) == before


def test_explain_gives_the_plan(graph):
    [row] = graph.cypher("EXPLAIN MATCH (v:Venue) RETURN v.name").rows
    assert "scan" in row["plan"].lower()


@given(st.text("'\"`\\/*\n ;a1$.([])", max_size=30))
def test_blanking_comments_moves_and_changes_no_token(text):
    try:
        query = QueryText(text)
    except QueryError as error:
        assert "never closed" in str(error)
        return
    assert len(query.uncommented) == len(text)
    assert QueryText(query.uncommented).tokens == query.tokens
