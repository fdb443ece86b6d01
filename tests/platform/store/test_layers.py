import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.layers import Layers, Patch
from conceptatlas.store.parquet import TableWriter, as_numpy

SCHEMAS = {
    "many": pa.schema({"document": pa.int32(), "text": pa.string()}),
    "one": pa.schema({"text": pa.string()}),
}
BASE = {owner: [f"{owner}.{place}" for place in range(owner % 3)] for owner in range(6)}
patches = st.dictionaries(st.integers(0, 5), st.lists(st.sampled_from("xyz"), max_size=2))


def table_of(name, lists, owners):
    rows = [
        {"document": owner, "text": text}
        for owner in owners
        for text in (lists[owner] if name == "many" else ["".join(lists[owner])])
    ]
    return pa.Table.from_pylist(rows, SCHEMAS[name])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    files = {
        f"{name}.parquet": TableWriter(SCHEMAS[name], 2).add(table_of(name, BASE, BASE)) for name in SCHEMAS
    }
    return write_artifact(tmp_path_factory.mktemp("layers"), "derived/base", files)


@pytest.mark.parametrize("name", SCHEMAS)
@given(patches, patches, st.none() | st.sets(st.integers(0, 6)))
def test_patches_replace_their_owners_rows_and_no_others(base, name, first, second, asked):
    second = second | {6: ["new"]}
    one, two = (
        Patch(table_of(name, each, sorted(each)), np.array(sorted(each), int)) for each in (first, second)
    )
    layers = Layers("stage", base, {f"stage.{name}": two.over(one)})
    read = layers.table(name, ["text"], None if asked is None else np.array(sorted(asked), int))
    wanted = table_of(name, BASE | first | second, range(7) if asked is None else sorted(asked))
    assert read["text"].to_pylist() == wanted["text"].to_pylist()


@pytest.mark.parametrize(
    "kind", [pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.bool_(), pa.string()]
)
@pytest.mark.parametrize("rows", [slice(0, 0), slice(0, 11), slice(3, 10), slice(9, 12)])
def test_a_column_becomes_the_array_that_arrow_would_give(kind, rows):
    column = pa.array([3, 0, 1, 4, 0, 0, 5, 9, 0, 6, 2, None]).cast(kind)[rows]
    np.testing.assert_array_equal(as_numpy(column), column.to_numpy(zero_copy_only=False), strict=True)
