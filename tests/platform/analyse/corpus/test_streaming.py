import numpy as np
import pyarrow as pa
import pytest

from conceptatlas.analyse.corpus.joining import concepts
from conceptatlas.analyse.corpus.joining.shards import ShardRows
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.corpus import Strings, as_numpy

SHARDS = [["b", "d", "e", "h"], ["i", "k"], ["a", "d", "j"], ["c"]]
DROPPED = [["d"], [], [], []]


@pytest.mark.parametrize("size", [1, 2, 4, 100])
def test_blocks_follow_the_ids_across_interleaved_shards_and_read_each_shard_once(tmp_path, size):
    shards = [
        write_artifact(tmp_path, f"documents/{number}", {"documents.parquet": pa.table({"id": ids})})
        for number, ids in enumerate(SHARDS)
    ]
    asked = []

    def read(shard):
        asked.append(shard)
        return pa.table({"name": [f"{name}{shard}" for name in SHARDS[shard]]})

    blocks = list(ShardRows(shards, DROPPED).in_blocks(read, size))
    assert " ".join(pa.concat_tables(blocks)["name"].to_pylist()) == "a2 b0 c3 d2 e0 h0 i1 j2 k1"
    assert {len(block) for block in blocks[:-1]} <= {size}
    assert sorted(asked) == [0, 1, 2, 3]


@pytest.mark.parametrize("at_once", [1, 2, 3, 100])
def test_summing_mentions_in_parts_never_splits_a_document(monkeypatch, at_once):
    monkeypatch.setattr(concepts, "_MENTIONS_AT_ONCE", at_once)
    mentions = pa.table(
        {
            "document": [0, 0, 0, 0, 2, 2],
            "sentence": [0, 1, 1, 2, 1, 3],
            "nested": [False, False, True, False, True, False],
        }
    )
    uses = concepts._uses(mentions, np.array([1, 0, 1, -1, 1, 1], np.int32), 2)
    assert [tuple(row.values()) for row in uses.to_pylist()] == [
        (0, 0, 1, 1, False, 1),
        (0, 1, 2, 1, True, 0),
        (2, 1, 2, 1, False, 1),
    ]


def test_a_column_of_strings_reads_as_a_list_does():
    texts = [f"téxt {number}" for number in range(1200)]
    strings = Strings(pa.chunked_array([texts[:700], texts[700:]]))
    assert (list(strings), strings[700], strings[698:702]) == (texts, texts[700], texts[698:702])


@pytest.mark.parametrize(
    "kind", [pa.int32(), pa.int64(), pa.float32(), pa.float64(), pa.bool_(), pa.string()]
)
@pytest.mark.parametrize("rows", [slice(0, 0), slice(0, 11), slice(3, 10), slice(9, 12)])
def test_a_column_becomes_the_array_that_arrow_would_give(kind, rows):
    column = pa.array([3, 0, 1, 4, 0, 0, 5, 9, 0, 6, 2, None]).cast(kind)[rows]
    np.testing.assert_array_equal(as_numpy(column), column.to_numpy(zero_copy_only=False), strict=True)
