"""What the training text, seven fields of computing, says about words and terms. It is every corpus's prior."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from conceptatlas_ml.phrases.keys import KeyIndex, Keys, keys_of

Values = NDArray[np.float64]

WORD_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        # The entropy of the word's rates over the fields: 0 in one field, 1 when equally common in all.
        "evenness": pa.float32(),
        # The logarithm of the share of papers that use it, averaged over the fields.
        "commonness": pa.float32(),
        # How often a paper repeats a pair of words that this word opens, and one that it closes.
        "holds_as_first": pa.float32(),
        "holds_as_last": pa.float32(),
        "is_filler": pa.bool_(),
        "is_empty_head": pa.bool_(),
        "is_proper": pa.bool_(),
    }
)
TERM_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "documents": pa.int32(),
        # The termhood that its uses add to that of its words, in log-odds.
        "evidence": pa.float32(),
        # With the verdict of `ideas`.
        "termhood": pa.float32(),
        "is_cohesive": pa.bool_(),
        "drops_head": pa.bool_(),
        "kind": pa.uint8(),
    }
)
# A word that the training text lacks most likely belongs to another field's vocabulary.
_UNKNOWN_WORD = {"evenness": 0.75, "commonness": -8.2, "holds_as_first": 0.17, "holds_as_last": 0.17}


@dataclass(frozen=True)
class KeyedTable:
    """A table whose rows are found by the keys of its `id` column."""

    table: pa.Table

    @cached_property
    def ids(self) -> list[str]:
        ids: list[str] = self.table["id"].to_pylist()
        return ids

    @cached_property
    def keys(self) -> Keys:
        return keys_of(self.table["id"].combine_chunks())

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def values(self, column: str, rows: NDArray[np.int64], missing: float = 0.0) -> Values:
        """The column at rows that `index` found."""
        values, is_found = np.full(len(rows), missing, np.float64), rows >= 0
        values[is_found] = self.table[column].to_numpy()[rows[is_found]]
        return values


@dataclass(frozen=True)
class Background:
    words: KeyedTable
    terms: KeyedTable
    documents: int

    def of_words(self, column: str, keys: Keys) -> Values:
        return self.words.values(column, self.words.index.find(keys), _UNKNOWN_WORD.get(column, 0.0))

    @cached_property
    def is_proper(self) -> dict[str, bool]:
        return dict(zip(self.words.ids, self.words.table["is_proper"].to_pylist(), strict=True))


@cache
def shipped_background() -> Background:
    folder = files("conceptatlas_ml.phrases") / "weights"
    words, terms = (
        pq.ParquetFile(pa.BufferReader((folder / name).read_bytes())).read()
        for name in ("words.parquet", "terms.parquet")
    )
    return Background(KeyedTable(words), KeyedTable(terms), int(terms.schema.metadata[b"documents"]))
