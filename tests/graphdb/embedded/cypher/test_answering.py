import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.speed.cypher import questions
from conceptatlas_graphdb.embedded.cypher.parsing import parse
from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.guard.query_text import QueryText
from tests.processes import PATIENCE_SECONDS

PIECES = (
    "MATCH (a) (b:Topic) -[r]-> -- WITH RETURN UNWIND AS a b r * , . id ( ) [ ] { } 1 'x' null + = IN count"
)


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("MATCH (c:Concept) RETURN id(c)", "use the property id"),
        ("MATCH (c:Concept) RETURN keys(c)", r"properties\(n\)"),
        ("MATCH (c:Concept) RETURN c ORDER BY c", "Sort by a property"),
        ("MATCH (c:Concept) RETURN size((c)--())", "COUNT {"),
        ("MATCH (c:Concept) RETURN to_string(1)", "no to_string"),
        ("MATCH (c)-[* TRAIL 1..2]-() RETURN c", "did not expect TRAIL"),
        (r"RETURN 'a' =~ '\\p{L}'", "regular expression"),
        ("UNWIND [1] AS x RETURN -x AS x ORDER BY -x", "renaming"),
        ("RETURN " + " + ".join(["1"] * 2000), "too deep"),
        ("UNWIND [{a: null}, {b: 1}] AS x RETURN DISTINCT x", "different keys"),
        ("MATCH (c:Concept) WHERE COUNT { (c)<-[:TEACHES]-() } >= 0.5 RETURN c", "with an integer"),
        ("CALL db.schema.visualization()", "procedures"),
        ("LOAD CSV FROM 'file:///none' AS line RETURN line", "LOAD"),
        ("CREATE (:Topic)", "only read"),
    ],
    ids=lambda text: text[:40],
)
def test_a_refusal_gives_its_cause_and_the_way_to_all_of_cypher(query, advice, embedded):
    for ask in (
        embedded.cypher,
        lambda text: embedded.guarded(text, limits=Limits(seconds=PATIENCE_SECONDS)),
    ):
        with pytest.raises(QueryError, match=f"(?s){advice}.*`conceptatlas neo4j start`"):
            ask(query)


def test_ninety_of_the_hundred_questions_are_answered(embedded):
    answered = 0
    for question in questions():
        try:
            embedded.cypher(question.query)
            answered += 1
        except QueryError:
            pass
    assert len(questions()) == 100
    assert answered >= 90


def test_a_limit_ends_the_search_for_rows(embedded):
    endless = ", ".join(f"({name})" for name in "abcdefghij")
    assert embedded.cypher(f"MATCH {endless} RETURN 1 AS n LIMIT 2").rows == [{"n": 1}, {"n": 1}]


def test_spacing_and_the_case_of_keywords_do_not_change_the_tree():
    assert parse(QueryText("return COUNT (a.b)+1 // why")) == parse(QueryText("RETURN count(a . b) + 1"))
    assert parse(QueryText("RETURN a.b")) != parse(QueryText("RETURN a.B"))


@given(pieces=st.lists(st.sampled_from(PIECES.split()), max_size=6))
def test_any_text_gets_rows_or_a_refusal(pieces, embedded):
    try:
        result = embedded.cypher("MATCH (a:Topic)-[r]->(b) RETURN " + " ".join(pieces))
    except QueryError as error:
        assert "conceptatlas neo4j start" in str(error)
    else:
        assert result.rows and list(result.rows[0]) == result.columns
