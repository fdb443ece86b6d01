import math

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas_graphdb.errors import TableError
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.tables import TABLE_SCHEMAS, check_tables, conform
from tests.graphdb.sample import sample_rows, sample_tables, to_tables


def test_the_sample_is_sound_and_has_rows_in_every_table():
    check_tables(sample_tables())
    assert {key for key, table in sample_tables().items() if len(table)} == set(TABLE_SCHEMAS)


def test_missing_tables_are_empty_missing_properties_null_and_numbers_wide():
    full = conform({"Concept": pa.table({"level": pa.array([0.5], pa.float32()), "id": ["a"]})})
    assert {key: table.schema for key, table in full.items()} == TABLE_SCHEMAS
    assert full["Concept"].select(["id", "name", "level"]).to_pylist() == [
        {"id": "a", "name": None, "level": 0.5}
    ]
    assert len(full["CITES"]) == 0


@pytest.mark.parametrize(
    ("tables", "complaint"),
    [
        ({"DEPENDS_ON": pa.table({"source": ["a"]})}, "no table DEPENDS_ON"),
        ({"Venue": pa.table({"id": ["a"], "city": ["b"]})}, "no column city"),
        ({"Document": pa.table({"id": ["a"], "year": ["soon"]})}, "Document.year must be int64"),
    ],
)
def test_tables_outside_the_schema_are_refused(tables, complaint):
    with pytest.raises(TableError, match=complaint):
        conform(tables)


@pytest.mark.parametrize(
    ("key", "change", "complaint"),
    [
        ("Venue", {"id": "cl"}, "twice"),
        ("Venue", {"id": None}, "no id"),
        ("CITES", {"target": "nowhere"}, "target is no Document"),
        ("DEPENDS_ON.Topic", {"source": "bert"}, "source is no Topic"),
        ("LINKED", {"document": "nowhere"}, "document is no Document"),
        ("CANDIDATE_DEPENDENCY.Topic", {"method": "information-flow"}, "twice"),
        *[("COVERS", {"weight": weight}, "weight") for weight in (0.0, 1.01, math.nan, None)],
    ],
)
def test_an_unsound_row_is_named(key, change, complaint):
    rows = sample_rows()
    rows[key][0].update(change)
    with pytest.raises(TableError, match=f"{key}: .*{complaint}"):
        check_tables(to_tables(rows))


CONCEPTS = st.dictionaries(
    st.sampled_from("abcd"),
    st.fixed_dictionaries(
        {
            "aliases": st.sampled_from([None, [], [""], ["a", "b"], ["ab"], ["b", "a"]]),
            "level": st.sampled_from([None, 0.0, 0.5]),
        }
    ),
)


@given(CONCEPTS, CONCEPTS)
def test_a_difference_is_the_least_that_turns_the_old_rows_into_the_new(old, new):
    tables = (
        to_tables({"Concept": [{"id": key, **row} for key, row in side.items()]}) for side in (old, new)
    )
    change = difference(*tables)["Concept"]
    assert set(change.removed["id"].to_pylist()) == old.keys() - new.keys()
    assert set(change.added["id"].to_pylist()) == new.keys() - old.keys()
    changed = {row.pop("id"): row for row in change.changed.to_pylist()}
    assert changed.keys() == {key for key in old.keys() & new.keys() if old[key] != new[key]}
    assert all(old[key] | row == new[key] for key, row in changed.items())


def test_nan_is_no_change_from_nan():
    old, new = ({"Topic": pa.table({"id": ["t"], "coherence": [math.nan]})} for _ in range(2))
    assert len(difference(old, new)["Topic"]) == 0
